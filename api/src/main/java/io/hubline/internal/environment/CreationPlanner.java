package io.hubline.internal.environment;

import io.hubline.Environment;
import io.hubline.EnvironmentReport;
import io.hubline.EnvironmentRequest;
import io.hubline.internal.environment.catalog.CachedCatalog;
import io.hubline.internal.environment.registry.Ancestry;
import io.hubline.internal.environment.registry.Flows;
import io.hubline.internal.environment.registry.Inventory;
import io.hubline.internal.environment.registry.Member;
import io.hubline.internal.environment.registry.Obstacles;
import io.hubline.internal.environment.registry.Registration;
import io.hubline.internal.environment.registry.Registry;
import io.hubline.internal.environment.registry.SchemaOwnership;
import io.hubline.internal.environment.tables.Coverage;
import io.hubline.internal.environment.tables.InputPlanner;
import io.hubline.internal.environment.tables.MemberContext;
import io.hubline.internal.environment.tables.OutputPlanner;
import io.hubline.internal.environment.tables.TableChange;
import io.hubline.internal.environment.vault.FrozenRows;
import io.hubline.internal.environment.vault.VaultFork;
import io.hubline.internal.model.Definition;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.deploy.UnrecordedModels;
import io.hubline.spi.SchemaName;
import io.hubline.spi.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a request into a blueprint, or refuses it with every reason at once. It only reads. */
final class CreationPlanner {
  private final CachedCatalog catalog;
  private final Registry registry;
  private final Definition model;
  private final EnvironmentRequest request;
  private final UnrecordedModels unrecorded;
  private final Obstacles obstacles;
  private final List<String> warnings = new ArrayList<>();

  CreationPlanner(
      CachedCatalog catalog,
      Registry registry,
      Definition model,
      EnvironmentRequest request,
      UnrecordedModels unrecorded) {
    this.catalog = catalog;
    this.registry = registry;
    this.model = model;
    this.request = request;
    this.unrecorded = unrecorded;
    this.obstacles = new Obstacles(action(request));
  }

  static String action(EnvironmentRequest request) {
    return "Cannot create environment " + request.name();
  }

  Blueprint plan() {
    Coverage scope = Coverage.of(catalog, model, request, obstacles);
    Map<String, Registration> all = registry.all();
    Registration old = all.get(request.name());
    Registration entry = claim(old, scope);
    SchemaOwnership.check(entry, all, obstacles);
    obstacles.refuseIfAny();

    Inventory inventory = old == null ? Inventory.EMPTY : registry.inventory(old);
    FrozenRows.requireIntact(catalog, entry, inventory, obstacles);
    if (request.asKnownAt().isPresent() && scope.sources().isEmpty()) {
      obstacles.add("only a vault can be frozen as it was known, and no source is covered");
    }
    obstacles.refuseIfAny();
    Ancestry ancestry = new Ancestry(catalog, registry, all, entry);
    Optional<VaultFork> vault =
        scope.sources().isEmpty()
            ? Optional.empty()
            : Optional.of(
                new VaultFork(
                    catalog, model, scope.sources(), entry, inventory, ancestry, unrecorded));
    vault.ifPresent(fork -> fork.validate(request.asKnownAt(), obstacles, warnings::add));
    Inventory withVault = vault.map(fork -> inventory.with(fork.intent())).orElse(inventory);
    Coverage tables = scope.without(withVault::isOfVault);

    List<String> preparation = new ArrayList<>();
    entry.owned().stream()
        .filter(schema -> !catalog.exists(schema))
        .forEach(schema -> preparation.add(catalog.ddl().createSchema(catalog.resolve(schema))));
    Map<List<String>, Member> members = inventory.membersByKey();
    Map<List<String>, Member> others = inventory.membersByKey();
    tables.inputs().forEach(table -> others.remove(CachedCatalog.key(table)));
    tables.outputs().forEach(output -> others.remove(CachedCatalog.key(output.table())));

    catalog.prefetch(
        Stream.of(
                tables.inputs().stream(),
                tables.outputs().stream().map(Coverage.WrittenTable::table),
                others.values().stream().map(Member::table))
            .flatMap(Function.identity())
            .map(entry::inBase)
            .toList());
    MemberContext context = new MemberContext(catalog, entry, inventory, ancestry, obstacles);
    InputPlanner planner = new InputPlanner(context);
    OutputPlanner outputs = new OutputPlanner(context, model);
    List<String> retirement = new ArrayList<>();
    List<TableChange> changes = new ArrayList<>();
    tables
        .inputs()
        .forEach(table -> planner.input(table, request.pinned()).ifPresent(changes::add));
    tables
        .outputs()
        .forEach(
            output ->
                outputs
                    .output(
                        output,
                        !output.landingOf().isEmpty()
                            && vault.isPresent()
                            && vault.get().areNew(output.landingOf()))
                    .ifPresent(changes::add));
    for (Member other : others.values()) {
      if (withVault.isOfVault(other.table()) || isObsolete(other, entry)) {
        retirement.addAll(retire(other, entry));
        members.remove(CachedCatalog.key(other.table()));
      } else if (other.use() == Member.Use.INPUT || other.use() == Member.Use.MATERIALIZED) {
        planner.input(other.table(), false).ifPresent(changes::add);
      }
    }
    checkOutputs(scope, changes, entry, all.keySet());
    checkViews(changes, vault, entry);
    obstacles.refuseIfAny();
    changes.forEach(
        change -> members.put(CachedCatalog.key(change.member().table()), change.member()));
    Inventory next =
        withVault
            .withMembers(members.values())
            .withWholeSchemas(followed(scope, inventory))
            .with(Flows.of(model));
    return new Blueprint(
        entry, next, retirement, preparation, changes, vault, warnings, old == null);
  }

