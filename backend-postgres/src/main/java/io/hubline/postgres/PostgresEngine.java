package io.hubline.postgres;

import io.hubline.RefusedException;
import io.hubline.spi.Catalog;
import io.hubline.spi.ChangeStreams;
import io.hubline.spi.Engine;
import io.hubline.spi.Locks;
import io.hubline.spi.Rows;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Session;
import io.hubline.spi.Sharing;
import io.hubline.spi.TableName;
import io.hubline.spi.Upkeep;
import io.hubline.spi.Workspace;
import io.hubline.support.jdbc.JdbcConnections;
import java.util.List;
import java.util.Set;

/** An open connection pool, and the services that use it. */
final class PostgresEngine implements Engine, Upkeep {
  private static final int OLDEST_VERSION = 15_00_00;

  private final JdbcConnections connections;
  private final Catalog catalog;
  private final AdvisoryLocks locks;

  PostgresEngine(JdbcConnections connections) {
    this.connections = connections;
    this.catalog = new PostgresCatalog(checkedDatabase(connections));
    this.locks = new AdvisoryLocks(() -> new PostgresSession(connections));
  }

  /** Returns the database's name, or refuses a server that would give other hashes or errors. */
  private static String checkedDatabase(JdbcConnections connections) {
    try (Session session = new PostgresSession(connections)) {
      Rows server =
          session.query(
              "select current_database(), cast(current_setting('server_version_num') as integer),"
                  + " current_setting('server_version'), current_setting('server_encoding')");
      if (server.number(0, 1) < OLDEST_VERSION) {
        throw new RefusedException(
            "Cannot use PostgreSQL " + server.text(0, 2) + ": Hubline needs version 15 or later");
      } else if (!"UTF8".equals(server.text(0, 3))) {
        throw new RefusedException(
            "Cannot use the database %s: its encoding is %s. Create one with the encoding UTF8"
                .formatted(server.text(0, 0), server.text(0, 3)));
      }
      return String.valueOf(server.text(0, 0));
    }
  }

  @Override
  public Session session() {
    return new PostgresSession(connections);
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public Locks locks() {
    return locks;
  }

  @Override
  public ChangeStreams streams() {
    return new TransactionStreams();
  }

  @Override
  public Workspace workspace() {
    return new PostgresWorkspace(catalog);
  }

  @Override
  public Sharing sharing() {
    return new PostgresSharing();
  }

  @Override
  public Upkeep upkeep() {
    return this;
  }

  @Override
  public List<String> maintain(Session session, TableName table, Set<String> needed) {
    session.execute("vacuum (analyze) " + PostgresSyntax.INSTANCE.name(table));
    return List.of("vacuumed " + table.name());
  }

  @Override
  public void aroundInserts(Session session, TableName table, long rows, Runnable inserts) {
    BulkInserts.run(session, table, rows, inserts);
  }

  @Override
  public String remainsAfterErasure(SchemaName schema) {
    return "PostgreSQL may still hold the erased values in dead rows, column statistics, the"
        + " write-ahead log, replicas and backups. Run VACUUM (FULL, ANALYZE) on the tables of "
        + schema
        + " to end the first two. The log and backups keep them until they expire.";
  }

  @Override
  public void close() {
    try (connections) {
      locks.close();
    }
  }
}
