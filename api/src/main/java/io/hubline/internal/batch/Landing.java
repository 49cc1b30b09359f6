package io.hubline.internal.batch;

import io.hubline.LoadReport;
import io.hubline.RefusedException;
import io.hubline.internal.batch.drive.Steps;
import io.hubline.internal.batch.stage.LoadRequest;
import io.hubline.internal.batch.stage.Scratch;
import io.hubline.internal.model.Source;
import io.hubline.internal.sql.run.Runner;
import io.hubline.internal.vault.journal.BatchEvent;
import io.hubline.internal.vault.journal.Bookmark;
import io.hubline.internal.vault.journal.SourceState;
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

  private final LockedSource locked;
  private final TableName table;
  private final LoadRequest request;
  private final List<String> warnings = new ArrayList<>();

  Landing(LockedSource locked, TableName table, LoadRequest request) {
    this.locked = locked;
    this.table = table;
    this.request = request;
  }

  void drain(Consumer<LoadReport> reports) {
    try {
      LandedBatch.resume(locked, request, reports);
    } catch (RefusedException refused) {
      if (request.recovery() == LoadRequest.Recovery.UNDECIDED) {
        throw refused;
      }
      locked.runner().call(Steps.LAND, this::abandon);
    }
    if (read(request, reports)) {
      read(request.withBatchId(null).withRecovery(LoadRequest.Recovery.UNDECIDED), reports);
    }
  }

  /** Loads the table's next batch, and returns whether its stream may show more at once. */
  private boolean read(LoadRequest request, Consumer<LoadReport> reports) {
    Runner runner = locked.runner();
    Scratch scratch = locked.newScratch();
    boolean mayHaveMore;
    try {
      mayHaveMore =
          runner.call(
              Steps.LAND,
              session -> new LandingRead(session, locked, scratch, table, request, warnings).run());
    } finally {
      scratch.dropAll(runner);
    }
    locked
        .state()
        .pending()
        .ifPresentOrElse(
            batch -> LandedBatch.load(locked, batch, request, warnings, reports),
            () -> warnings.forEach(warning -> LOG.warn("{}", warning)));
    warnings.clear();
    return mayHaveMore;
  }

  /** Gives up the refused batch. A reread is recorded with that, so a crash cannot forget it. */
  private BatchEvent abandon(Session session) {
    BatchEvent batch =
        request.recovery() == LoadRequest.Recovery.REREAD
            ? locked.log().skipPending(session, Bookmark.START)
            : locked.log().skipPending(session);
    warnings.add(
        "The refused batch " + batch.batchId() + " of " + batch.rows() + " rows is skipped");
    return batch;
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

  /** Returns the offset of the table's stream, if the source has one and no batch is pending. */
  static Optional<String> settledOffset(SourceState state, Source source, TableName table) {
    return state
        .place()
        .filter(place -> state.pending().isEmpty() && place.origin().equals(origin(source, table)))
        .map(place -> place.bookmark().stream());
  }
}
