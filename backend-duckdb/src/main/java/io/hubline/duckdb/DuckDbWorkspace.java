package io.hubline.duckdb;

import io.hubline.EngineException;
import io.hubline.RefusedException;
import io.hubline.spi.RowSource;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Session;
import io.hubline.spi.Syntax;
import io.hubline.spi.TableName;
import io.hubline.spi.Verbatim;
import io.hubline.spi.Workspace;
import java.nio.file.Path;
import java.util.List;
import org.jooq.Table;
import org.jooq.impl.DSL;

/** Keeps stages in an in-memory catalog, which spills to disk and ends with the process. */
final class DuckDbWorkspace implements Workspace {
  private static final Syntax SYNTAX = DuckDbSyntax.INSTANCE;

  private final Database database;

  DuckDbWorkspace(Database database) {
    this.database = database;
  }

  private TableName place(TableName name) {
    database.identity();
    return new SchemaName(Database.WORK, "main").table(name.name());
  }

  @Override
  public Work materialise(Session session, TableName name, String select) {
    TableName table = place(name);
    try {
      session.execute(DuckDbDialect.INSTANCE.createTableAs(table, select));
    } catch (RuntimeException e) {
      throw dropped(table, e);
    }
    return new WorkTable(table, List.of());
  }

  @Override
  public Work ingest(Session session, TableName name, RowSource rows) {
    TableName table = place(name);
    try (Appenders sink =
        new Appenders(database, session.unwrap(DuckDbSession.class), table, rows.columns())) {
      sink.reset();
      List<String> warnings = rows.read(sink);
      sink.finish();
      return new WorkTable(table, warnings);
    } catch (RuntimeException e) {
      throw dropped(table, e);
    }
  }

  /** Uses a session of its own, as the caller's may have been cancelled. */
  private RuntimeException dropped(TableName table, RuntimeException cause) {
    try (Session session = new DuckDbSession(database)) {
      new WorkTable(table, List.of()).drop(session);
    } catch (RuntimeException e) {
      cause.addSuppressed(e);
    }
    return cause;
  }

  @Override
  public Work parquet(Session session, TableName name, Path file) {
    // DuckDB takes a path for a pattern, and a folder such as day=1 for a column.
    String path = file.toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]");
    String scan = "read_parquet(" + SYNTAX.literal(path) + ", hive_partitioning = false)";
    try {
      session.describe("select * from " + scan);
    } catch (EngineException e) {
      throw new RefusedException(
          "Cannot load " + file + ": it cannot be read as Parquet. " + e.getMessage(), e);
    }
    return new Scan(Verbatim.table(scan));
  }

  private record Scan(Table<?> table) implements Work {
    @Override
    public void drop(Session session) {}
  }

  private record WorkTable(TableName name, List<String> warnings) implements Work {
    @Override
    public Table<?> table() {
      return DSL.table(DSL.name(name.parts()));
    }

    @Override
    public void drop(Session session) {
      session.execute(DuckDbDialect.INSTANCE.dropTable(name));
    }
  }
}
