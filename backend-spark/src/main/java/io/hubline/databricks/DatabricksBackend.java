package io.hubline.databricks;

import io.hubline.RefusedException;
import io.hubline.databricks.internal.DatabricksDialect;
import io.hubline.databricks.internal.DatabricksEngine;
import io.hubline.databricks.internal.DatabricksLogin;
import io.hubline.spi.Backend;
import io.hubline.spi.Dialect;
import io.hubline.spi.Engine;
import io.hubline.support.jdbc.JdbcConnections;
import io.hubline.support.jdbc.JdbcLogin;
import java.time.Duration;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Supplier;
import javax.sql.DataSource;

/**
 * Keeps a vault in Delta tables of Unity Catalog, through a Databricks SQL warehouse. Making one
 * connects to nothing. Immutable and thread-safe.
 */
public final class DatabricksBackend implements Backend {
  private static final Duration DEFAULT_LOCK_LEASE = Duration.ofMinutes(2);

  private final Supplier<JdbcConnections> connections;
  private final Duration lockLease;
  private final DatabricksDialect dialect = new DatabricksDialect();

  private DatabricksBackend(Supplier<JdbcConnections> connections, Duration lockLease) {
    this.connections = connections;
    this.lockLease = lockLease;
  }

  /**
   * Returns a backend that pools its own connections.
   *
   * @param url a {@code jdbc:databricks:} URL with its credentials
   * @throws RefusedException if it is another kind of URL
   */
  public static DatabricksBackend of(String url) {
    return of(url, new Properties());
  }

  /**
   * Returns a backend that pools its own connections.
   *
   * @param url a {@code jdbc:databricks:} URL
   * @param properties further driver settings, such as credentials; those in the URL win
   * @throws RefusedException if it is another kind of URL
   */
  public static DatabricksBackend of(String url, Properties properties) {
    return new DatabricksBackend(
        new JdbcLogin(DatabricksLogin.DRIVER, url, properties)::pool, DEFAULT_LOCK_LEASE);
  }

  /**
   * Returns a backend on your own data source, which Hubline never closes. A connection is taken
   * for each step, so the data source should pool them. Opening refuses one whose sessions are not
   * in ANSI mode.
   */
  public static DatabricksBackend of(DataSource source) {
    Objects.requireNonNull(source, "source");
    return new DatabricksBackend(() -> DatabricksLogin.borrow(source), DEFAULT_LOCK_LEASE);
  }

  /**
   * Returns a backend on which a dead process keeps its locks for this long, two minutes by
   * default. A live one renews them, so the lease must be well above the time that a statement may
   * wait in the warehouse's queue.
   *
   * @throws IllegalArgumentException if the lease is shorter than a second or longer than a day
   */
  public DatabricksBackend withLockLease(Duration lease) {
    if (lease.compareTo(Duration.ofSeconds(1)) < 0 || lease.compareTo(Duration.ofDays(1)) > 0) {
      throw new IllegalArgumentException("A lock's lease lasts a second to a day, not " + lease);
    }
    return new DatabricksBackend(connections, lease);
  }

  @Override
  public Dialect dialect() {
    return dialect;
  }

  @Override
  public Engine open() {
    return new DatabricksEngine(connections.get(), dialect, lockLease);
  }
}
