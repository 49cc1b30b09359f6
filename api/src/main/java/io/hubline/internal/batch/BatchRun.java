package io.hubline.internal.batch;

import io.hubline.EngineException;
import io.hubline.RefusedException;
import io.hubline.internal.batch.check.BatchChecks;
import io.hubline.internal.batch.check.Expected;
import io.hubline.internal.batch.expect.Gate;
import io.hubline.internal.batch.kept.KeptBatches;
import io.hubline.internal.batch.load.Load;
import io.hubline.internal.batch.load.Prepared;
import io.hubline.internal.batch.load.Rejects;
import io.hubline.internal.batch.load.TiedRows;
import io.hubline.internal.batch.load.Workbench;
import io.hubline.internal.batch.stage.Feed;
import io.hubline.internal.batch.stage.LoadRequest;
import io.hubline.internal.batch.stage.Profile;
import io.hubline.internal.batch.stage.Scratch;
import io.hubline.internal.batch.stage.Stage;
import io.hubline.internal.batch.stage.Stager;
import io.hubline.internal.batch.stage.Validation;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.model.Source;
import io.hubline.internal.model.Target;
import io.hubline.internal.sql.run.Job;
import io.hubline.internal.sql.run.Runner;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.journal.Attempt;
import io.hubline.internal.vault.journal.BatchEvent;
import io.hubline.internal.vault.journal.Counts;
import io.hubline.internal.vault.journal.JournalTable;
import io.hubline.internal.vault.journal.LoadLog;
import io.hubline.internal.vault.journal.SourceLog;
import io.hubline.internal.vault.journal.Verdict;
import io.hubline.spi.Engine;
import io.hubline.spi.JavaValues;
import io.hubline.spi.Session;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at one batch. Nothing is written to the vault until every loader has agreed to it.
 */
final class BatchRun {

  private final LockedSource locked;
  private final Runner runner;
  private final Engine engine;
  private final Vault vault;
  private final Source source;
  private final Feed feed;
  private final LoadRequest request;
  private final Steps steps;
  private final Scratch scratch;
  private final Attempt attempt;
  private final @Nullable BatchEvent earlier;
  private final @Nullable LocalDateTime appliedAt;
  private final List<String> warnings;

  /**
   * Prepares an attempt.
   *
   * @param batchId null for a new batch with an id of Hubline's
   */
  BatchRun(
      LockedSource locked,
      Feed feed,
      LoadRequest request,
      @Nullable String batchId,
      List<String> warnings) {
    this.locked = locked;
    this.runner = locked.runner();
    this.engine = locked.services().engine();
    this.vault = locked.vault();
    this.source = locked.source();
    this.feed = feed;
    this.request = request;
    this.steps = new Steps(source);
    this.scratch = locked.newScratch();
    this.attempt = locked.log().nextAttempt(batchId);
    this.earlier = locked.state().holderOf(attempt.batchId()).orElse(null);
    Instant given = request.appliedAt();
    this.appliedAt =
        given != null ? JavaValues.utc(given) : earlier == null ? null : earlier.appliedAt();
    this.warnings = new ArrayList<>(warnings);
    if (given != null && source.mapping().appliedAt() != null) {
      this.warnings.add(
          "The given applied time is not used for rows, as source "
              + source.name()
              + " has the applied_at column "
              + source.mapping().appliedAt());
    }
  }

  /** Loads the caller's input. Under the id of an earlier batch, it must have that batch's rows. */
  Outcome run() {
    return guarded(
        () ->
            attempt(
                Optional.ofNullable(earlier).map(batch -> new Retry(locked, batch, feed.origin())),
                null));
  }

  /**
   * Loads rows from a landing batch's durable stage. They are not compared with an earlier attempt,
   * because the user may have fixed them there.
   *
   * @param staged the rows, if they have been hashed already
   */
  Outcome runLanded(@Nullable Stage staged) {
    return guarded(() -> attempt(Optional.empty(), staged));
  }

  private Outcome guarded(Supplier<Outcome> work) {
    try {
      return whileLocked(work);
    } catch (EngineException e) {
      throw new EngineException(
          "Loading " + feed.origin() + " stopped, and loading it again is safe. " + e.getMessage(),
          e);
    } finally {
      scratch.dropAll(runner);
    }
  }

  /** If the lock was lost, as in a server restart, reports an engine failure and not bad input. */
  private Outcome whileLocked(Supplier<Outcome> work) {
    try {
      return work.get();
    } catch (RefusedException e) {
      locked.lock().verify();
      throw e;
    }
  }

