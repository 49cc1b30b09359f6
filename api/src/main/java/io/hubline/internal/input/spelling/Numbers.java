package io.hubline.internal.input.spelling;

import io.hubline.ColumnType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads numbers: as {@code Double} for a double, and otherwise as {@code Long} or BigDecimal. */
public final class Numbers {
  /** The exact decimal text of a double can have 1,076 characters. Longer ones only cost time. */
  private static final int MAX_LENGTH = 1_100;

  private static final int MAX_FAST_LENGTH = 18;
  private static final Pattern PLAIN =
      Pattern.compile("[+-]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][+-]?\\d{1,4})?");

  /** In a column of whole numbers, 1.000 is plain for one, but was more likely meant as 1000. */
  public static final String ROUND_THOUSANDS = "[+-]?[1-9][0-9]{0,2}[.]000";

  private static final Pattern EITHER_WAY = Pattern.compile("[+-]?[1-9][0-9]{0,2}[.][0-9]{3}");

  /** What separates thousands under either decimal mark: spaces and apostrophes. */
  public static final String NEUTRAL_SEPARATORS = " \u00a0\u202f\u2009'\u2019";

  /** A decimal mark, and the other mark, which may separate thousands. */
  public enum Mark {
    POINT('.', ','),
    COMMA(',', '.');

    private final char decimal;
    private final char thousands;

    Mark(char decimal, char thousands) {
      this.decimal = decimal;
      this.thousands = thousands;
    }

    public char decimal() {
      return decimal;
    }

    /** Returns the format that declares this mark. */
    public String sample() {
      return "1" + thousands + "234" + decimal + "5";
    }

    public String separators() {
      return thousands + NEUTRAL_SEPARATORS;
    }

    /** Returns a POSIX expression for an unsigned number. Groups of two are India's. */
    public String regex() {
      String gap = "[" + separators() + "]";
      String grouped = "[1-9][0-9]{0,2}(" + gap + "[0-9]{3})+";
      String lakhs = this == POINT ? "|[1-9][0-9]?(,[0-9]{2})+,[0-9]{3}" : "";
      String mark = "[" + decimal + "]";
      return "(([0-9]+|" + grouped + lakhs + ")(" + mark + "[0-9]*)?|" + mark + "[0-9]+)";
    }

    /**
     * Returns the mark that a sample such as {@code 1.234,5} shows.
     *
     * @throws IllegalArgumentException if it shows neither, or could show both
     */
    static Mark of(String sample) {
      String digits = sample.strip().replace('#', '1');
      List<Mark> marks = Stream.of(values()).filter(mark -> digits.matches(mark.regex())).toList();
      if (marks.size() == 1 || (marks.size() == 2 && !digits.matches(".*[.,].*"))) {
        return marks.get(0);
      }
      throw new IllegalArgumentException(
          "a number's format is a sample that shows the decimal mark, such as 1.234,5 or £1,234.5");
    }
  }

  private Numbers() {}

  /** Returns whether a text such as 1.230 is a number under either decimal mark. */
  public static boolean pointMaySeparateThousands(String text) {
    return EITHER_WAY.matcher(text).matches();
  }

  static Reading plain(ColumnType type) {
    return type.kind() == ColumnType.Kind.DOUBLE ? Numbers::floating : Numbers::exact;
  }

  static Reading marked(ColumnType type, Mark mark) {
    Pattern pattern = Pattern.compile(mark.regex() + "([eE][+-]?[0-9]{1,4})?");
    String separators = mark.separators();
    Reading plain = plain(type);
    return text -> {
      if (text.length() > MAX_LENGTH) {
        return null;
      }
      String signed = leadingSign(text);
      int start = signed.startsWith("-") || signed.startsWith("+") ? 1 : 0;
      if (!pattern.matcher(signed).region(start, signed.length()).matches()) {
        return type.kind() == ColumnType.Kind.DOUBLE ? special(text) : null;
      }
      StringBuilder digits = new StringBuilder(signed.length());
      for (int i = 0; i < signed.length(); i++) {
        char c = signed.charAt(i);
        if (separators.indexOf(c) < 0) {
          digits.append(c == mark.decimal ? '.' : c);
        }
      }
      return plain.read(digits.toString());
    };
  }

  /** Ledgers write a negative amount as (12.50) or 12.50-, and typesetters with U+2212. */
  private static String leadingSign(String text) {
    int last = text.length() - 1;
    if (text.startsWith("(") && text.endsWith(")")) {
      return "-" + text.substring(1, last);
    } else if (text.endsWith("-")) {
      return "-" + text.substring(0, last);
    }
    return text.replace('\u2212', '-');
  }

  private static @Nullable Object exact(String text) {
    Object small = small(text);
    if (small != null) {
      return small;
    }
    return isPlain(text) ? new BigDecimal(text) : null;
  }

  /** Reads the usual number, of digits and at most one point, without a regular expression. */
  private static @Nullable Object small(String text) {
    int length = text.length();
    int start = text.startsWith("-") ? 1 : 0;
    if (length == start || length > MAX_FAST_LENGTH) {
      return null;
    }
    long digits = 0;
    int scale = 0;
    for (int i = start; i < length; i++) {
      char c = text.charAt(i);
      if (c >= '0' && c <= '9') {
        digits = digits * 10 + (c - '0');
      } else if (c == '.' && scale == 0 && i < length - 1) {
        scale = length - 1 - i;
      } else {
        return null;
      }
    }
    long signed = start == 1 ? -digits : digits;
    return scale == 0 ? (Object) signed : BigDecimal.valueOf(signed, scale);
  }

  private static @Nullable Object floating(String text) {
    if (small(text) == null && !isPlain(text)) {
      return special(text);
    }
    double value = Double.parseDouble(text);
    boolean outOfRange =
        Double.isInfinite(value) || (value == 0 && new BigDecimal(text).signum() != 0);
    return outOfRange ? new BigDecimal(text) : (Object) value;
  }

  private static @Nullable Object special(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "infinity", "+infinity", "inf", "+inf" -> Double.POSITIVE_INFINITY;
      case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
      default -> null;
    };
  }

  private static boolean isPlain(String text) {
    return text.length() <= MAX_LENGTH && PLAIN.matcher(text).matches();
  }
}
