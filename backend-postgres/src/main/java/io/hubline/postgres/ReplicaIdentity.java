package io.hubline.postgres;

import io.hubline.spi.Syntax;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lets Hubline's tables be updated and deleted from while they are published, as by {@code FOR ALL
 * TABLES}. PostgreSQL refuses that for a table with no replica identity, and they have no primary
 * key to serve as one. The patterns match statements only as Hubline spells them.
 */
final class ReplicaIdentity {
  private static final Syntax SYNTAX = PostgresSyntax.INSTANCE;
  private static final String NAME = "((?:\"(?:[^\"]|\"\")++\"\\.?){2,3})";
  private static final Pattern CREATE = Pattern.compile("create table (?:if not exists )?" + NAME);
  private static final Pattern CHANGE =
      Pattern.compile("(?:update|delete from|merge into) " + NAME);

  private static final String GIVE =
      """
      begin if %s and exists (select from pg_class c
        where oid = to_regclass(%s) and relkind = 'r' and relpersistence = 'p' and relreplident = 'd'
          and pg_has_role(relowner, 'usage')
          and not exists (select from pg_index where indrelid = c.oid and indisprimary and indimmediate))
      then alter table %s replica identity full; end if; end""";

  private ReplicaIdentity() {}

  /** Returns a statement, followed by one that gives the table which it creates an identity. */
  static String afterCreate(String sql) {
    Matcher create = CREATE.matcher(sql);
    // On a line of its own, in case the statement ends in a comment.
    return create.lookingAt() ? sql + "\n; " + give(create.group(1), "true") : sql;
  }

  /**
   * Returns a write, preceded by a statement that gives its table an identity if it lacks one. That
   * waits for the table's readers, so it is done only in a database that publishes something.
   */
  static String beforeWrite(String sql) {
    Matcher change = CHANGE.matcher(sql);
    return change.lookingAt()
        ? give(change.group(1), "exists (select from pg_publication)") + "; " + sql
        : sql;
  }

  private static String give(String table, String condition) {
    return "do " + SYNTAX.literal(GIVE.formatted(condition, SYNTAX.literal(table), table));
  }
}
