package io.hubline.internal.environment.registry;

import io.hubline.EnvironmentReport;
import io.hubline.internal.environment.catalog.CachedCatalog;
import io.hubline.internal.environment.catalog.RecordedColumn;
import io.hubline.internal.model.TableNaming;
import io.hubline.spi.SchemaName;
import io.hubline.spi.TableName;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A vault in an environment.
 *
 * @param schema its name outside any environment
 * @param ready false until the environment's vault has recorded what it took from the base
 * @param tables the tables that were taken from the base
 * @param written the targets of the covered sources
 * @param names every table and view that creating it makes, known before the vault records them
 * @param unmodelled the base's tables that the environment's model lacks
 * @param floor the last load time of the base
 * @param asKnownAt the time after which the base's batches are left out, if one was given
 */
public record SharedVault(
    SchemaName schema,
    boolean ready,
    List<Frozen> tables,
    List<String> written,
    List<String> names,
    List<String> unmodelled,
    LocalDateTime floor,
    @Nullable LocalDateTime asKnownAt) {

  /** What the JSON leaves out is empty. */
  public SharedVault {
    unmodelled = Objects.requireNonNullElse(unmodelled, List.of());
  }

  /**
   * A table as the base had it.
   *
   * @param columns those that it had then
   * @param anchors the snapshots that an overlay rests on
   */
  public record Frozen(
      String table,
      EnvironmentReport.Form form,
      List<RecordedColumn> columns,
      List<Anchor> anchors) {}

  /** A snapshot's table, and what tells whether the snapshot still holds. */
  public record Anchor(TableName table, String point) {}

  /** Returns whether a load time is not after {@link #asKnownAt}. */
  public boolean wasKnown(LocalDateTime loadTime) {
    return asKnownAt == null || !loadTime.isAfter(asKnownAt);
  }

  public SharedVault finished() {
    return new SharedVault(schema, true, tables, written, names, unmodelled, floor, asKnownAt);
  }

  public SharedVault frozenAs(
      List<Frozen> frozen, LocalDateTime lastLoad, @Nullable LocalDateTime known) {
    return new SharedVault(schema, ready, frozen, written, names, unmodelled, lastLoad, known);
  }

  /** Returns it once some tables' overlays rest on copies, and no longer on the base. */
  public SharedVault withoutAnchors(Set<String> copied) {
    return frozenAs(
        tables.stream()
            .map(
                old ->
                    copied.contains(old.table())
                        ? new Frozen(old.table(), old.form(), old.columns(), List.of())
                        : old)
            .toList(),
        floor,
        asKnownAt);
  }

  /** Returns whether a table or view in the vault's schema is the vault's own. */
  public boolean provides(String table) {
    return names.contains(CachedCatalog.key(table))
        || CachedCatalog.key(table).startsWith(TableNaming.RESERVED);
  }

  public Optional<Frozen> table(String name) {
    return tables.stream().filter(frozen -> frozen.table().equals(name)).findFirst();
  }
}
