package io.hubline;

import io.hubline.internal.batch.Batches;
import io.hubline.internal.environment.vault.DependentVaults;
import io.hubline.internal.environment.vault.EnvironmentAdmission;
import io.hubline.internal.migration.Migrator;
import io.hubline.internal.model.Definition;
import io.hubline.internal.model.Names;
import io.hubline.internal.model.VaultReads;
import io.hubline.internal.query.Tables;
import io.hubline.internal.sql.run.Services;
import io.hubline.internal.status.Overview;
import io.hubline.internal.undo.DeployedVault;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.deploy.Deployer;
import io.hubline.internal.vault.journal.UnfinishedRetractions;
import io.hubline.internal.vault.naming.EnvironmentName;
import io.hubline.internal.vault.naming.Namespace;
import io.hubline.spi.TableSpec;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The parts of a {@link Hubline} that need a vault, which a model of tasks alone has not. */
record OpenVault(
    Services services,
    Vault modelled,
    Deployer deployer,
    Migrator migrator,
    Batches batches,
    Tables tables,
    DeployedVault undo) {
  static OpenVault of(Services services, Definition definition, Namespace namespace) {
    Vault modelled =
        Vault.of(definition, services.sql(), namespace.schema(Names.vault(definition)));
    EnvironmentName environment = namespace.environment();
    Deployer deployer =
        environment == null
            ? new Deployer(services, modelled, Migrator.UNRECORDED_MODELS)
            : new Deployer(
                services,
                modelled,
                Migrator.UNRECORDED_MODELS,
                new EnvironmentAdmission(services, environment, Names.vault(definition)));
    Migrator migrator = new Migrator(services, modelled, environment);
    return new OpenVault(
        services,
        modelled,
        deployer,
        migrator,
        new Batches(services, deployer, modelled),
        new Tables(services, modelled, new Model(definition).hasher(), migrator::requireQueryable),
        new DeployedVault(
            services,
            deployer,
            modelled,
            new DependentVaults(
                services,
                Names.vault(definition),
                environment == null ? null : environment.name())));
  }

  Overview overview() {
    return new Overview(services, deployer, modelled);
  }

  /** Returns the vault with the tables that are deployed, whatever the model now says. */
  Optional<Vault> deployed() {
    return services
        .runner()
        .withSession(deployer::stored)
        .map(revision -> revision.manifest().describe(modelled));
  }

  /** Waits for the running retractions from what PITs and bridges are built of. */
  void awaitSnapshotInputs() {
    Set<String> derived =
        modelled.tables().values().stream()
            .filter(table -> table.purpose() == TableSpec.Purpose.DERIVED)
            .map(TableShape::name)
            .collect(Collectors.toSet());
    Set<String> inputs = new VaultReads(modelled.model()).behind(derived);
    deployed()
        .ifPresent(
            vault ->
                new UnfinishedRetractions(services, vault)
                    .await(inputs, "Cannot refresh vault " + modelled.schema()));
  }
}
