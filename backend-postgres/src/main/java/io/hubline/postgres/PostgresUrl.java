package io.hubline.postgres;

import io.hubline.RefusedException;
import io.hubline.support.jdbc.JdbcLogin;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * Keeps passwords from the driver's log, which quotes a malformed URL as a warning and any URL at
 * its debug level. The driver gets only a well-formed URL, and the passwords apart from it.
 */
final class PostgresUrl {
  static final JdbcLogin.Product POSTGRES =
      new JdbcLogin.Product(
          "PostgreSQL",
          "org.postgresql.Driver",
          "jdbc:postgresql://HOST:PORT/DATABASE?user=NAME",
          Map.of("ApplicationName", "Hubline", "tcpKeepAlive", "true"));

  private static final String HOST = "(\\[[^\\]/@]*]|[^\\[:,/@=;&]*)(:[0-9]{1,5})?";

  /** All before the settings. A database's name with one of these signs is a misplaced login. */
  private static final Pattern ADDRESS =
      Pattern.compile("jdbc:postgresql:(//|(//%1$s(,%1$s)*/)?[^/@=]*)".formatted(HOST));

  private static final Pattern PASSWORD = Pattern.compile("(?i)[^=]*password=");

  /** A password that is in another setting's value, for want of an ampersand. */
  private static final Pattern STRAY_PASSWORD = Pattern.compile("(?i)=.*password=");

  private PostgresUrl() {}

  /** Returns the login for a URL, or refuses a malformed one without quoting it. */
  static JdbcLogin login(String url, Properties given) {
    if (!POSTGRES.accepts(url)) {
      throw malformed("it does not start with jdbc:postgresql:");
    }
    String[] parts = url.split("\\?", 2);
    if (!ADDRESS.matcher(parts[0]).matches()) {
      throw malformed(
          parts[0].contains("@")
              ? "a JDBC URL has no user before its host"
              : "it needs a number for a port, one / before the database, and ? before the settings");
    }
    Properties properties = new Properties();
    given.stringPropertyNames().forEach(name -> properties.put(name, given.getProperty(name)));
    StringJoiner rest = new StringJoiner("&", parts[0] + "?", "").setEmptyValue(parts[0]);
    for (String setting : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
      if (PASSWORD.matcher(setting).lookingAt()) {
        String[] nameAndValue = setting.split("=", 2);
        properties.put(nameAndValue[0], decoded(nameAndValue[1]));
      } else if (STRAY_PASSWORD.matcher(setting).find()) {
        throw malformed("its settings need & between them");
      } else {
        rest.add(setting);
      }
    }
    return new JdbcLogin(POSTGRES, rest.toString(), properties);
  }

  private static String decoded(String password) {
    try {
      return URLDecoder.decode(password, StandardCharsets.UTF_8);
    } catch (IllegalArgumentException quotesThePassword) {
      throw malformed("a % in its password must be written %25");
    }
  }

  private static RefusedException malformed(String cause) {
    return new RefusedException(
        "Cannot connect to PostgreSQL with this URL: " + cause + ". Write " + POSTGRES.urlForm());
  }
}
