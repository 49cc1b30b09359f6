package io.hubline.snowflake;

import io.hubline.RefusedException;
import io.hubline.snowflake.internal.dialect.SnowflakeDialect;
import io.hubline.snowflake.internal.engine.SnowflakeEngine;
import io.hubline.snowflake.internal.engine.SnowflakeLogin;
import io.hubline.spi.Backend;
import io.hubline.spi.Dialect;
import io.hubline.spi.Engine;
import io.hubline.support.jdbc.JdbcLogin;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Snowflake, through its JDBC driver. Schemas whose name has no database are in the connection's
 * current one. Making a backend connects to nothing. Thread-safe.
 */
public final class SnowflakeBackend implements Backend {
  private final Supplier<Engine> engines;

  private SnowflakeBackend(Supplier<Engine> engines) {
    this.engines = engines;
  }

  /**
   * Returns a backend that opens its own connections to a {@code jdbc:snowflake:} URL.
   *
   * @throws RefusedException if the URL is not Snowflake's, or has a fixed OAuth token
   */
  public static SnowflakeBackend url(String jdbcUrl) {
    return url(jdbcUrl, new Properties());
  }

  /**
   * Returns a backend that opens its own connections, with more of the driver's settings. What the
   * URL or the properties set takes the place of Hubline's default.
   *
   * @throws RefusedException if the URL is not Snowflake's, or an OAuth token is fixed
   */
  public static SnowflakeBackend url(String jdbcUrl, Properties properties) {
    JdbcLogin login = SnowflakeLogin.of(jdbcUrl, properties);
    return new SnowflakeBackend(() -> SnowflakeEngine.open(login));
  }

  /**
   * Returns a backend that logs in with OAuth.
   *
   * @param accessTokens gives a token that is valid now. It is called for each login, on any thread
   * @throws RefusedException if the URL is not Snowflake's, or has a token of its own
   */
  public static SnowflakeBackend oauth(String jdbcUrl, Supplier<String> accessTokens) {
    JdbcLogin login = SnowflakeLogin.oauth(jdbcUrl, new Properties(), accessTokens);
    return new SnowflakeBackend(() -> SnowflakeEngine.open(login));
  }

  /**
   * Returns a backend that logs in with a key pair.
   *
   * @param privateKey a PEM file in PKCS #8 format
   * @param passphrase the key's passphrase, or null if it is not encrypted
   * @throws RefusedException if the URL is not Snowflake's, or the file cannot be read
   */
  public static SnowflakeBackend keyPair(
      String jdbcUrl, String user, Path privateKey, @Nullable String passphrase) {
    return url(jdbcUrl, SnowflakeLogin.keyPair(user, privateKey, passphrase));
  }

  /**
   * Returns a backend on a service's own connections. Hubline never closes the data source, and
   * gives each connection back with the settings that it came with. Opening refuses a pool unless
   * the account's {@code READ_CONSISTENCY_MODE} is {@code GLOBAL}.
   */
  public static SnowflakeBackend of(DataSource connections) {
    Objects.requireNonNull(connections, "connections");
    return new SnowflakeBackend(() -> SnowflakeEngine.open(connections));
  }

  /** Returns a backend with no account, for printing plans. It refuses to open. */
  public static SnowflakeBackend offline() {
    return new SnowflakeBackend(
        () -> {
          throw new RefusedException("Cannot connect to Snowflake: this backend only prints plans");
        });
  }

  @Override
  public Dialect dialect() {
    return SnowflakeDialect.INSTANCE;
  }

  @Override
  public Engine open() {
    return engines.get();
  }
}
