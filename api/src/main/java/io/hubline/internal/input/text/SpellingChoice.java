package io.hubline.internal.input.text;

import io.hubline.internal.input.column.BadValue;
import io.hubline.internal.input.column.InputColumn;
import io.hubline.internal.input.spelling.FormatFinder;
import io.hubline.internal.input.spelling.Reading;
import io.hubline.internal.input.spelling.Readings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the one reading that all of a column's texts allow. */
public final class SpellingChoice {
  private final InputColumn column;
  private final boolean lenient;
  private final List<Reading> readings = new ArrayList<>();

  /** How many readings, from the first, win by just being possible: the format's, then plain. */
  private final int preferred;

  /** For each reading, how many texts it cannot read. */
  private final long[] misses;

  private final @Nullable Object[] values;

  /** For each pair of readings, the first text to which they give different values. */
  private final @Nullable BadValue[][] disputes;

  /** For each pair of readings, whether the first has read a text that the second could not. */
  private final boolean[][] outreads;

  /** Whether the column's format and plain spelling give some text different values. */
  private boolean formatMatters;

  /** The readings that read a text which the chosen one cannot. Found after the last text. */
  private @Nullable List<Reading> rivals;

  /** Why the first reading does not hold. */
  private @Nullable BadValue firstRefutation;

  /** The last text that ruled a reading out while another read it. */
  private String deciding = "";

  /**
   * Starts with every reading open.
   *
   * @param lenient whether unreadable texts are rejected. The reading of the most texts then wins
   */
  public SpellingChoice(InputColumn column, boolean lenient) {
    this.column = column;
    this.lenient = lenient;
    column.declared().ifPresent(readings::add);
    readings.add(Readings.plain(column.type()));
    preferred = readings.size();
    if (column.format() == null) {
      readings.addAll(Readings.others(column.type()));
    }
    misses = new long[readings.size()];
    values = new Object[readings.size()];
    disputes = new BadValue[readings.size()][readings.size()];
    outreads = new boolean[readings.size()][readings.size()];
  }

  /** Returns whether any reading could read a trimmed text. */
  boolean canRead(String text) {
    return readings.stream().anyMatch(reading -> reading.read(text) != null);
  }

  /** Takes a trimmed text into account. Unless lenient, refuses it if that leaves no reading. */
  public void observe(String text, long line) {
    boolean possible = false;
    boolean decides = false;
    for (int i = 0; i < values.length; i++) {
      values[i] = misses[i] > 0 && !lenient ? null : readings.get(i).read(text);
      possible |= values[i] != null;
      for (int j = preferred; j < i && values[i] != null; j++) {
        if (values[j] != null && disputes[j][i] == null && !Objects.equals(values[i], values[j])) {
          disputes[j][i] = column.ambiguous("line " + line, text);
        }
      }
    }
    for (int i = 0; i < values.length && possible; i++) {
      decides |= values[i] == null && misses[i]++ == 0;
      for (int j = 0; lenient && values[i] != null && j < values.length; j++) {
        outreads[i][j] |= values[j] == null;
      }
    }
    formatMatters |= column.format() != null && differ(readings.get(0), text, values[1]);
    deciding = decides ? text : deciding;
    if (values[0] == null && firstRefutation == null) {
      firstRefutation = column.unreadable("line " + line, text);
    }
    if (possible || lenient) {
      return;
    } else if (!canRead(text)) {
      throw column.unreadable("line " + line, text);
    }
    throw column.format() != null && firstRefutation != null
        ? firstRefutation
        : column.mixed("line " + line, text);
  }

  private static boolean differ(Reading reading, String text, @Nullable Object value) {
    Object other = value == null ? null : reading.read(text);
    return other != null && !other.equals(value);
  }

  /** Returns what the last text is in each reading that still holds. */
  public Map<Reading, Object> lastValues() {
    Map<Reading, Object> last = new HashMap<>();
    for (int i = 0; i < values.length; i++) {
      if (values[i] != null) {
        last.put(readings.get(i), values[i]);
      }
    }
    return last;
  }

  /**
   * Returns the reading of the texts observed so far. Unless lenient, refuses a column with two.
   */
  public Reading choose() {
    return readings.get(chosen());
  }

  private int chosen() {
    int best = 0;
    for (int i = 1; i < misses.length; i++) {
      best = misses[i] < misses[best] ? i : best;
    }
    if (best > 0 && formatMatters) {
      // A value that fits the declared format is never given another meaning.
      if (lenient) {
        return 0;
      }
      throw Objects.requireNonNull(firstRefutation);
    }
    for (int other = best + 1; other < misses.length; other++) {
      BadValue dispute = disputes[best][other];
      if (dispute != null && misses[other] == misses[best]) {
        if (lenient) {
          return 0;
        }
        throw dispute;
      }
    }
    return best;
  }

  /** Returns whether the choice is neither the column's format nor, with none, plain spelling. */
  public boolean isInferred() {
    return chosen() > 0;
  }

  /** Returns whether the column has texts in another spelling than the chosen one. */
  boolean isContested() {
    return !rivals().isEmpty();
  }

  /** Returns whether another spelling that the column has gives a text another value. */
  boolean isContested(String text, Object value) {
    return rivals().stream().anyMatch(rival -> differ(rival, text, value));
  }

  private List<Reading> rivals() {
    if (rivals == null) {
      int best = chosen();
      rivals =
          IntStream.range(preferred, readings.size())
              .filter(other -> outreads[other][best])
              .mapToObj(readings::get)
              .toList();
    }
    return rivals;
  }

  /** Returns the format that declares an inferred choice, if a usual one does. */
  public Optional<String> format() {
    return FormatFinder.of(column.type(), deciding, choose().read(deciding));
  }
}
