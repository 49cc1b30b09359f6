package io.hubline.internal.environment.registry;

import io.hubline.Environment;
import io.hubline.internal.environment.catalog.CachedCatalog;
import io.hubline.internal.environment.catalog.SchemaVariables;
import io.hubline.internal.model.Definition;
import io.hubline.spi.SchemaName;
import io.hubline.spi.TableName;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The rules by which each schema has one owner, and each environment a base that stays. */
public final class SchemaOwnership {
  private SchemaOwnership() {}

  /** Notes why an environment cannot stand beside the others that are registered. */
  public static void check(Registration entry, Map<String, Registration> all, Obstacles obstacles) {
    for (Registration other : all.values()) {
      if (!other.name().equals(entry.name())) {
        entry.owned().forEach(schema -> checkNotOwned(schema, other, obstacles));
      }
    }
    List<Registration> ancestors = Ancestry.ancestors(all, entry);
    if (Stream.concat(Stream.of(entry), ancestors.stream())
        .anyMatch(each -> entry.name().equals(each.baseName()))) {
      obstacles.add("it would be based on itself");
    } else if (!ancestors.isEmpty() && ancestors.get(0).state() != Environment.State.READY) {
      obstacles.add("its base " + entry.baseName() + " is " + unready(ancestors.get(0)));
    }
  }

  public static void checkNotOwned(SchemaName schema, Registration other, Obstacles obstacles) {
    if (other.owns(schema)) {
      obstacles.add("schema " + schema + " belongs to environment " + other.name());
    }
  }

  /** Notes why a schema that the environment does not own yet cannot become its own. */
  public static void checkNew(
      CachedCatalog catalog, SchemaName schema, Definition model, Obstacles obstacles) {
    List<String> key = CachedCatalog.key(schema);
    if (CachedCatalog.key(schema.name()).equals(Registry.SCHEMA.name())) {
      obstacles.add("schema " + schema + " is reserved for the registry");
    } else if (SchemaVariables.declared(model).stream()
        .anyMatch(declared -> CachedCatalog.key(declared).equals(key))) {
      obstacles.add("schema " + schema + " is one that the model names itself");
    } else if (catalog.exists(schema) && !isVacated(catalog, schema)) {
      obstacles.add("schema " + schema + " exists and is not this environment's own");
    }
  }

  /** Returns whether a schema is as a dropped environment leaves it on this engine. */
  private static boolean isVacated(CachedCatalog catalog, SchemaName schema) {
    return catalog.sharing().dropsHiddenObjects() && catalog.list(schema).isEmpty();
  }

  public static String foreign(TableName table) {
    return table + " exists and Hubline did not create it. Drop or rename it";
  }

  /** Returns the state of an environment that is not ready, and the remedy. */
  public static String unready(Registration entry) {
    return entry.state() == Environment.State.DROPPING
        ? "being dropped. If that failed, drop it again"
        : "incomplete. If creating it failed, create it again";
  }
}
