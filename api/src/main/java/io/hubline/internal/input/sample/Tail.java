package io.hubline.internal.input.sample;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The latest lines of a sample that could be its trailer, as they are short or sum it up. */
final class Tail {
  private static final int MAX_LINES = 5;
  private static final Pattern SUMMARY =
      Pattern.compile("(?i)((grand |sub)?totals?|sum):?|trailer|trl|eof|end of .*");

  /** How a short line starts if it ends a file or counts its rows. */
  private static final Pattern CLOSING =
      Pattern.compile(
          "(?i)\\W*(\\d+ (rows?|records?|lines?)|totals?|trailer|trl|footer|eof|end|(row|record)?[ _]?count|rows|records)(\\P{L}.*)?");

  private record Line(List<String> fields, long number) {}

  private final Deque<Line> lines = new ArrayDeque<>();

  static boolean isSummary(List<String> fields) {
    return SUMMARY.matcher(fields.get(0)).matches();
  }

  /** Takes a line, and hands over as a row any that is now too far from the end. */
  void add(List<String> fields, long number, Consumer<List<String>> rows) {
    lines.add(new Line(fields, number));
    if (lines.size() > MAX_LINES) {
      rows.accept(lines.remove().fields());
    }
  }

  /** Hands over every line as a row. */
  void clear(Consumer<List<String>> rows) {
    lines.forEach(line -> rows.accept(line.fields()));
    lines.clear();
  }

  /** Hands over as rows the lines before the first that is evidently no row. */
  void keepTrailer(List<List<String>> above, Consumer<List<String>> rows) {
    while (!isTrailer(above)) {
      rows.accept(lines.remove().fields());
    }
  }

  /**
   * Returns whether no line here can be taken for a row.
   *
   * @param above the first lines of the file, from its header on
   */
  boolean isTrailer(List<List<String>> above) {
    if (lines.isEmpty()) {
      return true;
    }
    List<String> fields = lines.element().fields();
    String start = fields.get(0);
    boolean unlikeTheRows =
        above.size() > 1
            && !start.isEmpty()
            && above.stream()
                .skip(1)
                .map(row -> row.get(0))
                .noneMatch(value -> !value.isEmpty() && kind(value).equals(kind(start)));
    boolean prose = fields.size() == 1 && start.contains(" ") && above.size() == 1;
    return isSummary(fields) || CLOSING.matcher(start).matches() || unlikeTheRows || prose;
  }

  /** Returns which of letters, digits and spaces a value has. */
  private static List<Boolean> kind(String value) {
    return List.of(
        value.chars().anyMatch(Character::isLetter),
        value.chars().anyMatch(Character::isDigit),
        value.contains(" "));
  }

  /** Returns the number of lines from the first of these to the last, blank ones included. */
  int lines() {
    return lines.isEmpty() ? 0 : (int) (lines.getLast().number() - lines.getFirst().number() + 1);
  }
}
