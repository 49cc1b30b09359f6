package io.hubline.internal.environment;

import io.hubline.Drift;
import io.hubline.DropReport;
import io.hubline.EngineException;
import io.hubline.Environment;
import io.hubline.EnvironmentDiff;
import io.hubline.EnvironmentReport;
import io.hubline.EnvironmentRequest;
import io.hubline.Environments;
import io.hubline.RefusedException;
import io.hubline.internal.environment.catalog.CachedCatalog;
import io.hubline.internal.environment.catalog.SchemaVariables;
import io.hubline.internal.environment.diff.EnvironmentComparison;
import io.hubline.internal.environment.diff.Exposure;
import io.hubline.internal.environment.registry.Ancestry;
import io.hubline.internal.environment.registry.Inventory;
import io.hubline.internal.environment.registry.Obstacles;
import io.hubline.internal.environment.registry.Registration;
import io.hubline.internal.environment.registry.Registry;
import io.hubline.internal.environment.registry.SchemaOwnership;
import io.hubline.internal.environment.tables.Materialization;
import io.hubline.internal.environment.vault.FrozenRows;
import io.hubline.internal.environment.vault.VaultContents;
import io.hubline.internal.environment.vault.VaultFork;
import io.hubline.internal.model.Definition;
import io.hubline.internal.model.Names;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.sql.run.Services;
import io.hubline.internal.vault.Masking;
import io.hubline.internal.vault.deploy.UnrecordedModels;
import io.hubline.internal.vault.naming.EnvironmentName;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Syntax;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The operations on environments. Those that change one hold its lock throughout. */
public final class EnvironmentService implements Environments {
  private final Definition model;
  private final Services services;
  private final UnrecordedModels unrecorded;

  public EnvironmentService(Definition model, Services services, UnrecordedModels unrecorded) {
    this.model = model;
    this.services = services;
    this.unrecorded = unrecorded;
  }

  @Override
  public EnvironmentReport create(EnvironmentRequest request) {
    awaitRetractions(request);
    CachedCatalog catalog = new CachedCatalog(services);
    Registry registry = new Registry(catalog);
    if (!registry.present()) {
      // The lock lives in the registry's schema, which a refused request should not leave behind.
      new CreationPlanner(catalog.afresh(), registry, model, request, unrecorded).plan();
      registry.prepare();
    }
    return registry.locked(
        request.name(),
        () ->
            new Creation(
                    catalog,
                    registry,
                    new CreationPlanner(catalog, registry, model, request, unrecorded).plan(),
                    CreationPlanner.action(request))
                .run());
  }

  @Override
  public EnvironmentReport dryRun(EnvironmentRequest request) {
    awaitRetractions(request);
    CachedCatalog catalog = new CachedCatalog(services);
    Blueprint blueprint =
        new CreationPlanner(catalog, new Registry(catalog), model, request, unrecorded).plan();
    return blueprint.report(
        blueprint.entry(),
        blueprint.inventory(),
        blueprint.vault().map(VaultFork::statements).orElse(List.of()),
        List.of());
  }

  /**
   * Waits for the vaults whose rows the request would freeze. A retraction takes the locks of
   * environments, so this must not hold one.
   */
  private void awaitRetractions(EnvironmentRequest request) {
    CachedCatalog catalog = new CachedCatalog(services);
    boolean freezesVault = request.tasks().isEmpty() || !request.sources().isEmpty();
    for (SchemaName schema : SchemaVariables.declared(model)) {
      if (request.pinned()
          || (freezesVault
              && schema.equals(model.vault())
              && new VaultContents(catalog, EnvironmentName.of(request.name()).schema(schema))
                  .deployed()
                  .isEmpty())) {
        SchemaName inBase =
            request.base().map(base -> EnvironmentName.of(base).schema(schema)).orElse(schema);
        new VaultContents(catalog, inBase).awaitRetractions(CreationPlanner.action(request));
      }
    }
  }

  @Override
  public List<Environment> list() {
    return List.copyOf(new Registry(new CachedCatalog(services)).all().values());
  }

  @Override
  public List<Drift> check(String name) {
    CachedCatalog catalog = new CachedCatalog(services);
    Registry registry = new Registry(catalog);
    Registration entry = registry.require(name, action("check", name));
    return new Inspection(catalog, entry, registry.inventory(entry)).run();
  }

