package io.hubline.support.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import io.hubline.CancelledException;
import io.hubline.EngineException;
import io.hubline.support.Secrets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Locale;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The connections of an engine that is reached over JDBC: a pool of its own, or the user's data
 * source. Thread-safe.
 */
public final class JdbcConnections implements ConnectionSource, AutoCloseable {
  /** Hubline bounds its own parallelism, and a lower bound here could starve a lock's holder. */
  private static final int MAX_CONNECTIONS = 256;

  private static final Duration LOGIN_TIMEOUT = Duration.ofMinutes(2);

  /** Logs in, and prepares the new connection. */
  public interface Opener {
    /** Returns a new connection. */
    Connection open() throws SQLException;
  }

  private final String engine;
  private final DataSource source;
  private final Secrets secrets;
  private final @Nullable HikariDataSource pool;

  private JdbcConnections(
      String engine, DataSource source, Secrets secrets, @Nullable HikariDataSource pool) {
    this.engine = engine;
    this.source = source;
    this.secrets = secrets;
    this.pool = pool;
  }

  /**
   * Starts a pool. It logs in once before it returns, so wrong credentials fail at once and are not
   * tried again until the account is locked.
   *
   * @param engine the engine's name in messages
   */
  public static JdbcConnections pooled(String engine, Secrets secrets, Opener opener) {
    HikariConfig config = new HikariConfig();
    config.setPoolName("hubline-" + engine.toLowerCase(Locale.ROOT));
    config.setDataSource(new OpenerDataSource(opener, secrets));
    config.setMinimumIdle(1);
    config.setExceptionOverride(new KeepOnUnsupportedFeature());
    config.setMaximumPoolSize(MAX_CONNECTIONS);
    config.setConnectionTimeout(LOGIN_TIMEOUT.toMillis());
    try {
      HikariDataSource pool = new HikariDataSource(config);
      return new JdbcConnections(engine, pool, secrets, pool);
    } catch (HikariPool.PoolInitializationException e) {
      throw cannotConnect(
          engine, secrets, e.getCause() instanceof SQLException sql ? sql : new SQLException(e));
    }
  }

  static JdbcConnections unpooled(String engine, Secrets secrets, Opener opener) {
    return new JdbcConnections(engine, new OpenerDataSource(opener, secrets), secrets, null);
  }

  /** Takes connections from a data source, which is never closed. */
  public static JdbcConnections borrowed(String engine, DataSource source) {
    return new JdbcConnections(engine, source, Secrets.none(), null);
  }

  /** Returns whether only Hubline uses these connections, so that settings may stay on them. */
  public boolean owned() {
    return pool != null || source instanceof OpenerDataSource;
  }

  @Override
  public String engine() {
    return engine;
  }

  @Override
  public Secrets secrets() {
    return secrets;
  }

  @Override
  public Connection take() {
    try {
      return source.getConnection();
    } catch (SQLException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancelledException("Cancelled while waiting for a connection to " + engine);
      }
      // The pool reports its own time-out, with the server's reason as the cause.
      throw cannotConnect(
          engine, secrets, pool != null && e.getCause() instanceof SQLException why ? why : e);
    }
  }

  @Override
  public void giveBack(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      discard(connection);
    }
  }

  @Override
  public void discard(Connection connection) {
    if (pool != null) {
      pool.evictConnection(connection);
      return;
    }
    try (connection) {
      // Closing alone would hand a borrowed connection back to its owner's pool.
      if (!owned()) {
        connection.abort(Runnable::run);
      }
    } catch (SQLException e) {
      LoggerFactory.getLogger(JdbcConnections.class)
          .debug("A broken connection did not close", secrets.scrub(e));
    }
  }

  private static EngineException cannotConnect(String engine, Secrets secrets, SQLException cause) {
    SQLException clean = secrets.scrub(cause);
    return new EngineException("Cannot connect to " + engine + ": " + clean.getMessage(), clean);
  }

  @Override
  public void close() {
    if (pool != null) {
      pool.close();
    }
  }
}