  /** Inputs are views of the base, and so are the tables of a vault that cannot be cloned. */
  private void checkViews(
      List<TableChange> changes, Optional<VaultFork> vault, Registration entry) {
    Stream.concat(
            changes.stream()
                .map(TableChange::member)
                .filter(Member::isView)
                .map(member -> member.table().schema()),
            vault.filter(VaultFork::sharesBase).map(fork -> fork.intent().schema()).stream())
        .map(schema -> catalog.resolve(entry.here(schema)))
        .distinct()
        .filter(schema -> !catalog.services().engine().catalog().storesViews(schema))
        .forEach(
            schema ->
                obstacles.add(
                    schema
                        + " would read the base through views, and its catalog stores no views"));
  }

  /** A mistyped base or key must not pass for a new table or column without a word. */
  private void checkOutputs(
      Coverage scope, List<TableChange> changes, Registration entry, Set<String> registered) {
    List<String> added =
        changes.stream()
            .map(TableChange::member)
            .filter(member -> member.form() == EnvironmentReport.Form.NEW)
            .map(member -> entry.inBase(member.table()).toString())
            .toList();
    boolean baseIsUnknown =
        entry.base().filter(base -> !registered.contains(base)).isPresent()
            && scope.schemas(model).map(entry::inBase).noneMatch(catalog::exists);
    if (!added.isEmpty() && baseIsUnknown) {
      obstacles.add(
          "the base "
              + entry.baseName()
              + " has none of the model's schemas, so it lacks "
              + Obstacles.some(added));
    } else if (!added.isEmpty() && !obstacles.isEmpty()) {
      obstacles.add(
          "the base also lacks the outputs " + Obstacles.some(added) + ", which would be new");
    }
    for (Coverage.WrittenTable output : scope.outputs()) {
      TableName table = entry.inBase(output.table());
      for (String column : output.match().key()) {
        if (catalog
            .find(table)
            .filter(found -> CachedCatalog.column(catalog.columns(found), column).isEmpty())
            .isPresent()) {
          warnings.add(
              table
                  + " has no column "
                  + column
                  + " of its key, so a diff will compare whole rows");
        }
      }
    }
  }

  /** Returns the schemas whose new tables {@code env check} is to report. */
  private List<SchemaName> followed(Coverage scope, Inventory old) {
    boolean coversAll = request.tasks().isEmpty() && request.sources().isEmpty();
    return Sql.all(
        coversAll ? List.of() : old.wholeSchemas(),
        request.pinned() ? List.of() : scope.wholeSchemas());
  }

  /** Returns the registry entry that reserves the environment's schemas. */
  private Registration claim(@Nullable Registration old, Coverage scope) {
    Instant now = catalog.now();
    String base = request.base().orElse(null);
    Registration start =
        old != null
            ? old
            : new Registration(
                request.name(), base, 0, Environment.State.INCOMPLETE, List.of(), now, null);
    if (!Objects.equals(start.baseName(), base)) {
      obstacles.add(
          "it exists and is based on "
              + start.describeBase()
              + ". Name that base, or drop it first");
    }
    if (start.state() == Environment.State.DROPPING) {
      obstacles.add("it is " + SchemaOwnership.unready(start));
    }
    Map<List<String>, SchemaName> owned = new LinkedHashMap<>();
    start.owned().forEach(schema -> owned.put(CachedCatalog.key(schema), schema));
    scope
        .schemas(model)
        .map(start::here)
        .forEach(
            schema -> {
              if (owned.putIfAbsent(CachedCatalog.key(schema), schema) == null) {
                SchemaOwnership.checkNew(catalog, schema, model, obstacles);
              }
            });
    return new Registration(
        start.name(),
        start.baseName(),
        start.revision() + 1,
        Environment.State.INCOMPLETE,
        List.copyOf(owned.values()),
        start.createdAt(),
        request.ttl().map(now::plus).orElse(start.expiry()));
  }

  /** Returns whether a member that the request does not cover is of no more use. */
  private boolean isObsolete(Member member, Registration entry) {
    if (member.use() == Member.Use.OUTPUT || member.use() == Member.Use.LANDING) {
      return !member.ready() || catalog.find(entry.here(member.table())).isEmpty();
    }
    return (member.isView() || !member.ready())
        && catalog.find(entry.inBase(member.table())).isEmpty();
  }

  private List<String> retire(Member member, Registration entry) {
    TableName name = entry.here(member.table());
    Optional<CachedCatalog.TableOrView> found = catalog.find(name);
    if (found.isPresent()
        && member.ready()
        && (member.use() != Member.Use.INPUT || !member.accountsFor(found.get().kind()))) {
      obstacles.add(
          name + " holds rows of its own, and its name is now needed. Drop the environment first");
    }
    return found.map(catalog::drop).stream().toList();
  }
}
