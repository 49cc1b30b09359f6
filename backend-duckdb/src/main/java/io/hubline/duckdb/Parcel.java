package io.hubline.duckdb;

import io.hubline.ColumnType;
import java.util.List;
import org.duckdb.DuckDBDataChunkWriter;
import org.jspecify.annotations.Nullable;

/** The rows of one insert. */
final class Parcel {
  /** Bounds the heap that a parcel takes, however wide its rows or long their texts are. */
  private static final int MAX_BYTES = 4 << 20;

  private final List<ParcelColumn> columns;
  private int rows;
  private long bytes;

  Parcel(List<ColumnType> types) {
    this.columns = types.stream().map(ParcelColumn::new).toList();
  }

  List<ParcelColumn> columns() {
    return columns;
  }

  void add(@Nullable Object[] row) {
    for (int column = 0; column < columns.size(); column++) {
      bytes += columns.get(column).set(rows, row[column]);
    }
    rows++;
  }

  boolean isFull() {
    return bytes >= MAX_BYTES;
  }

  void clear() {
    columns.forEach(ParcelColumn::clear);
    rows = 0;
    bytes = 0;
  }

  /** Fills a chunk with the rows from a place on, and returns how many it took. */
  int write(int from, DuckDBDataChunkWriter chunk) {
    int count = (int) Math.min(chunk.capacity(), rows - from);
    for (int column = 0; column < columns.size(); column++) {
      columns.get(column).write(from, count, chunk.vector(column));
    }
    return count;
  }
}
