package io.hubline.internal.batch;

import io.hubline.RefusedException;
import io.hubline.internal.batch.stage.Fact;
import io.hubline.internal.batch.stage.LoadRequest;
import io.hubline.internal.batch.stage.Scratch;
import io.hubline.internal.sql.Measures;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.journal.Attempt;
import io.hubline.internal.vault.journal.Bookmark;
import io.hubline.internal.vault.journal.SourceLog.Contents;
import io.hubline.spi.Changes;
import io.hubline.spi.ColumnInfo;
import io.hubline.spi.JavaValues;
import io.hubline.spi.Session;
import io.hubline.spi.TableName;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import org.jooq.Record;
import org.jooq.Select;
import org.jooq.SelectWhereStep;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Copies a landing table's next batch to the source's stage, and records it with its bookmark. */
final class LandingStage {
  private final Session session;
  private final LockedSource locked;
  private final Sql sql;
  private final TableName table;
  private final TableName stage;
  private final List<String> columns;
  private final String origin;
  private final @Nullable LocalDateTime appliedAt;
  private final Attempt attempt;

  /** Takes undeclared columns too, as the model may be fixed while the batch is pending. */
  LandingStage(
      Session session,
      LockedSource locked,
      TableName table,
      List<ColumnInfo> columns,
      LoadRequest request) {
    this.session = session;
    this.locked = locked;
    this.sql = locked.vault().sql();
    this.table = table;
    this.stage = LandedBatch.stageOf(locked.vault(), locked.source());
    this.columns = columns.stream().map(ColumnInfo::name).toList();
    this.origin = Landing.origin(locked.source(), table);
    Instant given = request.appliedAt();
    this.appliedAt = given == null ? null : JavaValues.utc(given);
    this.attempt = locked.log().nextAttempt(request.batchId());
  }

  Table<?> rows() {
    return Sql.table(stage);
  }

  SelectWhereStep<Record> copyOf(Table<?> rows) {
    return DSL.select(Sql.columns("landed", columns)).from(rows.as("landed"));
  }

  /**
   * Stages a batch, if there are rows, and returns the bookmark that was recorded with it.
   *
   * @param read the streams whose offsets move with the record
   * @param bookmark makes the bookmark once the stage is filled, given its number of rows
   */
  Bookmark fill(Optional<Select<?>> rows, List<Changes> read, LongFunction<Bookmark> bookmark) {
    rows.ifPresent(any -> create());
    String id = attempt.batchId();
    List<Bookmark> recorded = new ArrayList<>();
    consume(
        read,
        () -> {
          long count = rows.map(this::insert).orElse(0L);
          if (count > 0 && locked.state().holderOf(id).isPresent()) {
            throw new RefusedException(
                "Cannot load source %s: it has a batch %s with different rows. Give another batch id"
                    .formatted(locked.source().name(), id));
          }
          recorded.add(bookmark.apply(count));
          record(count, recorded.get(0));
        });
    if (rows.isPresent() && locked.state().pending().isEmpty()) {
      LandedBatch.dropStage(session, locked);
    }
    return recorded.get(0);
  }

  /** Records a skipped batch that moves the bookmark past the table's rows. */
  Bookmark skip(LongFunction<Bookmark> bookmark) {
    Bookmark next = bookmark.apply(0);
    locked.log().skipTable(session, attempt.loadTs(), Contents.landed(origin, 0, appliedAt), next);
    return next;
  }

  /**
   * Returns a copy of the rows of a stream that has started again. Until a bookmark has that
   * stream's offset, the next drain starts it once more, so consuming it here loses nothing.
   */
  Table<?> snapshot(Changes whole, Scratch scratch) {
    create();
    consume(List.of(whole), () -> insert(copyOf(whole.rows())));
    Table<?> copy = scratch.keep(session, copyOf(rows()));
    LandedBatch.dropStage(session, locked);
    return copy;
  }

  /** Made straight from a stream, the table could move the offset before the batch is recorded. */
  private void create() {
    Select<?> none = copyOf(Sql.table(table)).where(Sql.always(false));
    session.execute(sql.dialect().ddl().createTableAs(stage, sql.render(none)));
  }

  private void consume(List<Changes> read, Runnable work) {
    locked
        .services()
        .engine()
        .streams()
        .consume(
            session,
            () -> {
              work.run();
              return read;
            });
  }

  private long insert(Select<?> rows) {
    session.execute("insert into " + sql.dialect().syntax().name(stage) + " " + sql.render(rows));
    Measures measures = new Measures(sql);
    LongSupplier count = measures.add(Sql.count(rows()));
    measures.take(session);
    return locked.facts().get(Fact.ROWS, count.getAsLong());
  }

  private void record(long rows, Bookmark bookmark) {
    if (rows == 0) {
      locked.log().moveBookmark(session, attempt.loadTs(), origin, bookmark);
    } else {
      locked
          .log()
          .land(session, attempt, Contents.landed(origin, rows, appliedAt), stage.name(), bookmark);
    }
  }
}
