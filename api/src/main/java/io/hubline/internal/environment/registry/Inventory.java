package io.hubline.internal.environment.registry;

import io.hubline.internal.environment.catalog.CachedCatalog;
import io.hubline.spi.SchemaName;
import io.hubline.spi.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an environment holds, or is about to.
 *
 * @param wholeSchemas the schemas of which every table is to be a live input
 * @param outdated why it must be dropped and created again, if a change to its base has said so
 */
public record Inventory(
    List<Member> members,
    List<SharedVault> vaults,
    List<SchemaName> wholeSchemas,
    @Nullable String outdated,
    Flows flows) {
  public static final Inventory EMPTY =
      new Inventory(List.of(), List.of(), List.of(), null, Flows.NONE);

  /** What the JSON leaves out is empty. */
  public Inventory {
    flows = Objects.requireNonNullElse(flows, Flows.NONE);
    wholeSchemas = Objects.requireNonNullElse(wholeSchemas, List.of());
  }

  public Inventory withWholeSchemas(List<SchemaName> schemas) {
    return new Inventory(members, vaults, schemas.stream().distinct().toList(), outdated, flows);
  }

  /** Returns whether a table or view is made by one of its vaults. */
  public boolean isOfVault(TableName table) {
    return vault(table.schema()).filter(vault -> vault.provides(table.name())).isPresent();
  }

  /** Returns the members by {@link CachedCatalog#key}, in a map that the caller may change. */
  public Map<List<String>, Member> membersByKey() {
    Map<List<String>, Member> byKey = new LinkedHashMap<>();
    members.forEach(member -> byKey.put(CachedCatalog.key(member.table()), member));
    return byKey;
  }

  public Optional<SharedVault> vault(SchemaName schema) {
    return vaults.stream()
        .filter(vault -> CachedCatalog.key(vault.schema()).equals(CachedCatalog.key(schema)))
        .findFirst();
  }

  public Inventory with(Flows more) {
    return new Inventory(members, vaults, wholeSchemas, outdated, flows.and(more));
  }

  public Inventory with(Member member) {
    Map<List<String>, Member> all = membersByKey();
    all.put(CachedCatalog.key(member.table()), member);
    return withMembers(all.values());
  }

  public Inventory withMembers(Collection<Member> all) {
    return new Inventory(List.copyOf(all), vaults, wholeSchemas, outdated, flows);
  }

  /** Returns it marked as outdated. An earlier reason stays. */
  public Inventory outdatedBy(String reason) {
    return outdated == null ? new Inventory(members, vaults, wholeSchemas, reason, flows) : this;
  }

  public Inventory with(SharedVault vault) {
    List<SharedVault> all = new ArrayList<>(vaults);
    vault(vault.schema()).ifPresent(all::remove);
    all.add(vault);
    return new Inventory(members, all, wholeSchemas, outdated, flows);
  }

  /** Returns the model's schemas that it has something of. */
  public List<SchemaName> schemas() {
    return Stream.concat(
            vaults.stream().map(SharedVault::schema),
            members.stream().map(member -> member.table().schema()))
        .distinct()
        .toList();
  }

  /** Returns the part that lies in some of the model's schemas. */
  public Inventory within(Predicate<SchemaName> schemas) {
    return new Inventory(
        members.stream().filter(member -> schemas.test(member.table().schema())).toList(),
        vaults.stream().filter(vault -> schemas.test(vault.schema())).toList(),
        wholeSchemas.stream().filter(schemas).toList(),
        outdated,
        flows);
  }

  public boolean ready() {
    return members.stream().allMatch(Member::ready) && vaults.stream().allMatch(SharedVault::ready);
  }
}
