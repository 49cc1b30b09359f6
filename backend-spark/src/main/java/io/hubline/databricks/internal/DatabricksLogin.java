package io.hubline.databricks.internal;

import io.hubline.RefusedException;
import io.hubline.spi.Session;
import io.hubline.spi.StatementException;
import io.hubline.support.jdbc.JdbcConnections;
import io.hubline.support.jdbc.JdbcLogin;
import java.util.Map;
import javax.sql.DataSource;

/** Databricks' driver, and the settings that Hubline gives it. */
public final class DatabricksLogin {
  /**
   * Results as inline JSON, by the statement API. Hubline's results are small, and Arrow would need
   * a JVM flag and a route to cloud storage. In older accounts ANSI mode is off, and a value that
   * does not fit its type becomes NULL.
   */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "usethriftclient",
          "0",
          "enablequeryresultdownload",
          "0",
          "useboundedseaapi",
          "0",
          "ansi_mode",
          "true");

  public static final JdbcLogin.Product DRIVER =
      new JdbcLogin.Product(
          "Databricks",
          "com.databricks.client.jdbc.Driver",
          "jdbc:databricks://HOST:PORT;httpPath=PATH;...",
          DEFAULTS);

  private DatabricksLogin() {}

  /** Returns the connections of a user's data source, if they are in ANSI mode. */
  public static JdbcConnections borrow(DataSource source) {
    JdbcConnections connections = JdbcConnections.borrowed(DRIVER.engine(), source);
    try (Session session = new DatabricksSession(connections)) {
      session.query("select cast('in ANSI mode this fails' as int) as probe");
    } catch (StatementException inAnsiMode) {
      return connections;
    }
    throw new RefusedException(
        "Cannot use the data source for Databricks: ANSI mode is off, so a value that does not fit"
            + " its type would be loaded as NULL. Add ansi_mode=true to its URL");
  }
}
