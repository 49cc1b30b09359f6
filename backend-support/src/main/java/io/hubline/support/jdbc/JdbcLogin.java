package io.hubline.support.jdbc;

import io.hubline.RefusedException;
import io.hubline.support.Secrets;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** A JDBC URL and the settings that its driver is given with it. */
public final class JdbcLogin {
  private static final Pattern URL_SETTING = Pattern.compile("[?&;]([^=&;?]+)=");

  /**
   * An engine's JDBC driver.
   *
   * @param engine the engine's name in messages
   * @param urlForm a URL with placeholders, such as {@code jdbc:postgresql://HOST/DATABASE}
   * @param defaults the settings that apply where the user names no other value
   */
  public record Product(
      String engine, String driverClass, String urlForm, Map<String, String> defaults) {
    /** Returns whether a URL is one of this driver's. */
    public boolean accepts(String url) {
      return url.startsWith(urlPrefix());
    }

    private String urlPrefix() {
      return urlForm.substring(0, urlForm.indexOf(':', "jdbc:".length()) + 1);
    }

    private RefusedException refusal(String reason) {
      return new RefusedException("Cannot connect to " + engine + ": " + reason);
    }
  }

  private final Product product;
  private final String url;
  private final Properties properties = new Properties();
  private final Map<String, Supplier<String>> renewed;

  /**
   * Adds the product's defaults for the settings that neither the URL nor the properties name.
   *
   * @throws RefusedException if the URL is another driver's
   */
  public JdbcLogin(Product product, String url, Properties given) {
    this(product, url, given, Map.of());
  }

  /**
   * Makes a login with settings that expire, such as a token.
   *
   * @param renewed the settings whose values are asked for at each login
   */
  public JdbcLogin(
      Product product, String url, Properties given, Map<String, Supplier<String>> renewed) {
    if (!product.accepts(url)) {
      throw product.refusal("the URL does not start with " + product.urlPrefix());
    }
    this.product = product;
    this.url = url;
    this.renewed = Map.copyOf(renewed);
    given.stringPropertyNames().forEach(name -> properties.put(name, given.getProperty(name)));
    properties.putAll(given);

    Set<String> named = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    properties.keySet().forEach(name -> named.add(name.toString()));
    URL_SETTING.matcher(url).results().forEach(setting -> named.add(setting.group(1)));
    product.defaults().entrySet().stream()
        .filter(setting -> !named.contains(setting.getKey()))
        .forEach(setting -> properties.put(setting.getKey(), setting.getValue()));
  }

  /** Returns a copy of what the driver is given. */
  public Properties properties() {
    Properties copy = new Properties();
    copy.putAll(properties);
    return copy;
  }

  /** Logs in, and returns a pool that the caller closes. */
  public JdbcConnections pool() {
    return pool(List.of());
  }

  /** Does what {@link #pool()} does, and runs some statements on each new connection. */
  public JdbcConnections pool(List<String> setUp) {
    Driver driver = driver();
    return JdbcConnections.pooled(
        product.engine(), Secrets.of(url, properties), () -> connect(driver, setUp));
  }

  /** Returns connections that each log in when they are taken, and end when they are given back. */
  public JdbcConnections unpooled() {
    Driver driver = driver();
    return JdbcConnections.unpooled(
        product.engine(), Secrets.of(url, properties), () -> connect(driver, List.of()));
  }

  private Connection connect(Driver driver, List<String> setUp) throws SQLException {
    Properties current = properties();
    renewed.forEach((name, value) -> current.put(name, value.get()));
    Connection connection;
    try {
      connection = driver.connect(url, current);
    } catch (SQLException e) {
      throw Secrets.of(url, current).scrub(e);
    }
    if (connection == null) {
      throw new SQLException("the URL is not of the form " + product.urlForm());
    }
    for (String sql : setUp) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      } catch (SQLException e) {
        connection.close();
        throw e;
      }
    }
    return connection;
  }

  /** DriverManager would offer the URL and its secrets to every driver, and quote it in errors. */
  private Driver driver() {
    try {
      return Class.forName(product.driverClass())
          .asSubclass(Driver.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw product.refusal("its driver " + product.driverClass() + " is not on the class path");
    }
  }
}
