package io.hubline.duckdb;

import io.hubline.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one insert, by column. A binary value is held as hex, as the driver cannot write one.
 */
final class Parcel {
  /** Bounds the heap that a parcel takes, however wide its rows or long their texts are. */
  private static final int MAX_BYTES = 8 << 20;

  private static final int BYTES_PER_VALUE = 32;

  private final List<ColumnType> types;
  private final List<List<@Nullable Object>> columns = new ArrayList<>();
  private int rows;
  private long bytes;

  Parcel(List<ColumnType> types) {
    this.types = types;
    types.forEach(type -> columns.add(new ArrayList<>()));
  }

  List<ColumnType> types() {
    return types;
  }

  void add(@Nullable Object[] row) {
    for (int column = 0; column < row.length; column++) {
      Object value =
          row[column] instanceof byte[] binary ? HexFormat.of().formatHex(binary) : row[column];
      bytes += BYTES_PER_VALUE + (value instanceof String text ? text.length() : 0);
      columns.get(column).add(value);
    }
    rows++;
  }

  boolean isFull() {
    return bytes >= MAX_BYTES;
  }

  /** Fills a chunk with the rows from a place on, and returns how many it took. */
  int write(int from, DuckDBDataChunkWriter chunk) {
    int count = (int) Math.min(chunk.capacity(), rows - from);
    for (int column = 0; column < types.size(); column++) {
      List<@Nullable Object> values = columns.get(column).subList(from, from + count);
      DuckDBWritableVector out = chunk.vector(column);
      switch (types.get(column).kind()) {
        case TEXT, BINARY -> out.setStrings(0, values.toArray(String[]::new));
        case INTEGER -> each(values, out, (value, row) -> out.setInt(row, (Integer) value));
        case BIGINT -> each(values, out, (value, row) -> out.setLong(row, (Long) value));
        case DECIMAL ->
            each(values, out, (value, row) -> out.setBigDecimal(row, (BigDecimal) value));
        case DOUBLE -> each(values, out, (value, row) -> out.setDouble(row, (Double) value));
        case BOOLEAN -> each(values, out, (value, row) -> out.setBoolean(row, (Boolean) value));
        case DATE -> each(values, out, (value, row) -> out.setDate(row, (LocalDate) value));
        case TIMESTAMP ->
            each(values, out, (value, row) -> out.setTimestamp(row, (LocalDateTime) value));
      }
    }
    return count;
  }

  private static void each(
      List<@Nullable Object> values, DuckDBWritableVector out, ObjIntConsumer<Object> set) {
    int row = 0;
    for (Object value : values.toArray()) {
      if (value == null) {
        out.setNull(row++);
      } else {
        set.accept(value, row++);
      }
    }
  }
}
