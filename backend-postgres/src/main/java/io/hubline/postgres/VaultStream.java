package io.hubline.postgres;

import io.hubline.spi.Changes;
import io.hubline.spi.Rows;
import io.hubline.spi.Session;
import io.hubline.spi.Syntax;
import io.hubline.spi.TableName;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a vault's table by the index on its transaction column. */
final class VaultStream {
  private static final Syntax SYNTAX = PostgresSyntax.INSTANCE;
  private static final String XID = PostgresDialect.XID;

  /** {@code table's id/snapshot/rows/the vault's last deleting transaction}. */
  private static final Pattern OFFSET =
      Pattern.compile("(\\d+)/((\\d+):(\\d+):[\\d,]*)/(\\d+)/(\\d*)");

  /** Counts the whole table only after a delete, which the trigger function's comment shows. */
  private static final String STATE =
      """
      select oid, cast(pg_current_snapshot() as text), cast(reltuples as bigint), added, deleter,
        case when %s then added + %s else (select count(*) from %s) end
      from pg_class, (select count(*) as added from %3$s where %s) as new_rows, lateral (
        select coalesce(max(substring(obj_description(tgfoid, 'pg_proc') from '^[0-9]+$')), '') as deleter
        from pg_trigger where tgrelid = pg_class.oid and tgname = 'hubline_delete') as deletes
      where oid = %s""";

  private static final long MIN_ROWS_TO_ANALYZE = 1000;
  private static final int GROWTH_TO_ANALYZE = 5;

  private VaultStream() {}

  /** Returns the condition that a row of a vault's table was committed in a snapshot. */
  static String visibleIn(String snapshot) {
    return "pg_visible_in_snapshot(%s, %s)".formatted(XID, SYNTAX.literal(snapshot));
  }

  static Changes open(Session session, TableName table, @Nullable String offset) {
    Matcher last = OFFSET.matcher(String.valueOf(offset));
    boolean resumes = last.matches();
    String added =
        resumes
            ? "%1$s >= %2$s and %1$s < %3$s and not %4$s"
                .formatted(
                    XID,
                    unknownToPlanner("cast('" + last.group(3) + "' as xid8)"),
                    unknownToPlanner("pg_snapshot_xmax(pg_current_snapshot())"),
                    visibleIn(last.group(2)))
            : "true";
    Rows now =
        session.query(
            STATE.formatted(
                resumes
                    ? "oid = %s and deleter = '%s'".formatted(last.group(1), last.group(6))
                    : "true",
                resumes ? last.group(5) : "0",
                SYNTAX.name(table),
                added,
                PostgresCatalog.oid(table)));
    String snapshot = String.valueOf(now.text(0, 1));
    long total = now.number(0, 5);
    String next = String.join("/", now.text(0, 0), snapshot, now.text(0, 5), now.text(0, 4));
    long rows = now.number(0, 3);
    if (rows >= MIN_ROWS_TO_ANALYZE && rows * GROWTH_TO_ANALYZE > now.number(0, 2)) {
      // The checks come before autovacuum does, and plan badly on a table that has outgrown its
      // statistics.
      session.execute(PostgresWorkspace.analyze(table));
    }
    if (offset != null
        && (!resumes
            || !last.group(1).equals(now.text(0, 0))
            || Long.parseLong(last.group(4)) > Long.parseLong(snapshot.split(":", -1)[1]))) {
      return new Range(table, "true", Changes.State.REPLACED, "", next);
    }
    String condition = resumes ? added + " and " + visibleIn(snapshot) : "true";
    return new Range(
        table, condition, rows > 0 ? Changes.State.ROWS : Changes.State.EMPTY, "", next, total);
  }

  /**
   * The planner expects no rows past its statistics, and then joins them by nested scans. It does
   * not evaluate a comparison of rows, which unlike a subquery allows a parallel plan.
   */
  private static String unknownToPlanner(String bound) {
    return "case when (0, 0) < (0, 1) then " + bound + " end";
  }
}
