package io.hubline.postgres;

import io.hubline.RefusedException;
import io.hubline.spi.Backend;
import io.hubline.spi.Dialect;
import io.hubline.spi.Engine;
import io.hubline.support.jdbc.JdbcConnections;
import io.hubline.support.jdbc.JdbcLogin;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Supplier;
import javax.sql.DataSource;

/** PostgreSQL 15 or later, through its JDBC driver. Making one connects to nothing. Thread-safe. */
public final class PostgresBackend implements Backend {
  private static final List<String> SESSION_SETTINGS =
      List.of(
          // For the users' own SQL, which then means what it does on the other backends.
          "set time zone 'UTC'",
          // Ends a dead process's statement. A server on Windows refuses the setting.
          "do 'begin set client_connection_check_interval = 1000;"
              + " exception when invalid_parameter_value then null; end'",
          SessionSettings.APPLY);

  private final Supplier<Engine> engines;

  private PostgresBackend(Supplier<Engine> engines) {
    this.engines = engines;
  }

  /**
   * Returns a backend that pools its own connections to a {@code jdbc:postgresql:} URL.
   *
   * @throws RefusedException if the URL is not PostgreSQL's, or is malformed
   */
  public static PostgresBackend url(String jdbcUrl) {
    return url(jdbcUrl, new Properties());
  }

  /**
   * Returns a backend that pools its own connections, with more of the driver's settings.
   *
   * @throws RefusedException if the URL is not PostgreSQL's, or is malformed
   */
  public static PostgresBackend url(String jdbcUrl, Properties properties) {
    JdbcLogin login = PostgresUrl.login(jdbcUrl, properties);
    return new PostgresBackend(
        () -> {
          // Before any setting is made, which a pooler might pass on to its other clients.
          String database = Server.checkedDatabase(login.unpooled());
          return new PostgresEngine(login.pool(SESSION_SETTINGS), database);
        });
  }

  /**
   * Returns a backend on a service's own connections. Hubline never closes the data source, and
   * gives each connection back with the settings that it came with.
   */
  public static PostgresBackend of(DataSource connections) {
    Objects.requireNonNull(connections, "connections");
    JdbcConnections borrowed = JdbcConnections.borrowed(PostgresUrl.POSTGRES.engine(), connections);
    return new PostgresBackend(
        () -> new PostgresEngine(borrowed, Server.checkedDatabase(borrowed)));
  }

  /** Returns a backend with no server, for printing plans. It refuses to open. */
  public static PostgresBackend offline() {
    return new PostgresBackend(
        () -> {
          throw new RefusedException(
              "Cannot connect to PostgreSQL: this backend only prints plans");
        });
  }

  @Override
  public Dialect dialect() {
    return PostgresDialect.INSTANCE;
  }

  @Override
  public Engine open() {
    return engines.get();
  }
}
