package io.hubline.duckdb;

import io.hubline.ColumnType;
import io.hubline.spi.TableName;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Map;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** One of DuckDB's appenders, which only the thread that opened it may use. */
final class Appending implements AutoCloseable {
  private final DuckDbSession session;
  private final ColumnType.Kind[] kinds;
  private final DuckDBAppender out;

  Appending(DuckDbSession session, TableName table, Map<String, ColumnType> columns) {
    this.session = session;
    this.kinds = columns.values().stream().map(ColumnType::kind).toArray(ColumnType.Kind[]::new);
    try {
      this.out =
          session
              .duckDb()
              .createAppender(table.schema().catalog(), table.schema().name(), table.name());
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  void append(@Nullable Object[] row) {
    try {
      out.beginRow();
      for (int column = 0; column < kinds.length; column++) {
        append(kinds[column], row[column]);
      }
      out.endRow();
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  private void append(ColumnType.Kind kind, @Nullable Object value) throws SQLException {
    if (value == null) {
      out.appendNull();
      return;
    }
    switch (kind) {
      case TEXT -> out.append((String) value);
      case INTEGER -> out.append(((Integer) value).intValue());
      case BIGINT -> out.append(((Long) value).longValue());
      case DECIMAL -> out.append((BigDecimal) value);
      case DOUBLE -> out.append(((Double) value).doubleValue());
      case BOOLEAN -> out.append(((Boolean) value).booleanValue());
      case DATE -> out.appendEpochDays((int) ((LocalDate) value).toEpochDay());
      case TIMESTAMP -> {
        LocalDateTime time = (LocalDateTime) value;
        out.appendEpochMicros(
            time.toEpochSecond(ZoneOffset.UTC) * 1_000_000 + time.get(ChronoField.MICRO_OF_SECOND));
      }
      case BINARY -> out.append((byte[]) value);
    }
  }

  /** Closing would flush too, but hides a failure. */
  void flush() {
    try {
      out.flush();
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  @Override
  public void close() {
    try {
      out.close();
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }
}
