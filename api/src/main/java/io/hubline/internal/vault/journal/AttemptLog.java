package io.hubline.internal.vault.journal;

import io.hubline.Batch;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.sql.Measures;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Vault;
import io.hubline.spi.Session;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;

/** Reads the batch log by attempt: each load time under which a batch may have written rows. */
public final class AttemptLog {
  private static final Field<Object> SOURCE = Sql.column("source");
  private static final Field<Object> BATCH_ID = Sql.column(Metadata.BATCH_ID);
  private static final Field<Object> LOAD_TS = Sql.column(Metadata.LOAD_TS);
  private static final Field<Object> EVENT = Sql.column("event");
  private static final Field<Object> RECORDED = Sql.column("recorded_ts");
  private static final Field<Object> ENDED = Sql.column("_ended");

  /**
   * An attempt that has not been retracted.
   *
   * @param began a time before its first write
   * @param appliedAt the applied time of rows that have none of their own
   * @param whole whether every loader has run
   * @param retracting whether a retraction of its batch has begun
   */
  public record Written(
      Attempt attempt,
      LocalDateTime began,
      LocalDateTime appliedAt,
      boolean whole,
      boolean retracting) {}

  private final Vault vault;
  private final Sql sql;

  public AttemptLog(Vault vault) {
    this.vault = vault;
    this.sql = vault.sql();
  }

  /** Returns the attempts of some of a source's batches, oldest first. */
  public List<Written> of(Session session, String source, Collection<String> batchIds) {
    return read(
        session,
        SOURCE
            .eq(sql.literal(source))
            .and(BATCH_ID.in(batchIds.stream().map(sql::literal).toList())));
  }

  /** Returns a source's attempts from a load time on, oldest first. */
  public List<Written> from(Session session, String source, LocalDateTime loadTs) {
    return read(session, SOURCE.eq(sql.literal(source)).and(LOAD_TS.ge(sql.literal(loadTs))));
  }

  /** Returns the attempts of other sources that may have written at a time or later. */
  public List<Written> besides(Session session, String source, LocalDateTime time) {
    return read(
        session,
        SOURCE.ne(sql.literal(source)).and(ENDED.isNull().or(ENDED.ge(sql.literal(time)))));
  }

  /** Returns a source's attempts that were still at work at a time, or began later. */
  public List<Written> endedSince(Session session, String source, LocalDateTime time) {
    return read(
        session,
        SOURCE.eq(sql.literal(source)).and(ENDED.isNull().or(ENDED.ge(sql.literal(time)))));
  }

  /** Returns the attempts whose retraction has begun and not ended. */
  public List<Written> retracting(Session session) {
    return read(session, Sql.column("_retracting").gt(Sql.column("_first")));
  }

  /** Returns a source's attempts that stopped half-way after its last whole one before a time. */
  public List<Written> interruptedBefore(Session session, String source, LocalDateTime loadTs) {
    Condition earlier = SOURCE.eq(sql.literal(source)).and(LOAD_TS.lt(sql.literal(loadTs)));
    Select<?> lastWhole =
        DSL.select(DSL.max(LOAD_TS).as(LOAD_TS))
            .from(vault.read(JournalTable.BATCH_LOG.table()))
            .where(earlier.and(has(Batch.Status.PASSED, Batch.Status.FAILED)));
    LocalDateTime after =
        Entry.read(session, vault, lastWhole).findFirst().orElseThrow().time(Metadata.LOAD_TS);
    return read(session, earlier.and(LOAD_TS.gt(sql.literal(after))));
  }

  /** Returns whether no other attempt of any source has begun to write. */
  public boolean isFirst(Session session, Attempt attempt) {
    Measures measures = new Measures(sql);
    LongSupplier others =
        measures.count(
            vault.read(JournalTable.BATCH_LOG.table()),
            wrote().and(DSL.not(LoadLog.isOf(sql, attempt))));
    measures.take(session);
    return others.getAsLong() == 0;
  }

  /** Returns the tables that each source's finished batches have fed from a load time on. */
  public Map<String, Set<String>> tablesFed(Session session, LocalDateTime loadTs) {
    Select<?> query =
        DSL.selectDistinct(SOURCE, Sql.column("table_name"))
            .from(vault.read(JournalTable.LOADS.table()))
            .where(LOAD_TS.ge(sql.literal(loadTs)));
    return Entry.read(session, vault, query)
        .collect(
            Collectors.groupingBy(
                entry -> entry.text("source"),
                Collectors.mapping(entry -> entry.text("table_name"), Collectors.toSet())));
  }

  /** A retraction frees an id, so it concerns the attempts of that id which came before it. */
  private List<Written> read(Session session, Condition wanted) {
    Condition whole = has(Batch.Status.PASSED, Batch.Status.FAILED);
    Table<?> events =
        DSL.select(Sql.columns(JournalTable.BATCH_LOG.shape().columnNames()))
            .select(
                last(Batch.Status.RETRACTING).as("_begun"),
                last(Batch.Status.RETRACTED).as("_retracted"))
            .from(vault.read(JournalTable.BATCH_LOG.table()))
            .asTable("j");
    Table<?> attempts =
        Sql.select(
                SOURCE,
                BATCH_ID,
                LOAD_TS,
                DSL.min(EVENT).as("_first"),
                DSL.min(RECORDED).as("_began"),
                DSL.max(Sql.when(whole.or(has(Batch.Status.INTERRUPTED)), RECORDED)).as(ENDED),
                DSL.max(Sql.column(Metadata.APPLIED_TS)).as("_applied"),
                DSL.max(Sql.flag(whole)).as("_whole"),
                DSL.max(Sql.column("_begun")).as("_retracting"))
            .from(events)
            .where(wrote().and(EVENT.gt(Sql.column("_retracted"))))
            .groupBy(SOURCE, BATCH_ID, LOAD_TS)
            .asTable("a");
    return Entry.read(session, vault, DSL.select(DSL.asterisk()).from(attempts).where(wanted))
        .map(AttemptLog::written)
        .sorted(Comparator.comparing(written -> written.attempt().loadTs()))
        .toList();
  }

  private static Written written(Entry entry) {
    LocalDateTime loadTs = entry.time(Metadata.LOAD_TS);
    return new Written(
        new Attempt(entry.text("source"), entry.text(Metadata.BATCH_ID), loadTs),
        Collections.min(List.of(loadTs, entry.time("_began"))),
        Objects.requireNonNullElse(entry.timeOrNull("_applied"), loadTs),
        entry.number("_whole") == 1,
        entry.number("_retracting") > entry.number("_first"));
  }

  private Field<?> last(Batch.Status status) {
    return DSL.max(Sql.when(has(status), EVENT, Sql.number(0)))
        .over(DSL.partitionBy(SOURCE, BATCH_ID));
  }

  private Condition wrote() {
    return has(
        Batch.Status.STARTED, Batch.Status.INTERRUPTED, Batch.Status.PASSED, Batch.Status.FAILED);
  }

  private Condition has(Batch.Status... statuses) {
    return Sql.column("status")
        .in(Stream.of(statuses).map(status -> sql.literal(status.toString())).toList());
  }
}
