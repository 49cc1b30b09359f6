package io.hubline.postgres;

import io.hubline.spi.Rows;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Switches one connection between the settings that Hubline's own statements need and those that it
 * came with, under which a user's statements run. Hubline's own pool keeps its connections in the
 * first state, and a user's pool gets them back in the second.
 */
final class SessionSettings {
  /** A setting, and an expression for the value that Hubline needs. */
  private record Setting(String name, String value) {}

  private static final List<Setting> NEEDED =
      List.of(
          // A statement then fails where a policy would hide rows from it.
          new Setting("row_security", "'off'"),
          // The holder of a lock is idle, and so is a session that waits for other steps.
          new Setting("idle_session_timeout", "'0'"),
          new Setting("idle_in_transaction_session_timeout", "'0'"),
          // Compiling a loader's long expressions takes longer than running them.
          new Setting("jit", "'off'"),
          // The default, which suits spinning disks, has a small delta scan whole tables.
          new Setting(
              "random_page_cost",
              "cast(least(cast(current_setting('random_page_cost') as numeric), 1.1) as text)"),
          // For SHA-1. Coming last, pgcrypto's schema hides no other name.
          new Setting(
              "search_path",
              "concat_ws(', ', nullif(current_setting('search_path'), ''), (select"
                  + " quote_ident(nspname) from pg_extension join pg_namespace n on n.oid ="
                  + " extnamespace where extname = 'pgcrypto' and nspname <> all"
                  + " (current_schemas(true))))"));

  /** Gives a connection Hubline's settings, and returns each one's old value before its new one. */
  static final String APPLY =
      NEEDED.stream()
          .map(
              setting ->
                  "current_setting('%1$s'), set_config('%1$s', %2$s, false)"
                      .formatted(setting.name(), setting.value()))
          .collect(Collectors.joining(", ", "select ", ""));

  private static final String RESET =
      NEEDED.stream().map(setting -> "reset " + setting.name()).collect(Collectors.joining("; "));

  private final Function<String, Optional<Rows>> connection;
  private final boolean cameApplied;
  private boolean applied;
  private String undo = RESET;

  /**
   * Takes charge of a connection's settings. A rollback would undo a switch, so the caller makes
   * none in a transaction.
   *
   * @param cameApplied whether {@link #APPLY} ran when the connection was made
   */
  SessionSettings(Function<String, Optional<Rows>> connection, boolean cameApplied) {
    this.connection = connection;
    this.cameApplied = cameApplied;
    this.applied = cameApplied;
  }

  void forHubline() {
    if (!applied) {
      Rows found = connection.apply(APPLY).orElseThrow();
      undo =
          IntStream.range(0, NEEDED.size())
              .mapToObj(
                  place ->
                      "set_config('%s', %s, false)"
                          .formatted(
                              NEEDED.get(place).name(),
                              PostgresSyntax.INSTANCE.literal(
                                  String.valueOf(found.text(0, 2 * place)))))
              .collect(Collectors.joining(", ", "select ", ""));
      applied = true;
    }
  }

  void forUser() {
    if (applied) {
      Optional<Rows> unused = connection.apply(undo);
      applied = false;
    }
  }

  /** Leaves the connection as it came. */
  void putBack() {
    if (cameApplied) {
      forHubline();
    } else {
      forUser();
    }
  }
}
