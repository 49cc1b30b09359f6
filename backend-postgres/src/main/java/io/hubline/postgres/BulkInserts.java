package io.hubline.postgres;

import io.hubline.spi.Rows;
import io.hubline.spi.Session;
import io.hubline.spi.Syntax;
import io.hubline.spi.TableName;

/**
 * Builds Hubline's indexes after an insert that makes most of a table, which is several times as
 * fast as keeping them up row by row. One transaction drops and builds them, so a failure loses
 * none.
 */
final class BulkInserts {
  static final long MIN_ROWS = 10_000;

  private static final Syntax SYNTAX = PostgresSyntax.INSTANCE;

  /** The table may hold one row for this many new ones. */
  private static final int GROWTH = 4;

  /** The least that a row takes with its header. So a table's size bounds its rows. */
  private static final int MIN_ROW_BYTES = 64;

  /**
   * Gives way to whoever uses the table, and never waits for them, which could deadlock. The
   * writers' lock comes first, as its holder may be about to insert.
   */
  private static final String DROP_IF_IDLE =
      """
      declare name text; begin if pg_try_advisory_xact_lock(%s) then
        lock table %s in access exclusive mode nowait;
        for name in select index from (%s) as own loop execute 'drop index ' || name; end loop;
      end if; exception when lock_not_available or insufficient_privilege then null; end""";

  private BulkInserts() {}

  static void run(Session session, TableName table, long rows, Runnable insert) {
    if (rows < MIN_ROWS) {
      insert.run();
      return;
    }
    String oid = PostgresCatalog.oid(table);
    String indexes =
        ("select cast(cast(indexrelid as regclass) as text) as index, pg_get_indexdef(indexrelid)"
                + " from pg_index join pg_class on oid = indexrelid where indrelid = %s"
                + " and starts_with(relname, 'hubline_index_') and reltablespace = 0")
            .formatted(oid);
    Rows own =
        session.query(
            "%s and pg_relation_size(%s) < %s"
                .formatted(indexes, oid, rows / GROWTH * MIN_ROW_BYTES));
    if (own.size() == 0) {
      insert.run();
      return;
    }
    session.inTransaction(
        () -> {
          String drop =
              DROP_IF_IDLE.formatted(AdvisoryLocks.key(table), SYNTAX.name(table), indexes);
          session.execute("do " + SYNTAX.literal(drop));
          boolean dropped = session.query(indexes).size() == 0;
          insert.run();
          for (int index = 0; dropped && index < own.size(); index++) {
            build(session, String.valueOf(own.text(index, 1)));
          }
        });
  }

  /**
   * The rows of a hash index are sorted first only if it outgrows the memory for the build.
   * Otherwise they go to its pages at random, which is slower.
   */
  private static void build(Session session, String index) {
    if (!index.contains(" USING hash ")) {
      session.execute(index);
      return;
    }
    String found = String.valueOf(session.query("show maintenance_work_mem").text(0, 0));
    session.execute(
        "set local maintenance_work_mem to '8MB'; %s; set local maintenance_work_mem to %s"
            .formatted(index, SYNTAX.literal(found)));
  }
}
