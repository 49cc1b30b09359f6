package io.hubline.postgres;

import io.hubline.RefusedException;
import io.hubline.spi.Changes;
import io.hubline.spi.Rows;
import io.hubline.spi.Session;
import io.hubline.spi.StreamName;
import io.hubline.spi.Syntax;
import io.hubline.spi.TableName;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a user's table by each row's {@code xmin}. That may be a subtransaction, which no snapshot
 * lists, so the offset lists the recent ids that were read. An update or a delete lowers the count
 * of the rows that were read, and a rewrite or a restore changes it.
 */
final class LandingStream {
  private static final Syntax SYNTAX = PostgresSyntax.INSTANCE;

  /** {@code database's id/table's id/oldest open transaction/later ones that were read/rows}. */
  private static final Pattern OFFSET =
      Pattern.compile("(\\d+)/(\\d+)/(\\d+)/(\\{[\\d,\\[)]*})/(\\d+)");

  private LandingStream() {}

  static Changes open(Session session, StreamName stream, @Nullable String offset) {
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
    Matcher last = OFFSET.matcher(String.valueOf(offset));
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
