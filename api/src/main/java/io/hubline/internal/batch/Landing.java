package io.hubline.internal.batch;

import io.hubline.Batch;
import io.hubline.LoadReport;
import io.hubline.RefusedException;
import io.hubline.internal.batch.stage.LoadRequest;
import io.hubline.internal.batch.stage.Scratch;
import io.hubline.internal.landing.Bookmark;
import io.hubline.internal.model.Source;
import io.hubline.internal.sql.run.Runner;
import io.hubline.internal.vault.journal.BatchEvent;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Session;
import io.hubline.spi.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drains a landing table. New rows are first copied to a durable stage, and the bookmark is
 * recorded with the batch that owns that stage. So a batch that dies or is refused loses nothing.
 */
final class Landing {
  private static final Logger LOG = LoggerFactory.getLogger(Landing.class);

  private final SourceLock lock;
  private final TableName table;
  private final LoadRequest request;
  private final List<String> warnings = new ArrayList<>();

  Landing(SourceLock lock, TableName table, LoadRequest request) {
    this.lock = lock;
    this.table = table;
    this.request = request;
  }

  void drain(Consumer<LoadReport> reports) {
    try {
      LandedBatch.resume(lock, request, reports);
    } catch (RefusedException refused) {
      if (request.recovery() == LoadRequest.Recovery.UNDECIDED) {
        throw refused;
      }
      lock.services().runner().call("", Steps.LAND, this::abandon);
    }
    if (read(request, reports)) {
      read(request.withBatchId(null).withRecovery(LoadRequest.Recovery.UNDECIDED), reports);
    }
  }

  /** Loads the table's next batch, and returns whether its stream may show more at once. */
  private boolean read(LoadRequest request, Consumer<LoadReport> reports) {
    Runner runner = lock.services().runner();
    Scratch scratch =
        new Scratch(lock.services().engine().workspace(), lock.vault(), lock.source().name());
    boolean mayHaveMore;
    try {
      mayHaveMore =
          runner.call(
              "",
              Steps.LAND,
              session -> new LandingRead(session, lock, scratch, table, request, warnings).run());
    } finally {
      scratch.dropAll(runner);
    }
    lock.pending()
        .ifPresentOrElse(
            batch -> LandedBatch.load(lock, batch, request, warnings, reports),
            () -> warnings.forEach(warning -> LOG.warn("{}", warning)));
    warnings.clear();
    return mayHaveMore;
  }

  /** Gives up the refused batch. A reread is recorded with that, so a crash cannot forget it. */
  private BatchEvent abandon(Session session) {
    BatchEvent batch = lock.pending().orElseThrow();
    boolean reread = request.recovery() == LoadRequest.Recovery.REREAD;
    BatchEvent skipped =
        batch
            .then(lock.nextEvent(), Batch.Status.SKIPPED)
            .withOffset(reread ? Bookmark.START.text() : null);
    lock.record(session, skipped);
    warnings.add(
        "The refused batch " + batch.batchId() + " of " + batch.rows() + " rows is skipped");
    return skipped;
  }

  /**
   * Leaves out a catalog that the model does not name, as it changes with a database file's name.
   */
  static String origin(Source source, TableName table) {
    TableName declared = Objects.requireNonNull(source.input().table());
    return new SchemaName(declared.schema().catalog(), table.schema().name())
        .table(table.name())
        .toString();
  }

  /**
   * Returns the offset of the table's stream, if a source's events show one and no pending batch.
   */
  static Optional<String> settledOffset(List<BatchEvent> events, Source source, TableName table) {
    boolean pending = false;
    Optional<String> offset = Optional.empty();
    for (BatchEvent event : events) {
      pending = event.stage() == null ? pending : !event.finished();
      String stored = event.offset();
      if (stored != null) {
        offset =
            Bookmark.parse(stored)
                .filter(bookmark -> event.origin().equals(origin(source, table)))
                .map(Bookmark::stream);
      }
    }
    return pending ? Optional.empty() : offset;
  }
}
