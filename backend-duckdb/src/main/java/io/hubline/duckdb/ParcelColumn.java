package io.hubline.duckdb;

import io.hubline.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * One column of a {@link Parcel}, as numbers or as one long text. To keep the values' own objects
 * would have the garbage collector copy them, which takes longer than the insert.
 */
final class ParcelColumn {
  private final ColumnType.Kind kind;
  private final DuckDBColumnType carrier;
  private final StringBuilder texts = new StringBuilder();
  private final BitSet nulls = new BitSet();

  /** Each row's value, or where its text ends. */
  private long[] numbers = new long[16];

  ParcelColumn(ColumnType type) {
    this.kind = type.kind();
    this.carrier =
        switch (kind) {
          case TEXT, BINARY, DECIMAL -> DuckDBColumnType.VARCHAR;
          case DOUBLE -> DuckDBColumnType.DOUBLE;
          case INTEGER, BIGINT, BOOLEAN, DATE, TIMESTAMP -> DuckDBColumnType.BIGINT;
        };
  }

  /** Returns the type in which DuckDB reads the values. */
  DuckDBColumnType carrier() {
    return carrier;
  }

  /** Returns SQL for the value that was carried, which an insert casts to its column's type. */
  String value(String carried) {
    return switch (kind) {
      case BINARY -> "unhex(" + carried + ")";
      case DATE -> "date '1970-01-01' + cast(" + carried + " as integer)";
      case TIMESTAMP -> "make_timestamp(" + carried + ")";
      default -> carried;
    };
  }

  /** Sets the next row, and returns about how many bytes that takes. */
  int set(int row, @Nullable Object value) {
    if (row == numbers.length) {
      numbers = Arrays.copyOf(numbers, 2 * row);
    }
    int before = texts.length();
    if (value == null) {
      nulls.set(row);
    }
    numbers[row] = value == null ? before : number(value);
    return Long.BYTES + texts.length() - before;
  }

  private long number(Object value) {
    return switch (kind) {
      case TEXT -> texts.append((String) value).length();
      case BINARY -> HexFormat.of().formatHex(texts, (byte[]) value).length();
      case DECIMAL -> texts.append(((BigDecimal) value).toPlainString()).length();
      case INTEGER, BIGINT -> ((Number) value).longValue();
      case DOUBLE -> Double.doubleToRawLongBits((Double) value);
      case BOOLEAN -> (Boolean) value ? 1 : 0;
      case DATE -> ((LocalDate) value).toEpochDay();
      case TIMESTAMP -> {
        LocalDateTime time = (LocalDateTime) value;
        yield time.toEpochSecond(ZoneOffset.UTC) * 1_000_000
            + time.get(ChronoField.MICRO_OF_SECOND);
      }
    };
  }

  void clear() {
    texts.setLength(0);
    nulls.clear();
  }

  void write(int from, int count, DuckDBWritableVector out) {
    if (carrier == DuckDBColumnType.VARCHAR) {
      @Nullable String[] values = new String[count];
      for (int row = from; row < from + count; row++) {
        int start = row == 0 ? 0 : (int) numbers[row - 1];
        values[row - from] = nulls.get(row) ? null : texts.substring(start, (int) numbers[row]);
      }
      out.setStrings(0, values);
      return;
    }
    for (int row = from; row < from + count; row++) {
      if (nulls.get(row)) {
        out.setNull(row - from);
      } else if (carrier == DuckDBColumnType.DOUBLE) {
        out.setDouble(row - from, Double.longBitsToDouble(numbers[row]));
      } else {
        out.setLong(row - from, numbers[row]);
      }
    }
  }
}
