package io.hubline.internal.migration;

import io.hubline.internal.environment.catalog.CachedCatalog;
import io.hubline.internal.environment.registry.Inventory;
import io.hubline.internal.environment.registry.Member;
import io.hubline.internal.environment.registry.Registration;
import io.hubline.internal.environment.registry.Registry;
import io.hubline.internal.environment.tables.SeedQueries;
import io.hubline.internal.model.Seed;
import io.hubline.internal.sql.StoredJson;
import io.hubline.internal.sql.run.Services;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Converts the environment registry. The release of format 1 recorded an output's range seed by its
 * column and bounds, and the registry now holds the query of the seeded rows.
 */
final class RangeSeeds {
  private final CachedCatalog catalog;
  private final Registry registry;

  RangeSeeds(Services services) {
    this.catalog = new CachedCatalog(services);
    this.registry = new Registry(catalog);
  }

  /** Converts every environment that has such a seed. */
  static void convert(Services services) {
    RangeSeeds seeds = new RangeSeeds(services);
    seeds.registry.all().keySet().forEach(seeds::convert);
  }

  void convert(String environment) {
    if (needsConversion(environment)) {
      registry.locked(
          environment,
          () -> {
            Optional<Registration> entry = Optional.ofNullable(registry.all().get(environment));
            entry.ifPresent(this::rewrite);
            return entry;
          });
    }
  }

  boolean needsConversion(String environment) {
    Registration entry = registry.all().get(environment);
    return entry != null && !ranges(entry).isEmpty();
  }

  private void rewrite(Registration entry) {
    Inventory inventory = registry.inventory(entry);
    List<Member> members = new ArrayList<>(inventory.members());
    ranges(entry)
        .forEach(
            (place, range) -> {
              Member member = members.get(place);
              members.set(place, member.seededWith(rows(entry, member, range).orElse(null)));
            });
    registry.write(entry.next(entry.state()), inventory.withMembers(members));
  }

  /** Returns each range by its member's place in the inventory. */
  private Map<Integer, Seed.Range> ranges(Registration entry) {
    Map<Integer, Seed.Range> ranges = new TreeMap<>();
    if (StoredJson.read(Object.class, registry.inventoryJson(entry)) instanceof Map<?, ?> json
        && json.get("members") instanceof List<?> members) {
      for (int place = 0; place < members.size(); place++) {
        if (members.get(place) instanceof Map<?, ?> member
            && member.get("range") instanceof Map<?, ?> range) {
          ranges.put(
              place,
              new Seed.Range(
                  String.valueOf(range.get("column")),
                  String.valueOf(range.get("from")),
                  String.valueOf(range.get("to"))));
        }
      }
    }
    return ranges;
  }

  /** Returns empty if the base has lost the table, or has lost or retyped the column. */
  private Optional<Member.Seeded> rows(Registration entry, Member member, Seed.Range range) {
    try {
      return catalog
          .find(entry.inBase(member.table()))
          .map(base -> SeedQueries.of(catalog, range, base));
    } catch (IllegalArgumentException unfit) {
      return Optional.empty();
    }
  }
}
