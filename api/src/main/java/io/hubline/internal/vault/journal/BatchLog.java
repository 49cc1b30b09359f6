package io.hubline.internal.vault.journal;

import io.hubline.Batch;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Vault;
import io.hubline.spi.Session;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Reads and writes the events of batches. */
public final class BatchLog {
  private static final JournalTable LOG = JournalTable.BATCH_LOG;
  private static final Field<Object> BATCH_ID = Sql.column(Metadata.BATCH_ID);
  private static final Field<Object> EVENT = Sql.column("event");
  private static final Field<Object> SOURCE = Sql.column("source");
  private static final Field<Object> STATUS = Sql.column("status");

  private final Vault vault;
  private final Sql sql;

  public BatchLog(Vault vault) {
    this.vault = vault;
    this.sql = vault.sql();
  }

  /** Returns the name of the lock that a source's running batch holds. */
  public static String lockOf(String source) {
    return "source_" + source;
  }

  /** Returns the query of the view that shows each batch once. */
  public Select<?> batchesView() {
    return eachOnce(vault.sibling(vault.layout().read(LOG.table())));
  }

  /** Returns what that view shows, also where the catalog stores no views. */
  public Table<?> batchRows() {
    return eachOnce(vault.read(LOG.table())).asTable(JournalTable.BATCHES);
  }

  private Select<?> eachOnce(Table<?> events) {
    List<Field<?>> shown =
        Sql.columns(
            List.of(
                "source",
                "batch_id",
                "load_ts",
                "status",
                "origin",
                "row_count",
                "rejected",
                "stage",
                "recorded_ts"));
    Field<?> newness =
        DSL.rowNumber().over(DSL.partitionBy(SOURCE, BATCH_ID).orderBy(EVENT.desc()));
    return DSL.select(shown)
        .from(
            DSL.select(shown)
                .select(newness.as("_newness"))
                .from(events)
                .where(isBatch())
                .asTable("j"))
        .where(JournalTable.newest());
  }

  /** Returns the latest state of every batch, oldest first. */
  public List<BatchEvent> batches(Session session) {
    return latest(session, DSL.noCondition());
  }

  /** Returns the batches that began to write and are not known to have ended. */
  public List<BatchEvent> started(Session session) {
    return latest(session, has(Batch.Status.STARTED));
  }

  /** Returns the batches whose retraction has begun and not ended. */
  public List<BatchEvent> retracting(Session session) {
    return latest(session, has(Batch.Status.RETRACTING));
  }

  /** Returns every retracted batch, also one whose id has been used again. */
  public List<BatchEvent> retracted(Session session) {
    Table<?> ranked =
        LOG.ranked(
            vault, List.of("source", Metadata.LOAD_TS), "event", has(Batch.Status.RETRACTED));
    return read(session, ranked, JournalTable.newest()).toList();
  }

  private List<BatchEvent> latest(Session session, Condition wanted) {
    Table<?> ranked = LOG.ranked(vault, List.of("source", Metadata.BATCH_ID), "event", isBatch());
    return read(session, ranked, JournalTable.newest().and(wanted))
        .sorted(Comparator.comparing(BatchEvent::loadTs).thenComparing(BatchEvent::source))
        .toList();
  }

  /**
   * Returns the events that a source's next batch must know of, in order: all since a batch last
   * finished, the last that moved the offset, the last of a landing batch, and those of one id.
   */
  public List<BatchEvent> relevant(Session session, String source, @Nullable String batchId) {
    Condition ofSource = SOURCE.eq(sql.literal(source));
    Field<Object> finish = Sql.column("_finish");
    Field<Object> offset = Sql.column("_offset");
    Field<Object> landed = Sql.column("_landed");
    Table<?> last =
        DSL.select(
                DSL.max(Sql.when(has(Batch.Status.PASSED).or(has(Batch.Status.FAILED)), EVENT))
                    .as(finish),
                DSL.max(Sql.when(Sql.column("stream_offset").isNotNull(), EVENT)).as(offset),
                DSL.max(Sql.when(Sql.column("stage").isNotNull(), EVENT)).as(landed))
            .from(vault.read(LOG.table()))
            .where(ofSource)
            .asTable("l");
    Condition wanted =
        DSL.or(
            EVENT.ge(Sql.coalesce(finish, Sql.number(0))),
            EVENT.eq(offset),
            EVENT.eq(landed),
            batchId == null ? DSL.noCondition() : BATCH_ID.eq(sql.literal(batchId)));
    return read(session, vault.read(LOG.table()).as("j").crossJoin(last), ofSource.and(wanted))
        .sorted(Comparator.comparingLong(BatchEvent::event))
        .toList();
  }

  /** Returns the greatest load time of any batch. */
  public LocalDateTime lastLoadTime(Session session) {
    Select<?> query =
        DSL.select(DSL.max(Sql.column(Metadata.LOAD_TS)).as("last_load"))
            .from(vault.read(LOG.table()));
    return Entry.read(session, vault, query).findFirst().orElseThrow().time("last_load");
  }

  /** Returns whether a batch of the source has ever begun to write. */
  public boolean hasWritten(Session session, String source) {
    Select<?> query =
        DSL.select(DSL.count())
            .from(vault.read(LOG.table()))
            .where(SOURCE.eq(sql.literal(source)).and(has(Batch.Status.STARTED)));
    return session.query(sql.render(query)).number(0, 0) > 0;
  }

  /** Returns the statement that records an event. */
  public String insert(BatchEvent event, LocalDateTime now) {
    return LOG.insert(
        vault,
        List.of(
            JournalTable.row(
                event.source(),
                event.event(),
                event.batchId(),
                event.loadTs(),
                event.status().toString(),
                event.origin(),
                event.rows(),
                event.rejected(),
                event.appliedAt(),
                event.fingerprint(),
                event.stage(),
                event.offset(),
                now)));
  }

  private Stream<BatchEvent> read(Session session, Table<?> events, Condition wanted) {
    return Entry.read(
            session,
            vault,
            DSL.select(Sql.columns(LOG.shape().columnNames())).from(events).where(wanted))
        .map(
            entry ->
                new BatchEvent(
                    entry.text("source"),
                    entry.number("event"),
                    entry.text("batch_id"),
                    entry.time("load_ts"),
                    Batch.Status.valueOf(entry.text("status").toUpperCase(Locale.ROOT)),
                    entry.text("origin"),
                    entry.number("row_count"),
                    entry.number("rejected"),
                    entry.timeOrNull("applied_ts"),
                    entry.textOrNull("fingerprint"),
                    entry.textOrNull("stage"),
                    entry.textOrNull("stream_offset")));
  }

  private Condition isBatch() {
    return BATCH_ID.ne(sql.literal(""));
  }

  private Condition has(Batch.Status status) {
    return STATUS.eq(sql.literal(status.toString()));
  }
}
