package io.hubline.internal.vault.journal;

import io.hubline.CheckStatus;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.sql.Edits;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Vault;
import io.hubline.spi.Session;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.WindowSpecification;
import org.jooq.impl.DSL;

/**
 * Deletes the journal's old rows that nothing reads any more. Rejects, decisions, deployed models,
 * retractions and erasures are never deleted.
 */
public final class JournalPruning {
  private static final Field<Object> SOURCE = Sql.column("source");
  private static final Field<Object> STATUS = Sql.column("status");
  private static final Field<Object> RUN = Sql.column("run");
  private static final Field<Object> LOAD_TS = Sql.column(Metadata.LOAD_TS);

  private final Session session;
  private final Vault vault;
  private final Sql sql;
  private final Field<Object> before;
  private final Map<String, Long> deleted = new LinkedHashMap<>();

  /** Takes the time before which a row is old. */
  public JournalPruning(Session session, Vault vault, LocalDateTime before) {
    this.session = session;
    this.vault = vault;
    this.sql = vault.sql();
    this.before = sql.literal(before);
  }

  /** Returns how many rows each table lost. */
  public Map<String, Long> run() {
    delete(JournalTable.BATCH_LOG, new BatchLog(vault).superseded(before));
    delete(JournalTable.LOADS, earlierAttempts());
    delete(JournalTable.CHECKS, checkRuns(), passed(Sql.column("t", STATUS.getName())));
    delete(JournalTable.REFUSALS, earlierRefusals());
    delete(JournalTable.REFRESHES, RefreshLog.superseded(vault));
    return deleted;
  }

  /** Each source keeps its last refusal, by the clock and by the batch before it. */
  private Select<?> earlierRefusals() {
    Field<Object> time = Sql.column("refused_ts");
    Field<Object> after =
        Sql.coalesce(Sql.column("after_load_ts"), sql.literal(Metadata.GHOST_TIME));
    Field<?> newness =
        DSL.rowNumber().over(DSL.partitionBy(SOURCE).orderBy(after.desc(), time.desc()));
    return DSL.select(SOURCE, time)
        .from(
            DSL.select(SOURCE, time, newness.as("_newness"))
                .from(vault.read(JournalTable.REFUSALS.table()))
                .asTable("j"))
        .where(time.lt(before))
        .groupBy(SOURCE, time)
        .having(DSL.min(Sql.column("_newness")).gt(Sql.number(1)));
  }

  /** Each table keeps the counts of its last load by each source. */
  private Select<?> earlierAttempts() {
    List<String> group = List.of("source", "table_name");
    return DSL.selectDistinct(Sql.all(Sql.columns(group), List.of(LOAD_TS)))
        .from(JournalTable.LOADS.ranked(vault, group, Metadata.LOAD_TS, DSL.noCondition()))
        .where(LOAD_TS.lt(before).and(DSL.not(JournalTable.newest())));
  }

  /**
   * Returns the table and number of each old run, apart from each table's last run for each source,
   * which has its offsets, and its last full check that passed, which clears its failures.
   */
  private Select<?> checkRuns() {
    Field<Object> table = Sql.column("table_name");
    Field<Object> clean = Sql.column("_clean");
    Field<Object> moved = Sql.column("_moved");
    Table<?> runs =
        Sql.select(
                table,
                SOURCE,
                RUN,
                DSL.max(LOAD_TS).as(LOAD_TS),
                DSL.min(Sql.flag(passed(STATUS))).as(clean),
                DSL.count(Sql.column("stream_offset")).as(moved))
            .from(vault.read(JournalTable.CHECKS.table()))
            .groupBy(table, SOURCE, RUN)
            .asTable("r");
    WindowSpecification series = DSL.partitionBy(table, SOURCE);
    Condition needed =
        RUN.eq(DSL.max(RUN).over(series))
            .or(RUN.eq(DSL.max(Sql.when(Sql.isSet(clean), RUN)).over(series)));
    Table<?> judged =
        Sql.select(table, RUN, Sql.flag(needed.or(LOAD_TS.ge(before))).as("_stays"))
            .from(runs)
            .asTable("j");
    return DSL.select(table, RUN)
        .from(judged)
        .groupBy(table, RUN)
        .having(DSL.max(Sql.column("_stays")).eq(Sql.number(0)));
  }

  /** A failure stays for good, as loading its batch's id again must report it. */
  private Condition passed(Field<Object> status) {
    return status.notIn(
        sql.literal(CheckStatus.FAILED.toString()), sql.literal(CheckStatus.PENDING.toString()));
  }

  /** Deletes the rows that agree with one of a query's in all of its columns. */
  private void delete(JournalTable table, Select<?> old, Condition... also) {
    List<Condition> equal = new ArrayList<>(List.of(also));
    old.getSelect().stream()
        .map(Field::getName)
        .forEach(name -> equal.add(Sql.column("t", name).eq(Sql.column("s", name))));
    Select<?> count =
        DSL.select(DSL.count())
            .from(vault.read(table.table()).as("t").join(old.asTable("s")).on(DSL.and(equal)));
    long rows = session.query(sql.render(count)).number(0, 0);
    if (rows > 0) {
      session.execute(
          new Edits(sql, vault.layout().write(table.table())).deleteMatching(old, DSL.and(equal)));
    }
    deleted.put(table.table(), rows);
  }
}
