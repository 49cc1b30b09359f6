package io.hubline.postgres;

import io.hubline.spi.Session;
import io.hubline.spi.TableName;
import java.util.ArrayList;
import java.util.List;

/** Deals with the copies of erased values that PostgreSQL makes for itself. */
final class ErasedValues {
  private ErasedValues() {}

  /**
   * Takes the values out of {@code pg_stats}. An empty table would keep its old statistics, so it
   * has a blank row while it is analyzed, which no other transaction sees.
   */
  static void replaceStatistics(Session session, TableName table) {
    String name = PostgresSyntax.INSTANCE.name(table);
    boolean empty = session.query("select 1 from " + name + " limit 1").size() == 0;
    if (empty) {
      session.inTransaction(
          () -> {
            String blank =
                session
                    .query("insert into " + name + " default values returning ctid::text")
                    .text(0, 0);
            session.execute("analyze " + name);
            session.execute("delete from " + name + " where ctid = '" + blank + "'");
          });
    } else {
      session.execute("analyze " + name);
    }
  }

  /** Each table has a statement of its own, as a pending or kept batch may be gone by then. */
  static List<String> advice(List<TableName> tables) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "PostgreSQL still holds the erased values in dead rows, also in those of its statistics. To remove them, run these statements"
            + " as the database's owner, once every transaction that began before the erasure has ended. Each locks its table:");
    tables.forEach(
        table ->
            lines.add("  VACUUM (FULL, ANALYZE) " + PostgresSyntax.INSTANCE.name(table) + ";"));
    lines.add("  VACUUM FULL pg_catalog.pg_statistic;");
    lines.add("The write-ahead log, replicas and backups keep the values until they expire.");
    return lines;
  }
}
