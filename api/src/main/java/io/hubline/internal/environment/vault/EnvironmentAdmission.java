package io.hubline.internal.environment.vault;

import io.hubline.Environment;
import io.hubline.internal.environment.catalog.CachedCatalog;
import io.hubline.internal.environment.registry.Inventory;
import io.hubline.internal.environment.registry.Obstacles;
import io.hubline.internal.environment.registry.Registration;
import io.hubline.internal.environment.registry.Registry;
import io.hubline.internal.environment.registry.SchemaOwnership;
import io.hubline.internal.environment.registry.SharedVault;
import io.hubline.internal.sql.run.Services;
import io.hubline.internal.vault.deploy.Admission;
import io.hubline.internal.vault.naming.EnvironmentName;
import io.hubline.spi.SchemaName;

/**
 * Refuses a vault in an environment if its schema belongs to another environment. If Hubline
 * created the environment, it must also have the vault and its frozen rows.
 *
 * @param vault the vault's schema outside any environment
 */
public record EnvironmentAdmission(Services services, EnvironmentName environment, SchemaName vault)
    implements Admission {
  @Override
  public void require() {
    CachedCatalog catalog = new CachedCatalog(services);
    Registry registry = new Registry(catalog);
    SchemaName schema = environment.schema(vault);
    Obstacles obstacles =
        new Obstacles("Cannot use vault " + vault + " in environment " + environment.name());
    for (Registration entry : registry.all().values()) {
      if (!entry.name().equals(environment.name())) {
        SchemaOwnership.checkNotOwned(schema, entry, obstacles);
      } else if (entry.state() == Environment.State.DROPPING) {
        obstacles.add("it is " + SchemaOwnership.unready(entry));
      } else {
        Inventory inventory = registry.inventory(entry);
        if (inventory.vault(vault).filter(SharedVault::ready).isEmpty()) {
          obstacles.add(
              "it does not have that vault yet. Create it again, and cover a source with --source");
        }
        FrozenRows.requireIntact(catalog, entry, inventory, obstacles);
      }
    }
    obstacles.refuseIfAny();
  }
}
