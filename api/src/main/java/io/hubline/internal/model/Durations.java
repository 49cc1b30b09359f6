package io.hubline.internal.model;

import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes a period as models and commands spell it, such as {@code 7d} or {@code 26h}. */
public final class Durations {
  /** What a message says that a period must be. */
  public static final String EXPECTED = "a length of time such as 7d, 2w, 26h, 30m or 45s";

  private static final Pattern SPELLING = Pattern.compile("(\\d{1,9}) ?([wdhms])");
  private static final String UNITS = "wdhms";
  private static final List<Integer> SECONDS = List.of(604_800, 86_400, 3_600, 60, 1);

  private Durations() {}

  /**
   * Returns the length of time. A bare number is refused, as a wrong unit would drop data.
   *
   * @throws IllegalArgumentException unless the text is a whole number and one of w, d, h, m and s
   */
  public static Duration parse(String text) {
    Matcher parts = SPELLING.matcher(text.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(EXPECTED);
    }
    return Duration.ofSeconds(
        Long.parseLong(parts.group(1)) * SECONDS.get(UNITS.indexOf(parts.group(2))));
  }

  /**
   * Returns the whole seconds of a length of time, in the largest unit up to days that divides
   * them.
   */
  public static String text(Duration length) {
    int unit = UNITS.indexOf('d');
    while (length.toSeconds() % SECONDS.get(unit) != 0) {
      unit++;
    }
    return length.toSeconds() / SECONDS.get(unit) + UNITS.substring(unit, unit + 1);
  }
}
