package io.hubline.postgres;

import io.hubline.RefusedException;
import io.hubline.spi.Rows;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Session;
import io.hubline.spi.Syntax;
import io.hubline.spi.TableName;
import java.time.Duration;

/**
 * Notices that a vault was restored from a dump, and shifts its {@link Stamps} past those of the
 * old server. No row changes, so each environment goes on reading the rows that it froze.
 *
 * <p>A vault that has been examined has a function, its mark, which holds the server's id and the
 * id of the transaction that made it. A restore copies the text and changes both ids.
 */
final class Restores {
  private static final Syntax SYNTAX = PostgresSyntax.INSTANCE;
  private static final String SERVER = "(select system_identifier from pg_control_system())";

  /** The text of a mark, given an expression for its transaction. */
  private static final String MARK = "format('select %%L', concat(" + SERVER + ", '/', %s))";

  /** A vault with no valid mark: its owner, and whether this session can give it one. */
  private static final String UNMARKED =
      """
      select cast(cast(proowner as regrole) as text), pg_has_role(proowner, 'usage')
        and has_schema_privilege(proowner, pronamespace, 'create')
        and current_setting('transaction_read_only') = 'off'
      from pg_proc where oid = to_regprocedure(%s)
        and not exists (select from pg_proc where oid = to_regprocedure(%s) and prosrc = %s)""";

  private static final String TABLES =
      "select relname from pg_trigger join pg_class c on c.oid = tgrelid"
          + " where tgname = 'hubline_stamp' and relnamespace = to_regnamespace(%s) order by 1";

  /** The highest stamp that lies ahead, of a row or of a snapshot in an environment's view. */
  private static final String AHEAD =
      """
      select greatest(%1$s, (select max(cast(found[1] as bigint))
          from pg_rewrite r, regexp_matches(pg_get_viewdef(ev_class), %2$s, 'g') as found
          where cast(found[1] as bigint) > %3$s and r.oid in (select objid from pg_depend
            where classid = cast('pg_rewrite' as regclass) and refclassid = cast('pg_class' as regclass)
              and refobjid = %4$s))),
        (select pg_has_role(relowner, 'usage') from pg_class where oid = %4$s)
      from %5$s""";

  private static final String SNAPSHOT_END = "'[0-9]+:([0-9]+):[0-9,]*'::pg_snapshot";

  private final Session session;
  private final SchemaName schema;
  private final Duration timeout;

  Restores(Session session, SchemaName schema, Duration timeout) {
    this.session = session;
    this.schema = schema;
    this.timeout = timeout;
  }

  /** Returns the name of a vault's mark. */
  static String mark(SchemaName schema) {
    return SYNTAX.name(schema.table("hubline_server")) + "()";
  }

  /** Returns an expression for a text that changes whenever a vault is restored. */
  static String lifetime(SchemaName schema) {
    return "concat(%s, (select concat(prosrc, xmin) from pg_proc where oid = to_regprocedure(%s)))"
        .formatted(SERVER, SYNTAX.literal(mark(schema)));
  }

  /** Makes the vault fit to be written. It is one query unless the vault is new to this server. */
  void settle() {
    if (unmarked().size() == 0) {
      return;
    }
    Rows tables = session.query(TABLES.formatted(SYNTAX.literal(SYNTAX.quote(schema.name()))));
    for (int row = 0; row < tables.size(); row++) {
      TableName table = schema.table(String.valueOf(tables.text(row, 0)));
      exclusively(() -> shiftIfBehind(table));
    }
    exclusively(this::markIfAllowed);
  }

  private Rows unmarked() {
    return session.query(
        UNMARKED.formatted(
            SYNTAX.literal(Stamps.function(schema)),
            SYNTAX.literal(mark(schema)),
            MARK.formatted("xmin")));
  }

  private void exclusively(Runnable work) {
    AdvisoryLocks.inTransaction(session, schema.table("hubline_server"), timeout, work);
  }

  private void shiftIfBehind(TableName table) {
    Rows ahead =
        session.query(
            AHEAD.formatted(
                Stamps.highestIfForeign(table),
                SYNTAX.literal(SNAPSHOT_END),
                Stamps.number("pg_snapshot_xmax(clock.snapshot)"),
                PostgresCatalog.oid(table),
                Stamps.clock(table)));
    if (ahead.text(0, 0) == null) {
      return;
    } else if (!Boolean.parseBoolean(ahead.text(0, 1))) {
      throw new RefusedException(
          ("Cannot write to %s: it was restored from another server, and only its owner can fit it"
                  + " to this one. Run hubline deploy once as the owner")
              .formatted(table));
    }
    // Whole epochs, as a snapshot's text must not hold an id whose low 32 bits are zero.
    long shift = ((ahead.number(0, 0) >> Integer.SIZE) + 1) << Integer.SIZE;
    session.execute("create or replace " + Stamps.functionDefinition(schema));
    session.execute(
        "alter table %s alter column %s set default %s"
            .formatted(SYNTAX.name(table), Stamps.COLUMN, Stamps.current(shift)));
    session.execute(Stamps.insertTrigger(table, shift));
  }

  private void markIfAllowed() {
    Rows vault = unmarked();
    if (vault.size() > 0 && Boolean.parseBoolean(vault.text(0, 1))) {
      String select = "select " + MARK.formatted("cast(pg_current_xact_id() as xid)");
      String text = String.valueOf(session.query(select).text(0, 0));
      session.execute(
          ("create or replace function %1$s returns text language sql as %2$s;"
                  + " alter function %1$s owner to %3$s")
              .formatted(mark(schema), SYNTAX.literal(text), vault.text(0, 0)));
    }
  }
}
