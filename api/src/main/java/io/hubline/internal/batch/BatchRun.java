package io.hubline.internal.batch;

import io.hubline.Batch;
import io.hubline.CheckStatus;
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
import io.hubline.internal.vault.journal.Fingerprint;
import io.hubline.internal.vault.journal.JournalTable;
import io.hubline.internal.vault.journal.LoadLog;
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
import org.jspecify.annotations.Nullable;

/**
 * One attempt at one batch. Nothing is written to the vault until every loader has agreed to it.
 */
final class BatchRun {

  private final SourceLock lock;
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
      SourceLock lock,
      Feed feed,
      LoadRequest request,
      @Nullable String batchId,
      List<String> warnings) {
    this.lock = lock;
    this.runner = lock.services().runner();
    this.engine = lock.services().engine();
    this.vault = lock.vault();
    this.source = lock.source();
    this.feed = feed;
    this.request = request;
    this.steps = new Steps(source);
    this.scratch = new Scratch(engine.workspace(), vault, source.name());
    LocalDateTime loadTs = lock.nextLoadTime();
    this.attempt =
        new Attempt(source.name(), batchId == null ? lock.newBatchId(loadTs) : batchId, loadTs);
    this.earlier = lock.batch(attempt.batchId()).orElse(null);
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

  Outcome run() {
    return run(null);
  }

  /** Runs the batch on rows that have been staged already, if any are given. */
  Outcome run(@Nullable Stage staged) {
    try {
      return attemptWhileLocked(staged);
    } catch (EngineException e) {
      throw new EngineException(
          "Loading " + feed.origin() + " stopped, and loading it again is safe. " + e.getMessage(),
          e);
    } finally {
      scratch.dropAll(runner);
    }
  }

  /** A server's restart loses the stage with the lock. The input is then not to blame. */
  private Outcome attemptWhileLocked(@Nullable Stage staged) {
    try {
      return attempt(staged);
    } catch (RefusedException e) {
      lock.lease().verify();
      throw e;
    }
  }

  private Outcome attempt(@Nullable Stage staged) {
    String id = attempt.batchId();
    Optional<Retry> retry =
        earlier == null || feed instanceof Feed.FromTable
            ? Optional.empty()
            : Optional.of(new Retry(lock, earlier, feed.origin()));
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
              Profile found = stager.profile(session, stage, request, lock.facts());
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
    Load load = new Load(stage, profile, attempt, feed.origin(), lock.unsettled());
    List<Prepared> loaders = prepare(load);
    Rejects rejects = new Rejects(load, loaders);
    Gate gate = new Gate(load, loaders, rejects, lock.services().now());
    Gate.Admission admission =
        gate.judge(
            query -> runner.call(id, steps.expect(), session -> session.query(query)),
            request.force());
    warnings.addAll(admission.warnings());
    BatchEvent started =
        new BatchEvent(
            source.name(),
            lock.nextEvent(),
            id,
            attempt.loadTs(),
            Batch.Status.STARTED,
            feed.origin(),
            profile.rows(),
            admission.rejected(),
            source.mapping().fullExtract()
                    && source.mapping().appliedAt() != null
                    && profile.rows() > 0
                ? profile.firstTime()
                : appliedAt,
            profile.fingerprint().map(Fingerprint::text).or(feed::checksum).orElse(null),
            earlier == null ? null : earlier.stage(),
            null);
    try {
      String[] decided = admission.journal().toArray(String[]::new);
      runner.run(
          id,
          List.of(
              new Job(
                  steps.start(gate.queries()),
                  session -> start(session, started, decided, stage))));
      return write(started, loaders, rejects).leavingOut(stage.leftOut());
    } catch (RuntimeException e) {
      runner.tidy(
          "record that batch " + id + " stopped", session -> lock.findDeadBatches(session, id));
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

  private Outcome write(BatchEvent started, List<Prepared> loaders, Rejects rejects) {
    String id = attempt.batchId();
    List<Job> jobs = new ArrayList<>();
    Map<String, Expected> expected = new LinkedHashMap<>();
    for (Prepared loader : loaders) {
      jobs.add(
          new Job(
              Steps.load(loader.target()),
              session -> loader.write(session, vault, lock.services(), lock.lease())));
      expected.put(loader.target().table(), loader.expected());
    }
    if (started.rejected() > 0) {
      jobs.add(
          new Job(
              Steps.reject(),
              session -> {
                lock.lease().verify();
                session.executeAll(rejects.inserts());
              }));
    }
    runner.run(id, jobs);
    LocalDateTime lastChecked =
        lock.last(BatchEvent::loaded).map(BatchEvent::loadTs).orElse(Metadata.GHOST_TIME);
    Map<String, BatchChecks.Checked> checked =
        runner.call(
            id,
            steps.check(started.rejected() > 0),
            session ->
                new BatchChecks(engine, vault, attempt, lock.facts())
                    .run(session, expected, lastChecked));
    return runner.call(id, Steps.RECORD, session -> finish(session, started, loaders, checked));
  }

  /** The batch is kept before any loader writes, so that a retraction can replay what they did. */
  private void start(Session session, BatchEvent started, String[] decided, Stage stage) {
    Optional<LocalDateTime> previous = lock.last(BatchEvent::loaded).map(BatchEvent::loadTs);
    lock.record(session, started, decided);
    new KeptBatches(session, engine.catalog(), vault, source.name())
        .keep(source, stage, attempt, started.rows(), previous, lock.facts());
  }

  private Outcome finish(
      Session session,
      BatchEvent started,
      List<Prepared> loaders,
      Map<String, BatchChecks.Checked> checked) {
    List<Counts> counts = new ArrayList<>();
    List<Verdict> verdicts = new ArrayList<>();
    for (Prepared loader : loaders) {
      BatchChecks.Checked table = Objects.requireNonNull(checked.get(loader.target().table()));
      counts.add(loader.counts().stored(table.inserted(), table.total()));
      verdicts.addAll(table.verdicts());
    }
    boolean failed = verdicts.stream().anyMatch(verdict -> verdict.status() == CheckStatus.FAILED);
    BatchEvent finished =
        started.then(lock.nextEvent(), failed ? Batch.Status.FAILED : Batch.Status.PASSED);
    if (counts.isEmpty()) {
      lock.record(session, finished);
    } else {
      lock.record(session, finished, LoadLog.insert(vault, attempt, counts));
    }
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
