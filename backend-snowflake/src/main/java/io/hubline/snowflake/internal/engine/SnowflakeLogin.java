package io.hubline.snowflake.internal.engine;

import io.hubline.RefusedException;
import io.hubline.support.jdbc.JdbcLogin;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import net.snowflake.client.api.datasource.SnowflakeDataSource;
import org.jspecify.annotations.Nullable;

/** Snowflake's driver, and the settings that Hubline gives it. */
public final class SnowflakeLogin {
  private static final Map<String, String> DEFAULTS =
      Map.of(
          // Otherwise the driver probes cloud metadata addresses at every login.
          "disablePlatformDetection",
          "true",
          // Arrow results need a JVM flag, and Hubline reads only small results.
          "JDBC_QUERY_RESULT_FORMAT",
          "JSON",
          // For the users' own SQL, which then means what it does on the other backends.
          "TIMEZONE",
          "UTC",
          "TIMESTAMP_TYPE_MAPPING",
          "TIMESTAMP_NTZ",
          // A dead process's statement must not run on and keep its locks.
          "ABORT_DETACHED_QUERY",
          "true",
          // Snowflake's own default is 12 hours.
          "LOCK_TIMEOUT",
          "600",
          // Otherwise a wrong database or warehouse is only a warning.
          "validateDefaultParameters",
          "true",
          "application",
          "Hubline");

  public static final JdbcLogin.Product DRIVER =
      new JdbcLogin.Product(
          "Snowflake",
          "net.snowflake.client.api.driver.SnowflakeDriver",
          "jdbc:snowflake://HOST/?NAME=VALUE",
          DEFAULTS);

  private static final Pattern URL_SETTING = Pattern.compile("[?&]([^=&]+)=([^&]*)");
  private static final String AUTHENTICATOR = "authenticator";
  private static final String OAUTH = "oauth";
  private static final String TOKEN = "token";

  /** The driver reads this setting only from a {@code connections.toml}, and only once. */
  private static final String TOKEN_FILE = "token_file_path";

  private SnowflakeLogin() {}

  /** Returns the defaults that decide what a statement does, for connections of the user's. */
  static Map<String, String> sessionParameters() {
    Map<String, String> parameters = new TreeMap<>(DEFAULTS);
    parameters
        .keySet()
        .retainAll(List.of("TIMEZONE", "TIMESTAMP_TYPE_MAPPING", "ABORT_DETACHED_QUERY"));
    return parameters;
  }

  /** Returns a login with the driver's settings, or with the OAuth token that a file holds. */
  public static JdbcLogin of(String url, Properties given) {
    Map<String, String> settings = settings(url, given);
    requireNoFixedToken(settings);
    String tokenFile = settings.get(TOKEN_FILE);
    if (tokenFile == null) {
      return new JdbcLogin(DRIVER, url, given);
    }
    Path file = readable("token file", Path.of(tokenFile));
    return oauth(url, given, () -> read(file));
  }

  /** Returns a login that asks for an access token each time. */
  public static JdbcLogin oauth(String url, Properties given, Supplier<String> tokens) {
    Map<String, String> settings = settings(url, given);
    String authenticator = settings.computeIfAbsent(AUTHENTICATOR, unset -> OAUTH);
    requireNoFixedToken(settings);
    return new JdbcLogin(
        DRIVER, url, given, Map.of(AUTHENTICATOR, () -> authenticator, TOKEN, tokens));
  }

  /** Refuses the driver's own data source if it could stop logging in during a load. */
  static void requireNoFixedToken(DataSource source) {
    if (source instanceof SnowflakeDataSource own) {
      requireNoFixedToken(settings(own.getUrl(), own.getProperties()));
    }
  }

  private static void requireNoFixedToken(Map<String, String> settings) {
    if (OAUTH.equalsIgnoreCase(settings.get(AUTHENTICATOR)) && settings.containsKey(TOKEN)) {
      throw new RefusedException(
          "Cannot connect to Snowflake with a fixed OAuth token: a load logs in many times, and"
              + " would stop half-way when the token expires. In place of token, set "
              + TOKEN_FILE
              + " to a file that is kept fresh, or use SnowflakeBackend.oauth,"
              + " authenticator=oauth_client_credentials or a key pair");
    }
  }

  /** Returns the settings by their names in any case. Those of the URL win. */
  private static Map<String, String> settings(String url, Properties given) {
    Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    given.stringPropertyNames().forEach(name -> settings.put(name, given.getProperty(name)));
    URL_SETTING
        .matcher(url)
        .results()
        .forEach(setting -> settings.put(setting.group(1), decoded(setting.group(2))));
    return settings;
  }

  private static String decoded(String value) {
    try {
      return URLDecoder.decode(value, StandardCharsets.UTF_8);
    } catch (IllegalArgumentException e) {
      // Its message would quote a part of the value, which may be a password.
      throw new RefusedException(
          "Cannot connect to Snowflake: the URL has a % that starts no escape. Write it as %25");
    }
  }

  private static Path readable(String kind, Path file) {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new RefusedException(
          "Cannot connect to Snowflake: the " + kind + " " + file + " is no readable file");
    }
    return file.toAbsolutePath();
  }

  private static String read(Path tokenFile) {
    try {
      return Files.readString(tokenFile).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the driver's settings for key-pair authentication. */
  public static Properties keyPair(String user, Path privateKey, @Nullable String passphrase) {
    Properties properties = new Properties();
    properties.put("user", user);
    properties.put(AUTHENTICATOR, "SNOWFLAKE_JWT");
    properties.put("private_key_file", readable("private key", privateKey).toString());
    if (passphrase != null) {
      properties.put("private_key_pwd", passphrase);
    }
    return properties;
  }
}
