package io.hubline.duckdb;

import io.hubline.spi.Session;
import io.hubline.spi.TableName;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionBuilder;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;

/**
 * The table function through which DuckDB reads a {@link Parcel}. The driver's appender is slower.
 */
final class ParcelFunction implements DuckDBTableFunction<Parcel, AtomicInteger, Void> {
  private static final String NAME = "hubline_rows";

  /** The parcels of the inserts that are running, by the function's argument. */
  private static final Map<String, Parcel> OFFERED = new ConcurrentHashMap<>();

  private ParcelFunction() {}

  /** Adds the function to a session's database, until that closes. No file records it. */
  static void register(DuckDbSession session) {
    try (DuckDBTableFunctionBuilder builder = DuckDBFunctions.tableFunction()) {
      builder
          .withName(NAME)
          .withParameter(DuckDBColumnType.VARCHAR)
          .withFunction(new ParcelFunction())
          .register(session.duckDb());
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  static void insert(Session session, TableName table, Parcel parcel) {
    StringJoiner values = new StringJoiner(", ");
    for (int column = 0; column < parcel.columns().size(); column++) {
      values.add(parcel.columns().get(column).value("c" + column));
    }
    String id = UUID.randomUUID().toString();
    OFFERED.put(id, parcel);
    try {
      session.execute(
          "insert into %s select %s from %s('%s')"
              .formatted(DuckDbSyntax.INSTANCE.name(table), values, NAME, id));
    } finally {
      OFFERED.remove(id);
    }
  }

  @Override
  public Parcel bind(DuckDBTableFunctionBindInfo call) {
    Parcel parcel = Objects.requireNonNull(OFFERED.get(call.getParameter(0).getString()));
    for (int column = 0; column < parcel.columns().size(); column++) {
      call.addResultColumn("c" + column, parcel.columns().get(column).carrier());
    }
    return parcel;
  }

  /** Returns the count of the rows that have been read. */
  @Override
  public AtomicInteger init(DuckDBTableFunctionInitInfo scan) {
    scan.setMaxThreads(1);
    return new AtomicInteger();
  }

  @Override
  public long apply(DuckDBTableFunctionCallInfo call, DuckDBDataChunkWriter chunk) {
    Parcel parcel = call.getBindData();
    AtomicInteger read = call.getInitData();
    int count = parcel.write(read.get(), chunk);
    read.addAndGet(count);
    return count;
  }
}
