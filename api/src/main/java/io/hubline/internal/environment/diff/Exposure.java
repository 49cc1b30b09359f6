package io.hubline.internal.environment.diff;

import io.hubline.internal.environment.catalog.CachedCatalog;
import io.hubline.internal.environment.registry.Flows;
import io.hubline.internal.environment.registry.Inventory;
import io.hubline.internal.environment.registry.Member;
import io.hubline.internal.model.Definition;
import io.hubline.internal.vault.Masking;
import io.hubline.spi.SchemaName;
import io.hubline.spi.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the tables and views of an environment to which personal values can flow. */
public final class Exposure {
  private final Flows flows;
  private final Inventory inventory;
  private final Function<SchemaName, Masking> records;
  private final Map<List<String>, Masking> vaults = new HashMap<>();

  /** The tables outside the vaults that hold personal values, by {@link CachedCatalog#key}. */
  private final Map<List<String>, TableName> personal = new HashMap<>();

  /**
   * Follows the recorded flows and the model's.
   *
   * @param records gives the masking of a schema that the model names, whether a vault or not
   */
  public Exposure(Inventory inventory, Definition model, Function<SchemaName, Masking> records) {
    this.flows = inventory.flows().and(Flows.of(model));
    this.inventory = inventory;
    this.records = records;
    flows.landings().stream()
        .filter(landing -> vault(landing.vault()).isPersonal(landing.source()))
        .forEach(landing -> mark(landing.table()));
    int known;
    do {
      known = personal.size();
      flows.tasks().stream()
          .filter(this::readsPersonal)
          .forEach(task -> task.outputs().forEach(this::mark));
    } while (personal.size() > known);
  }

  private void mark(TableName table) {
    personal.put(CachedCatalog.key(table), table);
  }

  Masking vault(SchemaName schema) {
    return vaults.computeIfAbsent(CachedCatalog.key(schema), any -> records.apply(schema));
  }

  private Stream<Masking> ownVaults() {
    return inventory.vaults().stream().map(shared -> vault(shared.schema()));
  }

  /** A task that lists no input may read any of the vault. */
  private boolean readsPersonal(Flows.TaskFlow task) {
    if (task.inputs().isEmpty() && task.inputSchemas().isEmpty()) {
      return ownVaults().anyMatch(Masking::any);
    }
    return task.inputs().stream().anyMatch(this::isPersonal)
        || task.inputSchemas().stream().anyMatch(this::holdsPersonal);
  }

  private boolean holdsPersonal(SchemaName schema) {
    return vault(schema).any()
        || personal.values().stream()
            .anyMatch(table -> CachedCatalog.key(table.schema()).equals(CachedCatalog.key(schema)));
  }

  /** Returns whether a table holds personal values, or a vault's view reads one that does. */
  boolean isPersonal(TableName table) {
    return personal.containsKey(CachedCatalog.key(table)) || readsPersonal(table);
  }

  private boolean readsPersonal(TableName table) {
    Masking vault = vault(table.schema());
    Set<String> names = vault.behind(table.name());
    return vault.reachesPersonal(table.name())
        || personal.values().stream()
            .filter(other -> !other.equals(table))
            .anyMatch(other -> names.contains(CachedCatalog.key(other.name())));
  }

  /** Returns which columns of an output, a landing table or a materialized input are masked. */
  Predicate<String> masked(Member member) {
    List<String> key = CachedCatalog.key(member.table());
    Predicate<TableName> isIt = table -> CachedCatalog.key(table).equals(key);
    List<Flows.TaskFlow> writers =
        flows.tasks().stream().filter(task -> task.outputs().stream().anyMatch(isIt)).toList();
    List<Flows.LandingFlow> drains =
        flows.landings().stream().filter(landing -> isIt.test(landing.table())).toList();
    boolean unrecorded =
        member.use() != Member.Use.MATERIALIZED && writers.isEmpty() && drains.isEmpty();
    if (writers.stream().anyMatch(this::readsPersonal)
        || vault(member.table().schema()).reachesPersonal(member.table().name())
        || (unrecorded && ownVaults().anyMatch(Masking::any))) {
      return column -> true;
    }
    // A pipeline can read the vault without listing it, so a personal column's name counts too.
    Set<String> names =
        writers.isEmpty()
            ? Set.of()
            : ownVaults().flatMap(each -> each.columnNames().stream()).collect(Collectors.toSet());
    return drains.stream()
        .map(landing -> vault(landing.vault()).ofInput(landing.source()))
        .reduce(column -> names.contains(CachedCatalog.key(column)), Predicate::or);
  }
}
