package io.hubline.internal.model;

import io.hubline.SatelliteKind;
import java.util.Optional;

/**
 * What each kind of satellite does. Other classes ask these questions and name no kind. A new kind
 * must answer all of them before it compiles.
 */
public sealed interface Kind {

  static Kind of(SatelliteKind declared) {
    return switch (declared) {
      case STANDARD -> new Standard();
      case MULTI_ACTIVE -> new MultiActive();
      case NON_HISTORIZED -> new NonHistorized();
      case EFFECTIVITY -> new Effectivity();
      case STATUS -> new Status();
    };
  }

  /** Returns the kind as a model declares it, and as a vault stores it. */
  SatelliteKind declared();

  /** Returns what the satellite stores at one position of a key. */
  State state();

  /** Returns the flag that it stores in place of a payload, if its state is one. */
  Optional<Flag> flag();

  /** Returns whether a new row of a driving key ends that key's other rows. */
  boolean hasDrivingKey();

  /** Returns whether delete events, and keys that a full extract lacks, are stored as states. */
  boolean recordsDeletes();

  /** Returns whether a parent key can have several histories, one for each dependent key. */
  boolean takesDependentKey();

  /** What a satellite stores at one position of a key. */
  enum State {
    /** One row of payload. It is not stored again while it stays the same. */
    ROW,
    /** Any number of rows, which are compared and replaced together. */
    SET,
    /** One row of payload, which is always stored and cannot be restated. */
    EVENT,
    /** Whether the key exists. */
    FLAG
  }

  /**
   * The boolean column that says whether a key exists.
   *
   * @param whenPresent its value for a key that does
   */
  record Flag(String column, boolean whenPresent) {
    /** Returns whether the flag is true, given whether the key exists. */
    public boolean value(boolean present) {
      return present == whenPresent;
    }
  }

  default boolean holdsRows() {
    return state() == State.ROW;
  }

  default boolean holdsSets() {
    return state() == State.SET;
  }

  default boolean holdsEvents() {
    return state() == State.EVENT;
  }

  default boolean holdsFlags() {
    return state() == State.FLAG;
  }

  /** One row at a time for each key. */
  record Standard() implements Kind {
    @Override
    public SatelliteKind declared() {
      return SatelliteKind.STANDARD;
    }

    @Override
    public State state() {
      return State.ROW;
    }

    @Override
    public Optional<Flag> flag() {
      return Optional.empty();
    }

    @Override
    public boolean hasDrivingKey() {
      return false;
    }

    @Override
    public boolean recordsDeletes() {
      return false;
    }

    @Override
    public boolean takesDependentKey() {
      return true;
    }
  }

  /** A set of rows at a time for each key. */
  record MultiActive() implements Kind {
    @Override
    public SatelliteKind declared() {
      return SatelliteKind.MULTI_ACTIVE;
    }

    @Override
    public State state() {
      return State.SET;
    }

    @Override
    public Optional<Flag> flag() {
      return Optional.empty();
    }

    @Override
    public boolean hasDrivingKey() {
      return false;
    }

    @Override
    public boolean recordsDeletes() {
      return false;
    }

    @Override
    public boolean takesDependentKey() {
      return false;
    }
  }

  /** Events, of which every one is kept. */
  record NonHistorized() implements Kind {
    @Override
    public SatelliteKind declared() {
      return SatelliteKind.NON_HISTORIZED;
    }

    @Override
    public State state() {
      return State.EVENT;
    }

    @Override
    public Optional<Flag> flag() {
      return Optional.empty();
    }

    @Override
    public boolean hasDrivingKey() {
      return false;
    }

    @Override
    public boolean recordsDeletes() {
      return false;
    }

    @Override
    public boolean takesDependentKey() {
      return true;
    }
  }

  /** Which of a link's keys are active for a driving key. */
  record Effectivity() implements Kind {
    @Override
    public SatelliteKind declared() {
      return SatelliteKind.EFFECTIVITY;
    }

    @Override
    public State state() {
      return State.FLAG;
    }

    @Override
    public Optional<Flag> flag() {
      return Optional.of(new Flag(Metadata.IS_ACTIVE, true));
    }

    @Override
    public boolean hasDrivingKey() {
      return true;
    }

    @Override
    public boolean recordsDeletes() {
      return false;
    }

    @Override
    public boolean takesDependentKey() {
      return false;
    }
  }

  /** Whether the source has deleted a key. */
  record Status() implements Kind {
    @Override
    public SatelliteKind declared() {
      return SatelliteKind.STATUS;
    }

    @Override
    public State state() {
      return State.FLAG;
    }

    @Override
    public Optional<Flag> flag() {
      return Optional.of(new Flag(Metadata.IS_DELETED, false));
    }

    @Override
    public boolean hasDrivingKey() {
      return false;
    }

    @Override
    public boolean recordsDeletes() {
      return true;
    }

    @Override
    public boolean takesDependentKey() {
      return true;
    }
  }
}
