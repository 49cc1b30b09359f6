package io.hubline.internal.vault.journal;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What two batches share if they have the same rows, in any order.
 *
 * @param digest the number of rows, and the sum of their digests
 * @param columns the input columns that were digested, or none if the journal does not name them
 */
public record Fingerprint(String digest, List<String> columns) {
  private static final Pattern STORED = Pattern.compile("(\\d+:\\d+)(?::(.+))?");

  /** Reads what the journal holds. A checksum of a file's bytes is no fingerprint of rows. */
  public static Optional<Fingerprint> parse(@Nullable String text) {
    return Optional.ofNullable(text)
        .map(STORED::matcher)
        .filter(Matcher::matches)
        .map(
            stored ->
                new Fingerprint(
                    stored.group(1),
                    stored.group(2) == null ? List.of() : List.of(stored.group(2).split(","))));
  }

  /** Returns whether two of the journal's texts stand for the same rows, or the same bytes. */
  public static boolean same(String earlier, @Nullable String later) {
    return parse(earlier)
        .map(rows -> parse(later).filter(rows::matches).isPresent())
        .orElse(earlier.equals(later));
  }

  public boolean matches(Fingerprint other) {
    return digest.equals(other.digest);
  }

  /** Returns the text that the journal holds. */
  public String text() {
    return columns.isEmpty() ? digest : digest + ":" + String.join(",", columns);
  }
}
