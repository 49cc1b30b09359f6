package io.hubline.postgres;

import io.hubline.RefusedException;
import io.hubline.spi.ColumnInfo;
import io.hubline.spi.Rows;
import io.hubline.support.jdbc.ConnectionSource;
import io.hubline.support.jdbc.JdbcSession;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.PGConnection;

/** Decides whether Hubline can use a server, and leaves no setting or lock on it meanwhile. */
final class Server {
  private static final int OLDEST_VERSION = 15_00_00;

  /** Other clients of a pooler may by chance keep two clients apart for a turn, but not for all. */
  private static final int TURNS = 30;

  private Server() {}

  /** Returns the database's name, or refuses a server that would give other hashes or no locks. */
  static String checkedDatabase(ConnectionSource connections) {
    try (Client client = new Client(connections)) {
      Rows server =
          client.query(
              "select current_database(), cast(current_setting('server_version_num') as integer),"
                  + " current_setting('server_version'), current_setting('server_encoding'),"
                  + " pg_backend_pid()");
      if (server.number(0, 1) < OLDEST_VERSION) {
        throw new RefusedException(
            "Cannot use PostgreSQL " + server.text(0, 2) + ": Hubline needs version 15 or later");
      } else if (!"UTF8".equals(server.text(0, 3))) {
        throw new RefusedException(
            "Cannot use the database %s: its encoding is %s. Create one with the encoding UTF8"
                .formatted(server.text(0, 0), server.text(0, 3)));
      } else if (server.number(0, 4) != client.announcedProcess()
          && sharesSessions(client, connections)) {
        throw new RefusedException(
            ("Cannot use the database %s: a pooler such as PgBouncer in transaction mode shares its"
                    + " sessions between clients, so a lock would keep nobody out. Connect"
                    + " directly, or through a pool in session mode")
                .formatted(server.text(0, 0)));
      }
      return String.valueOf(server.text(0, 0));
    }
  }

  /**
   * Has two clients take turns. In session mode each keeps a server process of its own. Otherwise
   * they get the same one, or one of them gets another than before.
   */
  private static boolean sharesSessions(Client first, ConnectionSource connections) {
    try (Client second = new Client(connections)) {
      long ofFirst = first.process();
      long ofSecond = second.process();
      boolean shared = ofFirst == ofSecond;
      for (int turn = 0; turn < TURNS && !shared; turn++) {
        // The turns are uneven, as a pooler may hand out two processes in rotation.
        shared = turn % 3 == 0 ? second.process() != ofSecond : first.process() != ofFirst;
      }
      return shared;
    }
  }

  /** A connection with the settings that it came with. */
  private static final class Client extends JdbcSession {
    Client(ConnectionSource connections) {
      super(connections);
    }

    long process() {
      return query("select pg_backend_pid()").number(0, 0);
    }

    /** Returns the process id that came with the login. A pooler makes one up. */
    long announcedProcess() {
      try {
        return connection().unwrap(PGConnection.class).getBackendPID();
      } catch (SQLException e) {
        throw failure(e);
      }
    }

    @Override
    public List<ColumnInfo> describe(String select) {
      throw new UnsupportedOperationException();
    }
  }
}
