package io.hubline.internal.vault.deploy;

import java.util.Comparator;
import java.util.Locale;

/** One thing that a model declares. */
public record Part(Kind kind, String name) implements Comparable<Part> {
  /** Stands for the settings of the whole vault. */
  static final Part VAULT = new Part(Kind.VAULT, "");

  public enum Kind {
    VAULT,
    SOURCE,
    TABLE,
    VIEW
  }

  public static Part source(String name) {
    return new Part(Kind.SOURCE, name);
  }

  public static Part table(String name) {
    return new Part(Kind.TABLE, name);
  }

  static Part view(String name) {
    return new Part(Kind.VIEW, name);
  }

  @Override
  public int compareTo(Part other) {
    return Comparator.comparing(Part::kind).thenComparing(Part::name).compare(this, other);
  }

  @Override
  public String toString() {
    return (kind.name().toLowerCase(Locale.ROOT) + " " + name).strip();
  }
}
