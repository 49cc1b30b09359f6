package io.hubline.duckdb;

import io.hubline.EngineException;
import io.hubline.RefusedException;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Session;
import io.hubline.support.jdbc.ConnectionSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** A database that stays open while any engine uses it. Thread-safe. */
final class Database implements ConnectionSource {
  /** The in-memory catalog that holds stages, so that they never reach the database's file. */
  static final String WORK = "hubline_work";

  /** Two connections that create one object at once conflict, even with "if not exists". */
  private static final Object ATTACHING = new Object();

  /** By the prefix of a path, or the type of a catalog. */
  private static final Map<String, String> UNSUPPORTED =
      Map.of("ducklake", "DuckLake", "md", "MotherDuck", "motherduck", "MotherDuck");

  /** Opens the first connection. */
  interface Opener {
    DuckDBConnection open() throws SQLException;
  }

  private final Opener opener;
  private final Deque<Connection> idle = new ArrayDeque<>();
  private @Nullable DuckDBConnection root;
  private @Nullable String identity;
  private boolean ingests;
  private String catalog = "";
  private int engines;
  private final Set<String> supportedCatalogs = new HashSet<>();

  Database(Opener opener) {
    this.opener = opener;
  }

  synchronized void retain() {
    if (root == null) {
      try {
        DuckDBConnection opened = opener.open();
        catalog = opened.getCatalog();
        root = opened;
      } catch (SQLException e) {
        throw cannotOpen(e);
      }
    }
    engines++;
  }

  static EngineException cannotOpen(SQLException cause) {
    return new EngineException(
        "Cannot open the DuckDB database: " + DuckDbSession.summary(cause), cause);
  }

  synchronized void release() {
    if (--engines == 0 && root != null) {
      idle.addLast(root);
      root = null;
      identity = null;
      ingests = false;
      supportedCatalogs.clear();
      while (!idle.isEmpty()) {
        discard(idle.pop());
      }
    }
  }

  /** Returns the name of the catalog that unqualified schemas are in. */
  synchronized String catalog() {
    return catalog;
  }

  @Override
  public String engine() {
    return "DuckDB";
  }

  @Override
  public synchronized Connection take() {
    if (root == null) {
      throw new IllegalStateException("The database is closed");
    }
    try {
      return idle.isEmpty() ? Connections.duplicate(root, catalog) : idle.pop();
    } catch (SQLException e) {
      throw new EngineException("Cannot connect to DuckDB: " + DuckDbSession.summary(e), e);
    }
  }

  @Override
  public synchronized void giveBack(Connection connection) {
    if (root != null) {
      idle.push(connection);
    } else {
      discard(connection);
    }
  }

  /** Refuses a schema in a catalog that other processes can write to. */
  synchronized void requireSupported(SchemaName schema) {
    String name = Objects.requireNonNullElse(schema.catalog(), catalog);
    if (!supportedCatalogs.contains(name)) {
      try (Session session = new DuckDbSession(this)) {
        session
            .query(
                "select type from duckdb_databases() where lower(database_name) = lower(%s)"
                    .formatted(DuckDbSyntax.INSTANCE.literal(name)))
            .values()
            .forEach(
                type -> {
                  requireSupported(String.valueOf(type.get(0)));
                  supportedCatalogs.add(name);
                });
      }
    }
  }

  /** Refuses DuckLake and MotherDuck, given the prefix of a path or the type of a catalog. */
  static void requireSupported(String kind) {
    String product = UNSUPPORTED.get(kind.toLowerCase(Locale.ROOT));
    if (product != null) {
      throw new RefusedException(
          "Cannot use "
              + product
              + ": several processes can write to it, and the DuckDB backend's locks and offsets"
              + " hold only within one. Use a DuckDB file, or PostgreSQL");
    }
  }

  /**
   * Prepares the database for work tables, and returns a text that is the same for every connection
   * to it, however it was opened.
   */
  synchronized String identity() {
    if (identity == null) {
      synchronized (ATTACHING) {
        try (DuckDbSession session = new DuckDbSession(this)) {
          session.execute("attach if not exists ':memory:' as " + WORK);
          session.execute(
              "create table if not exists " + WORK + ".main.identity as select uuid() as id");

          identity =
              String.valueOf(session.query("select id from " + WORK + ".main.identity").text(0, 0));
        }
      }
    }
    return identity;
  }

  /** Registers the function that an ingest reads its rows from, unless that has been done. */
  synchronized void prepareIngest() {
    if (!ingests) {
      synchronized (ATTACHING) {
        try (DuckDbSession session = new DuckDbSession(this)) {
          ParcelFunction.register(session);
        }
      }
      ingests = true;
    }
  }

  @Override
  public void discard(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new EngineException("Cannot close DuckDB: " + DuckDbSession.summary(e), e);
    }
  }
}
