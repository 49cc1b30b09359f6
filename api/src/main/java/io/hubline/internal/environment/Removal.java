package io.hubline.internal.environment;

import io.hubline.DropReport;
import io.hubline.EngineException;
import io.hubline.Environment;
import io.hubline.HublineException;
import io.hubline.RefusedException;
import io.hubline.internal.environment.catalog.CachedCatalog;
import io.hubline.internal.environment.registry.Inventory;
import io.hubline.internal.environment.registry.Member;
import io.hubline.internal.environment.registry.Obstacles;
import io.hubline.internal.environment.registry.Registration;
import io.hubline.internal.environment.registry.Registry;
import io.hubline.internal.environment.registry.SharedVault;
import io.hubline.internal.environment.vault.VaultContents;
import io.hubline.spi.Catalog;
import io.hubline.spi.SchemaName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Drops what Hubline registered for an environment, while that environment is locked. */
final class Removal {
  private final CachedCatalog catalog;
  private final Registry registry;
  private final String action;

  /** The outcome for one environment. */
  record Dropped(String name, List<String> warnings, Optional<HublineException> failure)
      implements DropReport {}

  Removal(CachedCatalog catalog, Registry registry, String action) {
    this.catalog = catalog;
    this.registry = registry;
    this.action = action;
  }

  DropReport run(Registration entry) {
    Inventory inventory = registry.inventory(entry);
    registry.write(
        entry.next(Environment.State.DROPPING), inventory, all -> requireNoDependants(entry, all));
    try {
      List<String> warnings = remove(entry, inventory);
      registry.remove(entry.name());
      return new Dropped(entry.name(), warnings, Optional.empty());
    } catch (EngineException e) {
      throw new EngineException(action + ": " + e.getMessage() + ". Drop it again to finish", e);
    }
  }

  private List<String> remove(Registration entry, Inventory inventory) {
    List<CachedCatalog.TableOrView> members = new ArrayList<>();
    List<CachedCatalog.TableOrView> views = new ArrayList<>();
    for (Member member : inventory.members()) {
      catalog
          .find(entry.here(member.table()))
          .filter(found -> member.accountsFor(found.kind()))
          .ifPresent(
              found ->
                  (found.kind() == Catalog.Kind.VIEW && !member.isView() ? views : members)
                      .add(found));
    }
    // A pipeline's view may read the inputs and the vault, and some engines then refuse to drop
    // those.
    catalog.dropAll(views);
    for (SharedVault vault : inventory.vaults()) {
      new VaultContents(catalog, entry.here(vault.schema())).drop(vault);
    }
    catalog.dropAll(members);
    CachedCatalog fresh = catalog.afresh();
    return entry.owned().stream().flatMap(schema -> dropSchema(fresh, schema).stream()).toList();
  }

  /** Returns a warning if a schema stays for a user's objects. */
  private static Optional<String> dropSchema(CachedCatalog catalog, SchemaName schema) {
    if (!catalog.exists(schema)) {
      return Optional.empty();
    }
    List<String> left =
        catalog.list(schema).stream().map(found -> found.name().name()).sorted().toList();
    if (left.isEmpty()
        && (catalog.sharing().dropsHiddenObjects()
            || catalog.call(
                session ->
                    catalog.sharing().dropSchemaIfEmpty(session, catalog.resolve(schema))))) {
      return Optional.empty();
    }
    return Optional.of(
        "Schema "
            + schema
            + " stays, as it holds what Hubline did not create"
            + (left.isEmpty() ? "" : ": " + Obstacles.some(left)));
  }

  private void requireNoDependants(Registration entry, Map<String, Registration> all) {
    List<String> dependants =
        all.values().stream()
            .filter(other -> entry.name().equals(other.baseName()))
            .map(Registration::name)
            .toList();
    if (!dependants.isEmpty()) {
      throw new RefusedException(
          action
              + ": "
              + Obstacles.some(dependants)
              + (dependants.size() == 1 ? " is" : " are")
              + " based on it");
    }
  }
}
