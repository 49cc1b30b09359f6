package io.hubline.postgres;

import io.hubline.RefusedException;
import io.hubline.spi.ChangeStreams;
import io.hubline.spi.Changes;
import io.hubline.spi.Rows;
import io.hubline.spi.Session;
import io.hubline.spi.StreamName;
import io.hubline.spi.Syntax;
import io.hubline.spi.TableName;
import io.hubline.spi.Verbatim;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;
import org.jspecify.annotations.Nullable;

/**
 * Finds new rows by the transactions that inserted them. Transactions commit out of order, so an
 * offset says which of them had committed, and not just the highest.
 */
final class TransactionStreams implements ChangeStreams {
  private static final Syntax SYNTAX = PostgresSyntax.INSTANCE;
  private static final String XID = PostgresDialect.XID;

  /** {@code table's id/snapshot/rows/the vault's last deleting transaction}. */
  private static final Pattern VAULT_OFFSET =
      Pattern.compile("(\\d+)/((\\d+):(\\d+):[\\d,]*)/(\\d+)/(\\d*)");

  /** Counts the whole table only after a delete, which the trigger function's comment shows. */
  private static final String VAULT_STATE =
      """
      select oid, cast(pg_current_snapshot() as text), cast(reltuples as bigint), added, deleter,
        case when %s then added + %s else (select count(*) from %s) end
      from pg_class, (select count(*) as added from %3$s where %s) as new_rows, lateral (
        select coalesce(max(substring(obj_description(tgfoid, 'pg_proc') from '^[0-9]+$')), '') as deleter
        from pg_trigger where tgrelid = pg_class.oid and tgname = 'hubline_delete') as deletes
      where oid = %s""";

  /** {@code database's id/table's id/oldest open transaction/later ones that were read/rows}. */
  private static final Pattern LANDING_OFFSET =
      Pattern.compile("(\\d+)/(\\d+)/(\\d+)/(\\{[\\d,\\[)]*})/(\\d+)");

  private static final long MIN_ROWS_TO_ANALYZE = 1000;
  private static final int GROWTH_TO_ANALYZE = 5;

  /** A null total is not known. */
  private record Range(
      TableName table,
      String condition,
      State state,
      String reason,
      String offset,
      @Nullable Long total)
      implements Changes {
    Range(TableName table, String condition, State state, String reason, String offset) {
      this(table, condition, state, reason, offset, null);
    }

    @Override
    public Select<?> count() {
      return total == null
          ? Changes.super.count()
          : DSL.select(DSL.inline(total).cast(SQLDataType.BIGINT));
    }

    @Override
    public Table<?> rows() {
      return Verbatim.table("(select * from " + SYNTAX.name(table) + " where " + condition + ")");
    }

    @Override
    public Table<?> all() {
      return DSL.table(DSL.name(table.parts()));
    }
  }

  @Override
  public Changes open(Session session, StreamName stream, @Nullable String offset) {
    return stream.landing()
        ? landing(session, stream, offset)
        : vault(session, stream.table(), offset);
  }

  /** Returns the condition that a row of a vault's table was committed in a snapshot. */
  static String visibleIn(String snapshot) {
    return "pg_visible_in_snapshot(%s, %s)".formatted(XID, SYNTAX.literal(snapshot));
  }

  /** Reads a vault's table by the index on its transaction column. */
  private static Changes vault(Session session, TableName table, @Nullable String offset) {
    Matcher last = VAULT_OFFSET.matcher(String.valueOf(offset));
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
            VAULT_STATE.formatted(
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

  /**
   * Reads a user's table by each row's {@code xmin}. That may be a subtransaction, which no
   * snapshot lists, so the offset lists the recent ids that were read. An update or a delete lowers
   * the count of the rows that were read, and a rewrite or a restore changes it.
   */
  private static Changes landing(Session session, StreamName stream, @Nullable String offset) {
    TableName table = stream.table();
    Rows entry =
        session.query(
            ("select d.oid, c.oid, cast(cast(pg_snapshot_xmax(pg_current_snapshot()) as text) as bigint)"
                    + " from pg_database d, pg_class c where datname = current_database()"
                    + " and relkind in ('r', 'p') and c.oid = %s")
                .formatted(PostgresCatalog.oid(table)));
    if (entry.size() == 0) {
      throw new RefusedException(
          "Cannot read " + table + " through a change stream: it is not a table");
    }
    Matcher last = LANDING_OFFSET.matcher(String.valueOf(offset));
    boolean resumes = last.matches();
    String id = fullId(entry.number(0, 2));
    String wasRead = resumes ? committed(id, last.group(3), last.group(4)) : "false";
    Rows now =
        session.query(
            ("select count(*), count(*) filter (where %1$s), %2$s,"
                    + " cast(coalesce(range_agg(distinct int8range(%3$s, %3$s + 1))"
                    + " filter (where %3$s >= %2$s and %3$s < %4$s), '{}') as text) from %5$s")
                .formatted(wasRead, bound("xmin"), id, bound("xmax"), SYNTAX.name(table)));
    String floor = String.valueOf(now.text(0, 2));
    String recent = String.valueOf(now.text(0, 3));
    String next =
        String.join("/", entry.text(0, 0), entry.text(0, 1), floor, recent, now.text(0, 0));
    String isRead = committed(id, floor, recent);
    if (offset != null && (!resumes || !last.group(1).equals(entry.text(0, 0)))) {
      return new Range(table, isRead, Changes.State.INVALID, "the database was restored", next);
    } else if (resumes && !last.group(2).equals(entry.text(0, 1))) {
      return new Range(table, isRead, Changes.State.REPLACED, "", next);
    }
    long lost = resumes ? Long.parseLong(last.group(5)) - now.number(0, 1) : 0;
    if (lost < 0 || (lost > 0 && !stream.appendOnly())) {
      return new Range(table, isRead, Changes.State.INVALID, "rows were updated or deleted", next);
    } else if (lost > 0 && isRewritten(session, table, wasRead)) {
      return new Range(table, isRead, Changes.State.INVALID, "the table was rewritten", next);
    }
    return now.number(0, 0) > now.number(0, 1)
        ? new Range(table, isRead + " and not " + wasRead, Changes.State.ROWS, "", next)
        : new Range(table, "false", Changes.State.EMPTY, "", offset == null ? next : offset);
  }

  /** A rewrite gives old rows the id of the transaction that changed a column. A purge does not. */
  private static boolean isRewritten(Session session, TableName table, String wasRead) {
    String rewritten =
        ("select 1 from %s where not %s and cast(xmin as text) in (select cast(a.xmin as text)"
                + " from pg_attribute a where a.attrelid = %s and a.attnum > 0) limit 1")
            .formatted(SYNTAX.name(table), wasRead, PostgresCatalog.oid(table));
    return session.query(rewritten).size() > 0;
  }

  /** Returns an expression for one end of the statement's snapshot. */
  private static String bound(String end) {
    return "(select cast(cast(pg_snapshot_" + end + "(pg_current_snapshot()) as text) as bigint))";
  }

  /** Returns an expression that widens the 32 bits of {@code xmin} to the id near a recent one. */
  private static String fullId(long recent) {
    return "(%1$s - ((%1$s - cast(cast(xmin as text) as bigint)) & 4294967295))"
        .formatted(recent + (1L << 24));
  }

  private static String committed(String id, String floor, String recent) {
    return "(%1$s < %2$s or %1$s <@ cast('%3$s' as int8multirange))".formatted(id, floor, recent);
  }
}
