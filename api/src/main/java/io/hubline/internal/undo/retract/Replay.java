package io.hubline.internal.undo.retract;

import io.hubline.Step;
import io.hubline.internal.batch.kept.KeptTable;
import io.hubline.internal.batch.load.Load;
import io.hubline.internal.batch.load.Prepared;
import io.hubline.internal.batch.load.Rejects;
import io.hubline.internal.batch.load.Workbench;
import io.hubline.internal.batch.stage.Profile;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jooq.Condition;

/**
 * Runs a kept attempt through the loaders of its source's own tables, under its first load time.
 */
final class Replay {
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
    Load load = new Load(stage, Profile.of(session, stage), attempt, "a kept batch", List.of());
    Workbench bench = new Workbench(session, scratch, vault.sql());
    Map<Target, Prepared> prepared = new LinkedHashMap<>();
    for (Target target : stage.mapping().targets()) {
      if ((target instanceof Satellite || holdsEvents(target)) && isUnchanged(target)) {
        prepared.put(target, load.prepare(bench, target, prepared::get));
      }
    }
    prepared.values().stream()
        .filter(loader -> later.tables().contains(loader.target().table()))
        .forEach(loader -> loader.write(session, vault, services, leases));
    if (later.written().whole() && prepared.keySet().stream().anyMatch(Replay::holdsEvents)) {
      rejectAgain(session, new Rejects(load, List.copyOf(prepared.values())));
    }
  }

  /** An event conflicts with the one that is stored, and that may now be another, or none. */
  private void rejectAgain(Session session, Rejects rejects) {
    Sql sql = vault.sql();
    Condition ofBatch =
        Sql.column("source")
            .eq(sql.literal(attempt.source()))
            .and(Sql.column(Metadata.BATCH_ID).eq(sql.literal(attempt.batchId())));
    for (JournalTable table : List.of(JournalTable.REJECTS, JournalTable.REJECTED_SETS)) {
      leases.execute(session, new Edits(sql, vault.layout().write(table.table())).delete(ofBatch));
    }
    rejects.inserts().forEach(insert -> leases.execute(session, insert));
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
