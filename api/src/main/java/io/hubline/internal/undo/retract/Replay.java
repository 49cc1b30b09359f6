package io.hubline.internal.undo.retract;

import io.hubline.Step;
import io.hubline.internal.batch.drive.Execution;
import io.hubline.internal.batch.drive.LoadDriver;
import io.hubline.internal.batch.drive.StagedBatch;
import io.hubline.internal.batch.kept.KeptTable;
import io.hubline.internal.batch.load.Load;
import io.hubline.internal.batch.load.Prepared;
import io.hubline.internal.batch.load.Rejects;
import io.hubline.internal.batch.stage.Facts;
import io.hubline.internal.batch.stage.Scratch;
import io.hubline.internal.batch.stage.Stage;
import io.hubline.internal.model.Link;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.model.Target;
import io.hubline.internal.sql.Edits;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.sql.run.Job;
import io.hubline.internal.sql.run.PlannedStep;
import io.hubline.internal.sql.run.Services;
import io.hubline.internal.undo.SourceLeases;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.journal.Attempt;
import io.hubline.internal.vault.journal.JournalTable;
import io.hubline.spi.Session;
import java.util.List;
import java.util.stream.Stream;
import org.jooq.Condition;

/**
 * Runs a kept attempt through the loaders of its source's own tables, under its first load time.
 */
final class Replay implements StagedBatch {
  private final Services services;
  private final Vault vault;
  private final Rewind.Later later;
  private final SourceLeases leases;
  private final Attempt attempt;
  private final Stage stage;

  Replay(Services services, Vault vault, Rewind.Later later, SourceLeases leases) {
    this.services = services;
    this.vault = vault;
    this.later = later;
    this.leases = leases;
    this.attempt = later.written().attempt();
    Condition own = Sql.column(KeptTable.LOAD_TS).eq(vault.sql().literal(attempt.loadTs()));
    this.stage = later.rows().stage(vault, own, later.written().appliedAt());
  }

  void run() {
    Scratch scratch = new Scratch(services.engine().workspace(), vault, attempt.source());
    Step step = PlannedStep.of("replay " + attempt.batchId(), Step.Phase.LOAD);
    try {
      services
          .runner()
          .run(attempt.batchId(), List.of(new Job(step, session -> load(session, scratch))));
    } finally {
      scratch.dropAll(services.runner());
    }
  }

  private void load(Session session, Scratch scratch) {
    new LoadDriver(
            services, vault, leases, scratch, new Execution.InSession(session), Facts.MEASURED)
        .loadUnchecked(this);
  }

  @Override
  public Stage stage() {
    return stage;
  }

  @Override
  public Attempt attempt() {
    return attempt;
  }

  @Override
  public String origin() {
    return "a kept batch";
  }

  @Override
  public List<Target> targets() {
    return stage.mapping().targets().stream()
        .filter(
            target -> (target instanceof Satellite || holdsEvents(target)) && isUnchanged(target))
        .toList();
  }

  @Override
  public boolean writes(Target target) {
    return later.tables().contains(target.table());
  }

  /**
   * Replaces the batch's rejects, because the stored events that they conflicted with may be gone.
   */
  @Override
  public List<String> rejects(Load load, List<Prepared> loaders) {
    if (!later.written().whole()
        || loaders.stream().map(Prepared::target).noneMatch(Replay::holdsEvents)) {
      return List.of();
    }
    Sql sql = vault.sql();
    Condition ofBatch =
        Sql.column("source")
            .eq(sql.literal(attempt.source()))
            .and(Sql.column(Metadata.BATCH_ID).eq(sql.literal(attempt.batchId())));
    List<String> deletes =
        Stream.of(JournalTable.REJECTS, JournalTable.REJECTED_SETS)
            .map(table -> new Edits(sql, vault.layout().write(table.table())).delete(ofBatch))
            .toList();
    return Sql.all(deletes, new Rejects(load, loaders).inserts());
  }

  private static boolean holdsEvents(Target target) {
    return target instanceof Satellite satellite
        ? satellite.kind().holdsEvents()
        : target instanceof Link link && !link.payload().isEmpty();
  }

  private boolean isUnchanged(Target target) {
    TableShape now = vault.tables().get(target.table());
    return now != null && KeptTable.extendsShape(now, stage.vault().shape(target.table()));
  }
}
