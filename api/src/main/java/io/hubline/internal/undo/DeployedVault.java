package io.hubline.internal.undo;

import io.hubline.RefusedException;
import io.hubline.Step;
import io.hubline.internal.environment.vault.DependentVaults;
import io.hubline.internal.model.Hub;
import io.hubline.internal.model.Source;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.sql.run.Job;
import io.hubline.internal.sql.run.PlannedStep;
import io.hubline.internal.sql.run.Services;
import io.hubline.internal.vault.Manifest;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.deploy.Deployer;
import io.hubline.internal.vault.deploy.Need;
import io.hubline.internal.vault.journal.Revisions;
import io.hubline.spi.Session;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A vault that exists, as retracting, erasing and upkeep reach it.
 *
 * @param modelled the vault as the caller's model has it
 * @param dependents the environments that are based on it
 */
public record DeployedVault(
    Services services, Deployer deployer, Vault modelled, DependentVaults dependents) {

  /** Work on a vault as its manifest describes it, under the locks of some of its sources. */
  public interface Work<T> {
    T run(Vault vault, SourceLeases leases);
  }

  /**
   * Returns what is deployed, and writes nothing.
   *
   * @param action what is refused if nothing is, such as "erase a key"
   */
  public Manifest manifest(String action) {
    return services
        .runner()
        .withSession(deployer::stored)
        .orElseThrow(
            () ->
                new RefusedException(
                    "Cannot %s: vault %s has not been deployed to this database"
                        .formatted(action, modelled.schema())))
        .manifest();
  }

  /**
   * Deploys the model, and does work while no source that may load one of some hubs is running. A
   * dry run deploys nothing and takes no lock.
   *
   * @param also sources to lock in any case
   */
  public <T> T exclusively(
      String action, boolean dryRun, List<Hub> hubs, List<String> also, Work<T> work) {
    Manifest stored = manifest(action);
    if (dryRun) {
      return work.run(stored.describe(modelled), SourceLeases.take(services, modelled, List.of()));
    }
    while (true) {
      Revisions.Revision revision = deployer.current(Need.ofSourcesAndTables(action));
      Set<String> sources = new HashSet<>(Sql.all(also, revision.manifest().keys().keySet()));
      for (Source source : modelled.model().sources().values()) {
        if (!Collections.disjoint(source.mapping().hubs(), hubs)) {
          sources.add(source.name());
        } else if (!also.contains(source.name())) {
          sources.remove(source.name());
        }
      }
      try (SourceLeases leases = SourceLeases.take(services, modelled, sources)) {
        if (services.runner().withSession(session -> deployer.isLatest(session, revision))) {
          return work.run(revision.manifest().describe(modelled), leases);
        }
      }
    }
  }

  /** Runs work as a step that a listener is told of. */
  public void step(String name, Consumer<Session> work) {
    services.runner().run(List.of(new Job(PlannedStep.of(name, Step.Phase.LOAD), work)));
  }

  /**
   * Starts the check streams of tables again, so that the next load checks them whole. A stream
   * that the engine keeps would go on showing rows that were deleted.
   */
  public void restartStreams(Session session, Vault vault, Collection<String> tables) {
    tables.stream()
        .flatMap(table -> vault.layout().streams(vault.shape(table)).stream())
        .forEach(stream -> services.engine().streams().restart(session, stream));
  }
}
