package io.hubline.spi;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** An engine's own housekeeping. The defaults suit an engine that needs none. */
public interface Upkeep {
  /**
   * Does what is safe for one of a vault's tables while loads run, such as compaction. Returns a
   * line for each thing done.
   *
   * @param needed each {@link Changes#offset} and {@link Sharing.Snapshot#point} of the table that
   *     is still in use
   */
  default List<String> maintain(Session session, TableName table, Set<String> needed) {
    return List.of();
  }

  /**
   * Runs a loader's inserts of up to some number of rows into a table. An engine may put off the
   * upkeep of the table's indexes until they are done.
   */
  default void aroundInserts(Session session, TableName table, long rows, Runnable inserts) {
    inserts.run();
  }

  /**
   * Takes erased values out of what the engine shows of a table besides its rows, such as its
   * statistics.
   */
  default void afterErasure(Session session, TableName table) {}

  /**
   * Returns lines that say where the engine may still hold erased values, and how to end that.
   *
   * @param tables every table that may have held them, in a vault and in its environments
   */
  default List<String> remainsAfterErasure(List<TableName> tables) {
    return List.of("The engine's logs, free space and backups may still hold the erased values.");
  }

  /** Returns the schemas of some tables, for a message. */
  static String schemasOf(List<TableName> tables) {
    return tables.stream()
        .map(table -> table.schema().toString())
        .distinct()
        .collect(Collectors.joining(", "));
  }
}
