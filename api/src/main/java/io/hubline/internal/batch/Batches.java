package io.hubline.internal.batch;

import io.hubline.CheckResult;
import io.hubline.LoadReport;
import io.hubline.RefusedException;
import io.hubline.internal.batch.expect.Refusals;
import io.hubline.internal.batch.parts.FileGroups;
import io.hubline.internal.batch.stage.Facts;
import io.hubline.internal.batch.stage.Feed;
import io.hubline.internal.batch.stage.LoadRequest;
import io.hubline.internal.batch.stage.Scratch;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.model.Source;
import io.hubline.internal.model.SqlText;
import io.hubline.internal.model.VaultReads;
import io.hubline.internal.sql.run.Services;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.deploy.Deployer;
import io.hubline.internal.vault.deploy.Need;
import io.hubline.internal.vault.journal.BatchLog;
import io.hubline.internal.vault.journal.Revisions.Revision;
import io.hubline.internal.vault.journal.UnfinishedRetractions;
import io.hubline.spi.Locks;
import io.hubline.spi.Session;
import io.hubline.spi.StreamName;
import io.hubline.spi.TableName;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads batches into one vault, one at a time for each source. Thread-safe. */
public final class Batches {
  private static final Logger LOG = LoggerFactory.getLogger(Batches.class);

  private final Services services;
  private final Deployer deployer;
  private final Vault model;
  private final VaultReads reads;

  /** For each source that was swept, how many tidyings had failed by then. */
  private final Map<String, Long> swept = new ConcurrentHashMap<>();

  public Batches(Services services, Deployer deployer, Vault model) {
    this.services = services;
    this.deployer = deployer;
    this.model = model;
    this.reads = new VaultReads(model.model());
  }

  public LoadReport load(Source source, Feed feed, LoadRequest request) {
    try (SourceLock lock = take(source, request, tablesRead(feed))) {
      try {
        return load(lock, feed, request);
      } catch (RefusedException e) {
        throw Refusals.record(services, lock.vault(), source, feed.origin(), request, e);
      }
    }
  }

  private Set<String> tablesRead(Feed feed) {
    if (feed instanceof Feed.FromQuery input) {
      return reads.behind(reads.named(input.query()));
    }
    return feed instanceof Feed.FromTable input
        ? reads.behind(reads.named(input.table()))
        : Set.of();
  }

  private static LoadReport load(SourceLock lock, Feed feed, LoadRequest request) {
    List<String> warnings = new ArrayList<>();
    List<CheckResult> failures = new ArrayList<>();
    // Finish the pending landing batch first: its rows are older than this batch's.
    LandedBatch.resume(
        lock,
        LoadRequest.DEFAULTS,
        report -> {
          failures.addAll(report.failures());
          warnings.add(
              "The unfinished batch "
                  + report.batchId()
                  + " was loaded first, and its checks "
                  + (report.passed() ? "passed" : "failed. They are listed with this batch's"));
        });
    return logged(
        new BatchRun(lock, feed, request, request.batchId(), warnings).run().plus(failures));
  }

  /**
   * Loads what is new in a source's landing table, which is given by its name in this environment.
   */
  public void drain(
      Source source, TableName table, LoadRequest request, Consumer<LoadReport> reports) {
    Set<String> tablesRead = reads.behind(source);
    if (tablesRead.isEmpty()
        && request.recovery() != LoadRequest.Recovery.REREAD
        && isIdle(source, table)) {
      return;
    }
    try (SourceLock lock = take(source, request, tablesRead)) {
      try {
        new Landing(lock, table, request).drain(report -> reports.accept(logged(report)));
      } catch (RefusedException e) {
        throw Refusals.record(services, lock.vault(), source, table.toString(), request, e);
      }
    }
  }

  /** Returns the files of each batch. */
  public List<List<Path>> group(Source source, FileGroups files) {
    if (!files.needsRows()) {
      return files.byGivenTime();
    }
    try (SourceLock lock = take(source, LoadRequest.DEFAULTS, Set.of())) {
      return files.byRows(services, lock.vault());
    }
  }

  private static LoadReport logged(LoadReport report) {
    LOG.info(
        "Batch {} of {} {}: {} rows",
        report.batchId(),
        report.source(),
        report.passed() ? "passed" : "failed",
        report.rows());
    return report;
  }

  private boolean isIdle(Source source, TableName table) {
    if (!model.sql().dialect().streamsLandingTables()) {
      return false;
    }
    deployer.ensure(Need.toLoad(source));
    StreamName stream = model.layout().landingStream(source, table);
    return services
        .runner()
        .withSession(
            session ->
                Landing.settledOffset(
                        new BatchLog(model).relevant(session, source.name(), null), source, table)
                    .filter(offset -> services.engine().streams().isIdle(session, stream, offset))
                    .isPresent());
  }

  /** Takes a batch of no rows through every step, on assumed facts. This is how a plan is made. */
  public static void rehearse(
      Services services, Vault vault, Source source, @Nullable TableName landing, Facts facts) {
    Locks.Lease lease = services.lock(vault.schema(), BatchLog.lockOf(source.name()));
    try (SourceLock lock =
        new SourceLock(services, vault, source, lease, Metadata.GHOST_TIME, facts)) {
      SqlText query = source.input().query();
      if (landing != null) {
        new Landing(lock, landing, LoadRequest.DEFAULTS).drain(report -> {});
      } else {
        Feed feed = query == null ? new Feed.FromRows(List.of()) : new Feed.FromQuery(query);
        new BatchRun(lock, feed, LoadRequest.DEFAULTS, null, List.of()).run();
      }
    }
  }

  /**
   * Deploying can take every source's lock, so it happens before this one is taken. A retraction
   * holds the locks of the sources that read its tables, so none starts under their loads.
   *
   * @param tablesRead the vault's tables that the input comes from
   */
  private SourceLock take(Source source, LoadRequest request, Set<String> tablesRead) {
    String batchId = request.batchId();
    if (batchId != null && batchId.isBlank()) {
      throw new RefusedException("Cannot load source " + source.name() + ": the batch id is blank");
    }
    while (true) {
      Revision revision = deployer.ensure(Need.toLoad(source));
      Vault vault = revision.manifest().describe(model);
      Locks.Lease lease = services.lock(model.schema(), BatchLog.lockOf(source.name()));
      SourceLock lock =
          new SourceLock(
              services, vault, source, lease, revision.manifest().floor(), Facts.MEASURED);
      UnfinishedRetractions retractions = new UnfinishedRetractions(services, vault);
      boolean ready = false;
      try {
        ready =
            services
                .runner()
                .withSession(
                    session -> {
                      boolean latest = deployer.isLatest(session, revision);
                      if (latest) {
                        begin(session, lock, batchId);
                      }
                      return latest && retractions.of(session, tablesRead).isEmpty();
                    });
      } finally {
        if (!ready) {
          lock.close();
        }
      }
      if (ready) {
        return lock;
      }
      retractions.await(tablesRead, "Cannot load source " + source.name());
    }
  }

  /**
   * A process that died while staging left no event, so each source is also swept once, and after a
   * failed drop.
   */
  private void begin(Session session, SourceLock lock, @Nullable String batchId) {
    String source = lock.source().name();
    boolean dead = lock.findDeadBatches(session, batchId);
    lock.requireNoRetraction();
    Long failures = services.runner().failedTidyings();
    if (!failures.equals(swept.put(source, failures)) || dead) {
      services.engine().workspace().sweep(session, model.schema(), Scratch.prefixOf(source));
    }
  }
}
