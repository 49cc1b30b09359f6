package io.hubline;

import java.util.Locale;

/** Something in a vault that a person should look at. Only Hubline implements this interface. */
public interface Attention {
  /** What is wrong. */
  enum Kind {
    /** An input was refused, and no batch of its source has passed since. */
    REFUSED,
    /** A load, a retraction or an erasure stopped half-way, and has not been run again. */
    INTERRUPTED,
    /** A source has not loaded within its {@code fresh_within}. */
    STALE,
    /** A source has rejected rows that are neither mended nor dismissed. */
    REJECTS,
    /** Snapshots that a PIT or bridge has built are missing, or a load has changed them. */
    OUTDATED;

    /** Returns the kind as JSON spells it. */
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Returns what is wrong. */
  Kind kind();

  /** Returns the name of the source, of the outdated table, or of an erasure's hub. */
  String subject();

  /** Returns what happened and what to do about it. It holds no value from any row. */
  String message();
}
