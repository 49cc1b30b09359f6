package io.hubline.snowflake.internal.engine;

import io.hubline.EngineException;
import io.hubline.snowflake.internal.dialect.SnowflakeDialect;
import io.hubline.spi.Session;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Changes a session parameter for a while, and puts the connections' own value back. */
final class SessionParameters {
  /** A changed parameter. It is made and closed outside a transaction. */
  interface Change extends AutoCloseable {
    @Override
    void close();
  }

  /** Connections from one source start alike, so each value is asked for once. */
  private final Map<String, String> usual = new ConcurrentHashMap<>();

  /** Sets a parameter to a whole number or a text. */
  Change change(Session session, String name, String value) {
    String before = usual(session, name);
    if (before.equals(value)) {
      return () -> {};
    }
    SnowflakeSession own = session.unwrap(SnowflakeSession.class);
    own.restore(set(Map.of(name, value)));
    return () -> own.restore(set(Map.of(name, before)));
  }

  private String usual(Session session, String name) {
    String value = usual.get(name);
    if (value == null) {
      value =
          ShowRow.of(session, "show parameters like '" + name + "' in session").stream()
              .findFirst()
              .orElseThrow(() -> new EngineException("Snowflake has no parameter " + name))
              .text("value");
      usual.put(name, value);
    }
    return value;
  }

  /** Returns the statement that sets some parameters. */
  static String set(Map<String, String> parameters) {
    return parameters.entrySet().stream()
        .map(parameter -> parameter.getKey() + " = " + literal(parameter.getValue()))
        .collect(Collectors.joining(" ", "alter session set ", ""));
  }

  private static String literal(String value) {
    return value.matches("[0-9]+|true|false")
        ? value
        : SnowflakeDialect.INSTANCE.syntax().literal(value);
  }
}
