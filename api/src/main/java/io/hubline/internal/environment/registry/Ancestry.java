package io.hubline.internal.environment.registry;

import io.hubline.EnvironmentReport;
import io.hubline.internal.environment.catalog.CachedCatalog;
import io.hubline.internal.environment.catalog.RecordedColumn;
import io.hubline.spi.Catalog;
import io.hubline.spi.SchemaName;
import io.hubline.spi.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** An environment's base, and the bases behind that, as far as Hubline created them. */
public final class Ancestry {
  private final CachedCatalog catalog;
  private final Registration entry;
  private final List<Ancestor> ancestors = new ArrayList<>();

  private record Ancestor(
      Registration entry, Inventory inventory, Map<List<String>, Member> members) {}

  public Ancestry(
      CachedCatalog catalog, Registry registry, Map<String, Registration> all, Registration entry) {
    this.catalog = catalog;
    this.entry = entry;
    for (Registration ancestor : ancestors(all, entry)) {
      Inventory inventory = registry.inventory(ancestor);
      ancestors.add(new Ancestor(ancestor, inventory, inventory.membersByKey()));
    }
  }

  /** Returns the registered bases, nearest first. */
  public static List<Registration> ancestors(Map<String, Registration> all, Registration entry) {
    List<Registration> ancestors = new ArrayList<>();
    Optional<Registration> next = entry.base().map(all::get);
    while (next.isPresent() && !ancestors.contains(next.get())) {
      ancestors.add(next.get());
      next = next.get().base().map(all::get);
    }
    return ancestors;
  }

  /** Returns where each base keeps a schema, nearest first, and last the plain schema itself. */
  public static List<SchemaName> bases(
      Map<String, Registration> all, Registration entry, SchemaName schema) {
    Stream<SchemaName> places =
        Stream.concat(Stream.of(entry), ancestors(all, entry).stream())
            .map(each -> each.inBase(schema));
    return Stream.concat(places, Stream.of(schema)).distinct().toList();
  }

  /** Returns the base's vault, if the base is an environment that has it. */
  public Optional<SharedVault> baseVault(SchemaName vault) {
    return ancestors.stream().findFirst().flatMap(base -> base.inventory().vault(vault));
  }

  /** Returns the base's table or view. */
  public Optional<CachedCatalog.TableOrView> source(TableName table) {
    return catalog.find(entry.inBase(table));
  }

  /**
   * Returns the table behind the live views of the bases. It has the same rows, and unlike a view
   * it has partitioning and can be cloned.
   */
  public CachedCatalog.TableOrView behind(TableName table, CachedCatalog.TableOrView source) {
    CachedCatalog.TableOrView nearest = source;
    for (Ancestor ancestor : ancestors) {
      Member member = ancestor.members().get(CachedCatalog.key(table));
      if (member == null
          || member.form() != EnvironmentReport.Form.VIEW
          || nearest.kind() != Catalog.Kind.VIEW) {
        break;
      }
      Optional<CachedCatalog.TableOrView> next =
          catalog
              .find(ancestor.entry().inBase(table))
              .filter(found -> RecordedColumn.of(catalog.columns(found)).equals(member.columns()));
      if (next.isEmpty()) {
        break;
      }
      nearest = next.get();
    }
    return nearest;
  }
}