  @Override
  public EnvironmentDiff diff(String name) {
    CachedCatalog catalog = new CachedCatalog(services);
    Registry registry = new Registry(catalog);
    String action = action("compare", name);
    Registration entry = registry.require(name, action);
    Inventory inventory = registry.inventory(entry);
    Obstacles obstacles = new Obstacles(action);
    if (entry.state() != Environment.State.READY) {
      obstacles.add("it is " + SchemaOwnership.unready(entry));
    } else {
      FrozenRows.requireIntact(catalog, entry, inventory, obstacles);
    }
    obstacles.refuseIfAny();
    Map<String, Registration> all = registry.all();
    Exposure exposure =
        new Exposure(
            inventory,
            model,
            schema ->
                masking(
                    catalog,
                    schema,
                    Sql.all(List.of(entry.here(schema)), Ancestry.bases(all, entry, schema))));
    return new EnvironmentComparison(catalog, entry, exposure).run(inventory);
  }

  /** Returns what must be masked in the model's vault, in an environment or outside any. */
  public Masking masking(@Nullable EnvironmentName environment) {
    CachedCatalog catalog = new CachedCatalog(services);
    SchemaName schema = Names.vault(model);
    List<SchemaName> places = new ArrayList<>(List.of(schema));
    if (environment != null) {
      places.add(environment.schema(schema));
      Map<String, Registration> all = new Registry(catalog).all();
      Optional.ofNullable(all.get(environment.name()))
          .ifPresent(entry -> places.addAll(Ancestry.bases(all, entry, schema)));
    }
    return masking(catalog, schema, places);
  }

  private Masking masking(CachedCatalog catalog, SchemaName schema, List<SchemaName> places) {
    return new Masking(
        places.stream()
            .distinct()
            .flatMap(place -> new VaultContents(catalog, place).deployed().stream())
            .toList(),
        schema.equals(model.vault()) ? model : VaultContents.NO_MODEL);
  }

  @Override
  public Map<String, String> variables(String name) {
    Map<String, String> variables = new LinkedHashMap<>();
    new SchemaVariables(model, EnvironmentName.of(name)::schema)
        .byName()
        .forEach((variable, schema) -> variables.put(variable, inSql(schema)));
    return Collections.unmodifiableMap(variables);
  }

  /** Quotes only what needs it, as tools that take a plain name often take no quotes. */
  private String inSql(SchemaName schema) {
    Syntax syntax = services.sql().dialect().syntax();
    return schema.parts().stream()
        .map(part -> part.matches("[a-z_][a-z0-9_]*") ? part : syntax.quote(part))
        .collect(Collectors.joining("."));
  }

  @Override
  public void materialize(String name, String table) {
    CachedCatalog catalog = new CachedCatalog(services);
    Registry registry = new Registry(catalog);
    String action = action("materialize " + table + " in", name);
    registry.require(name, action);
    registry.locked(
        name,
        () ->
            new Materialization(catalog, registry, registry.require(name, action), action)
                .run(table));
  }

  @Override
  public DropReport drop(String name) {
    CachedCatalog catalog = new CachedCatalog(services);
    Registry registry = new Registry(catalog);
    String action = action("drop", name);
    registry.require(name, action);
    return registry.locked(
        name, () -> new Removal(catalog, registry, action).run(registry.require(name, action)));
  }

  @Override
  public List<DropReport> gc() {
    CachedCatalog catalog = new CachedCatalog(services);
    Registry registry = new Registry(catalog);
    Instant now = catalog.now();
    Map<String, Registration> all = registry.all();
    Comparator<Registration> dependantsFirst =
        Comparator.comparingInt(entry -> -Ancestry.ancestors(all, entry).size());
    List<DropReport> reports = new ArrayList<>();
    for (Registration entry :
        all.values().stream()
            .filter(each -> each.expiredBy(now))
            .sorted(dependantsFirst)
            .toList()) {
      String name = entry.name();
      try {
        // It may have been renewed or dropped while this waited for the lock.
        registry
            .locked(
                name,
                () ->
                    Optional.ofNullable(registry.all().get(name))
                        .filter(current -> current.expiredBy(now))
                        .map(new Removal(catalog.afresh(), registry, action("drop", name))::run))
            .ifPresent(reports::add);
      } catch (RefusedException | EngineException e) {
        reports.add(new Removal.Dropped(name, List.of(), Optional.of(e)));
      }
    }
    return List.copyOf(reports);
  }

  private static String action(String verb, String name) {
    return "Cannot " + verb + " environment " + EnvironmentName.of(name).name();
  }
}
