package io.hubline.snowflake.internal.engine;

import io.hubline.EngineException;
import io.hubline.spi.Session;
import io.hubline.support.jdbc.ConnectionSource;
import io.hubline.support.jdbc.JdbcConnections;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.TreeMap;
import javax.sql.DataSource;
import net.snowflake.client.api.connection.SnowflakeConnection;

/**
 * The connections of a user's data source. While Hubline has one, it has the session parameters of
 * Hubline's own, so that a model loads the same rows through either.
 */
final class BorrowedConnections implements ConnectionSource {
  private final JdbcConnections source;
  private final Map<String, String> needed = SnowflakeLogin.sessionParameters();
  private final Map<String, String> usual = new TreeMap<>();
  private final boolean pooled;

  /** Asks one connection for its parameters, as those from one source start alike. */
  BorrowedConnections(DataSource dataSource) {
    this.source = JdbcConnections.borrowed(SnowflakeLogin.DRIVER.engine(), dataSource);
    try (Session session = new SnowflakeSession(source)) {
      for (ShowRow parameter : ShowRow.of(session, "show parameters in session")) {
        String name = parameter.text("key");
        if (parameter.text("value").equalsIgnoreCase(needed.get(name))) {
          needed.remove(name);
        } else if (needed.containsKey(name)) {
          usual.put(name, parameter.text("value"));
        }
      }
    }
    this.pooled = !closingLogsOut();
  }

  /** A data source that hides the driver's connection cannot show that it does. */
  private boolean closingLogsOut() {
    try {
      SnowflakeConnection inner;
      try (Connection connection = source.take()) {
        if (!connection.isWrapperFor(SnowflakeConnection.class)) {
          return false;
        }
        inner = connection.unwrap(SnowflakeConnection.class);
      }
      return inner instanceof Connection physical && physical.isClosed();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Returns whether a connection may have logged in before it was asked for. */
  boolean arePooled() {
    return pooled;
  }

  @Override
  public String engine() {
    return source.engine();
  }

  @Override
  public Connection take() {
    Connection connection = source.take();
    try {
      if (!pooled) {
        // A session that logs in again expects this of its next connection.
        connection.setAutoCommit(true);
      }
      set(connection, needed);
      return connection;
    } catch (SQLException e) {
      source.discard(connection);
      throw failure(e);
    }
  }

  @Override
  public void giveBack(Connection connection) {
    try {
      if (pooled) {
        set(connection, usual);
      }
      source.giveBack(connection);
    } catch (SQLException e) {
      source.discard(connection);
    }
  }

  @Override
  public void discard(Connection connection) {
    source.discard(connection);
  }

  private static void set(Connection connection, Map<String, String> parameters)
      throws SQLException {
    if (!parameters.isEmpty()) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(SessionParameters.set(parameters));
      }
    }
  }

  private EngineException failure(SQLException cause) {
    SQLException clean = secrets().scrub(cause);
    return new EngineException(
        "Cannot prepare a connection to Snowflake: " + clean.getMessage(), clean);
  }
}
