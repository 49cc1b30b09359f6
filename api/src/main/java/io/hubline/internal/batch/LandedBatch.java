package io.hubline.internal.batch;

import io.hubline.LoadReport;
import io.hubline.RefusedException;
import io.hubline.internal.batch.stage.Feed;
import io.hubline.internal.batch.stage.LoadRequest;
import io.hubline.internal.batch.stage.Scratch;
import io.hubline.internal.batch.stage.Stage;
import io.hubline.internal.batch.stage.Stager;
import io.hubline.internal.model.Source;
import io.hubline.internal.sql.run.Runner;
import io.hubline.internal.vault.Layout;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.journal.BatchEvent;
import io.hubline.spi.Session;
import io.hubline.spi.TableName;
import io.hubline.spi.Workspace;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Loads a batch whose rows are in its source's durable stage, and then drops that stage. */
final class LandedBatch {
  private static final DateTimeFormatter EXTRACT =
      DateTimeFormatter.ofPattern("-uuuuMMdd-HHmmss-SSSSSS", Locale.ROOT);

  private LandedBatch() {}

  /** Loads the source's pending batch, if it has one. */
  static void resume(SourceLock lock, LoadRequest request, Consumer<LoadReport> reports) {
    lock.pending().ifPresent(batch -> load(lock, batch, request, List.of(), reports));
  }

  /** Loads a batch, which keeps its own applied time if it was given one. */
  static void load(
      SourceLock lock,
      BatchEvent batch,
      LoadRequest given,
      List<String> warnings,
      Consumer<LoadReport> reports) {
    Source source = lock.source();
    TableName stage = stageOf(lock.vault(), source);
    LoadRequest request =
        LoadRequest.DEFAULTS
            .withAppliedAt(batch.appliedAt() == null ? given.appliedAt() : null)
            .withForce(given.force());
    Feed feed = new Feed.FromTable(stage, batch.origin());
    List<LoadReport> done = new ArrayList<>();
    try {
      if (source.mapping().fullExtract() && source.mapping().appliedAt() != null) {
        loadExtracts(lock, batch, feed, request, warnings, done);
      } else {
        done.add(new BatchRun(lock, feed, request, batch.batchId(), warnings).run());
      }
      lock.services().runner().tidy("drop " + stage, session -> dropStage(session, lock));
    } catch (RefusedException e) {
      throw new RefusedException(
          ("%s\nBatch %s stays pending in %s. It loads once the model, or those rows, are mended."
                  + " To go on without it, run: hubline load %s --skip. To read the table again in its"
                  + " place, give --reread (in Java, skip or reread)")
              .formatted(e.getMessage(), batch.batchId(), stage, source.name()),
          e);
    } finally {
      done.forEach(reports);
    }
  }

  /**
   * Loads each dated full extract as a batch, oldest first. The last keeps the pending batch's id,
   * so that batch ends when all have loaded.
   */
  private static void loadExtracts(
      SourceLock lock,
      BatchEvent batch,
      Feed feed,
      LoadRequest request,
      List<String> warnings,
      List<LoadReport> done) {
    Runner runner = lock.services().runner();
    Workspace workspace = lock.services().engine().workspace();
    Scratch scratch = new Scratch(workspace, lock.vault(), lock.source().name());
    try {
      List<String> noted = new ArrayList<>(warnings);
      List<LocalDateTime> times = new ArrayList<>();
      Stage all =
          runner.call(
              batch.batchId(),
              new Steps(lock.source()).stage(),
              session -> {
                Stage stage =
                    new Stager(workspace, lock.vault(), lock.source(), feed, scratch)
                        .stage(session, batch.loadTs(), noted);
                times.addAll(stage.appliedTimes(session));
                return stage;
              });
      String loaded = lock.last(BatchEvent::loaded).map(BatchEvent::batchId).orElse("");
      List<String> ids =
          times.stream().map(time -> batch.batchId() + EXTRACT.format(time)).toList();
      for (int index = ids.indexOf(loaded) + 1; index < times.size() - 1; index++) {
        Stage extract = all.at(times.get(index), false);
        done.add(new BatchRun(lock, feed, request, ids.get(index), List.of()).run(extract));
      }
      Stage last = times.size() > 1 ? all.at(times.get(times.size() - 1), true) : all;
      done.add(new BatchRun(lock, feed, request, batch.batchId(), noted).run(last));
    } finally {
      scratch.dropAll(runner);
    }
  }

  static TableName stageOf(Vault vault, Source source) {
    return vault.schema().table(Layout.pendingStage(source.name()));
  }

  /** Drops the source's one stage. Call it only when no batch is pending. */
  static void dropStage(Session session, SourceLock lock) {
    lock.lease().verify();
    session.execute(
        lock.vault().sql().dialect().ddl().dropTable(stageOf(lock.vault(), lock.source())));
  }
}