  private Outcome attempt(Optional<Retry> retry, @Nullable Stage staged) {
    String id = attempt.batchId();
    boolean done = retry.filter(Retry::isDone).isPresent();
    Stager stager = stager(retry);
    Stage stage =
        staged != null
            ? staged
            : runner.call(
                id,
                steps.stage(),
                session ->
                    stager.stage(
                        session,
                        Objects.requireNonNullElse(appliedAt, attempt.loadTs()),
                        warnings));
    Profile profile =
        runner.call(
            id,
            Steps.VALIDATE,
            session -> {
              Profile found = stager.profile(session, stage, request, locked.facts());
              retry.ifPresent(again -> again.requireSame(found, appliedAt));
              if (!done) {
                stager.validate(stage, found, request);
                new TiedRows(stage, found)
                    .requireNone(new Workbench(session, scratch, vault.sql()), feed.origin());
              }
              return found;
            });
    if (done) {
      return runner
          .withSession(session -> Outcome.replay(session, vault, Objects.requireNonNull(earlier)))
          .leavingOut(stage.leftOut());
    }
    warnings.addAll(new Validation(stage, profile).warnings());
    Load load = new Load(stage, profile, attempt, feed.origin(), locked.state().unsettled());
    List<Prepared> loaders = prepare(load);
    Rejects rejects = new Rejects(load, loaders);
    Gate gate = new Gate(load, loaders, rejects, locked.services().now());
    Gate.Admission admission =
        gate.judge(
            query -> runner.call(id, steps.expect(), session -> session.query(query)),
            request.force());
    warnings.addAll(admission.warnings());
    SourceLog.Contents started =
        new SourceLog.Contents(
            feed.origin(),
            profile.rows(),
            admission.rejected(),
            source.mapping().fullExtract()
                    && source.mapping().appliedAt() != null
                    && profile.rows() > 0
                ? profile.firstTime()
                : appliedAt,
            profile.fingerprint().or(feed::checksum).orElse(null));
    try {
      List<String> decided = admission.journal();
      runner.run(
          id,
          List.of(
              new Job(
                  steps.start(gate.queries()),
                  session -> start(session, started, decided, stage))));
      return write(started, loaders, rejects).leavingOut(stage.leftOut());
    } catch (RuntimeException e) {
      runner.tidy("record that batch " + id + " stopped", session -> locked.recover(session, id));
      throw e;
    }
  }

  private Stager stager(Optional<Retry> retry) {
    return new Stager(
        engine.workspace(),
        vault,
        retry.map(Retry::reader).orElse(source),
        feed,
        scratch,
        retry.map(Retry::columns).orElseGet(source.mapping()::inputColumns));
  }

  private List<Prepared> prepare(Load load) {
    Map<Target, Prepared> prepared = new ConcurrentHashMap<>();
    List<Job> jobs = new ArrayList<>();
    for (Target target : source.mapping().targets()) {
      jobs.add(
          new Job(
              steps.prepare(target),
              session ->
                  prepared.put(
                      target,
                      load.prepare(
                          new Workbench(session, scratch, vault.sql()), target, prepared::get))));
    }
    runner.run(attempt.batchId(), jobs);
    return source.mapping().targets().stream()
        .map(target -> Objects.requireNonNull(prepared.get(target)))
        .toList();
  }

  private Outcome write(SourceLog.Contents started, List<Prepared> loaders, Rejects rejects) {
    String id = attempt.batchId();
    List<Job> jobs = new ArrayList<>();
    Map<String, Expected> expected = new LinkedHashMap<>();
    for (Prepared loader : loaders) {
      jobs.add(
          new Job(
              Steps.load(loader.target()),
              session -> loader.write(session, vault, locked.services(), locked.lock())));
      expected.put(loader.target().table(), loader.expected());
    }
    if (started.rejected() > 0) {
      jobs.add(
          new Job(
              Steps.reject(),
              session -> {
                locked.lock().verify();
                session.executeAll(rejects.inserts());
              }));
    }
    runner.run(id, jobs);
    LocalDateTime lastChecked =
        locked.state().lastLoaded().map(BatchEvent::loadTs).orElse(Metadata.GHOST_TIME);
    Map<String, BatchChecks.Checked> checked =
        runner.call(
            id,
            steps.check(started.rejected() > 0),
            session ->
                new BatchChecks(engine, vault, attempt, locked.facts())
                    .run(session, expected, lastChecked));
    return runner.call(id, Steps.RECORD, session -> finish(session, loaders, checked));
  }

  /** The batch is kept before any loader writes, so that a retraction can replay what they did. */
  private void start(
      Session session, SourceLog.Contents started, List<String> decided, Stage stage) {
    Optional<LocalDateTime> previous = locked.state().lastLoaded().map(BatchEvent::loadTs);
    locked.log().start(session, attempt, started, decided);
    new KeptBatches(session, engine.catalog(), vault, source.name())
        .keep(source, stage, attempt, started.rows(), previous, locked.facts());
  }

  private Outcome finish(
      Session session, List<Prepared> loaders, Map<String, BatchChecks.Checked> checked) {
    List<Counts> counts = new ArrayList<>();
    List<Verdict> verdicts = new ArrayList<>();
    for (Prepared loader : loaders) {
      BatchChecks.Checked table = Objects.requireNonNull(checked.get(loader.target().table()));
      counts.add(loader.counts().stored(table.inserted(), table.total()));
      verdicts.addAll(table.verdicts());
    }
    List<String> loads =
        counts.isEmpty() ? List.of() : List.of(LoadLog.insert(vault, attempt, counts));
    BatchEvent finished = locked.log().finish(session, attempt.batchId(), verdicts, loads);
    warn(finished, counts);
    return Outcome.of(finished, false, counts, verdicts, warnings);
  }

  private void warn(BatchEvent batch, List<Counts> counts) {
    for (Counts table : counts) {
      if (table.late() > 0) {
        warnings.add(
            table.table()
                + ": "
                + rows(table.late())
                + " came late, and the timeline was repaired");
      }
      if (table.restated() > 0) {
        warnings.add(
            table.table() + ": " + rows(table.restated()) + " restated what an earlier batch gave");
      }
    }
    if (batch.rejected() > 0) {
      warnings.add(rows(batch.rejected()) + " went to " + JournalTable.REJECTS.table());
    }
  }

  private static String rows(long count) {
    return count + (count == 1 ? " row" : " rows");
  }
}
