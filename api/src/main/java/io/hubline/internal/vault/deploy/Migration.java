package io.hubline.internal.vault.deploy;

import io.hubline.RefusedException;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.model.Pit;
import io.hubline.internal.model.Source;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Layout;
import io.hubline.internal.vault.Manifest;
import io.hubline.internal.vault.Overlay;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import io.hubline.spi.ColumnInfo;
import io.hubline.spi.TableSpec;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The changes that take a deployed vault to a model. Working them out writes nothing, so a refusal
 * leaves the vault as it was. The manifest is recorded after them, and what a deploy that died
 * before then has left is recognised and redone.
 */
final class Migration {
  private final Vault model;
  private final Manifest from;
  private final SchemaFacts facts;
  private final Map<String, TableShape> tables;
  private final Map<String, Overlay> overlays;
  private final Map<String, Map<String, String>> keys;
  private final List<Change> changes = new ArrayList<>();
  private final List<Change> marts = new ArrayList<>();
  private final List<String> refusals = new ArrayList<>();
  private final Set<String> changed = new HashSet<>();
  private LocalDateTime floor;
  private boolean disturbsLoads;

  /**
   * What a deploy is asked to do, besides bringing the vault to the model.
   *
   * @param detached derived tables that are to lose their overlay
   * @param sameKeys whether the user vouches for a changed origin of a key
   */
  record Terms(Set<String> detached, boolean sameKeys) {
    static final Terms USUAL = new Terms(Set.of(), false);
  }

  /** Works out the changes. Call {@link #allowed} before making them. */
  Migration(Vault model, Manifest from, SchemaFacts facts, Terms terms) {
    this.model = model;
    this.from = from;
    this.facts = facts;
    this.tables = new LinkedHashMap<>(from.tables());
    this.overlays = new LinkedHashMap<>(from.overlays());
    this.keys = new LinkedHashMap<>(from.keys());
    this.floor = from.floor();
    if (from.hash() != model.algorithm()) {
      rehash();
    }
    terms.detached().stream()
        .filter(overlays::containsKey)
        .map(model::shape)
        .forEach(table -> recreate(table, table));
    model.tables().values().forEach(this::plan);
    model.model().sources().values().forEach(source -> planKeys(source, terms.sameKeys()));
    if (from.format() < Manifest.FORMAT) {
      planUpgrade();
    }
    if (facts.storesViews()) {
      model.model().pits().forEach(this::planMart);
    }
  }

  /**
   * Returns this migration.
   *
   * @throws RefusedException naming every change that would alter stored meaning, or all that needs
   *     a view that the catalog cannot store
   */
  Migration allowed() {
    if (!facts.storesViews()) {
      UnstoredViews.requireUnneeded(model);
    }
    if (!refusals.isEmpty()) {
      throw new RefusedException(
          "Cannot deploy the model to "
              + model.schema()
              + ", as it would alter what is stored:\n  "
              + String.join("\n  ", refusals));
    }
    return this;
  }

  /** Returns whether a vault has all of a model's tables and keys as the model declares them. */
  static boolean isDeployed(Vault model, Manifest deployed) {
    return deployed.format() == Manifest.FORMAT
        && deployed.hash() == model.algorithm()
        && deployed.tables().entrySet().containsAll(model.tables().entrySet())
        && model.model().sources().values().stream()
            .allMatch(
                source ->
                    deployed
                        .keys()
                        .getOrDefault(source.name(), Map.of())
                        .entrySet()
                        .containsAll(new SourceKeys(model, source).facts().entrySet()));
  }

  /** Returns every change, in an order that works. */
  List<Change> changes() {
    return Sql.all(changes, marts);
  }

  /** Returns the changes in rounds, within which none depends on another. */
  List<List<Change>> rounds() {
    return List.of(changes, marts);
  }

  /** Returns whether a deployed table is altered or dropped, so that no batch may run meanwhile. */
  boolean disturbsLoads() {
    return disturbsLoads;
  }

  /** Returns the manifest after the changes. Any of them may outdate the user's views. */
  Manifest result() {
    Map<String, String> views = new LinkedHashMap<>(from.views());
    if (!changes().isEmpty()) {
      views.replaceAll((name, text) -> "");
    }
    return new Manifest(
        Manifest.FORMAT,
        model.algorithm(),
        tables,
        keys,
        views,
        overlays,
        floor,
        from.declared(),
        from.unbuilt(),
        Map.of());
  }

  private void rehash() {
    if (from.tables().values().stream().anyMatch(this::holdsRows)) {
      refusals.add("the hash would change from " + from.hash() + " to " + model.algorithm());
      return;
    }
    from.tables()
        .values()
        .forEach(table -> recreate(table, model.tables().getOrDefault(table.name(), table)));
  }

  private void plan(TableShape table) {
    String name = table.name();
    TableShape old = from.tables().get(name);
    if (changed.contains(name)) {
      return;
    }
    if (old == null) {
      planNew(table);
    } else if (!facts.exists(layout().write(name).name()) && !facts.exists(name)) {
      recreate(old, table);
    } else if (!facts.exists(name)) {
      planLostOverlayView(old, table);
    } else if (!old.equals(table)) {
      planChange(old, table);
    } else if (table.purpose() == TableSpec.Purpose.HISTORY
        && !table.views().stream().allMatch(facts::exists)) {
      restoreViews(table);
    }
  }

  /** Without its overlay view a table cannot be read, so a change to it cannot be judged. */
  private void planLostOverlayView(TableShape old, TableShape table) {
    if (old.equals(table)) {
      restoreViews(old);
    } else {
      refusals.add(
          "the view " + old.name() + " is missing: deploy the last model once, to restore it");
    }
  }

  private void planNew(TableShape table) {
    String name = table.name();
    if (!facts.exists(name)) {
      table.views().stream().filter(facts::exists).forEach(this::refuseForeign);
      create("created " + name, List.of(), table);
    } else if (isLeftOver(table)) {
      create("created " + name, ddl().drop(table), table);
    } else {
      refuseForeign(name);
    }
  }

  private boolean isLeftOver(TableShape table) {
    List<String> found = facts.columns(table.name()).stream().map(ColumnInfo::name).toList();
    boolean looksOurs =
        table.purpose() == TableSpec.Purpose.DERIVED
            ? found.contains(Metadata.SNAPSHOT_TS)
            : found.containsAll(
                List.of(Metadata.LOAD_TS, Metadata.RECORD_SOURCE, Metadata.BATCH_ID));
    return (looksOurs || table.name().startsWith("hubline_")) && !facts.holdsRows(table.name());
  }

  private void refuseForeign(String name) {
    refusals.add(name + " exists, and Hubline did not create it");
  }

  private void planChange(TableShape old, TableShape table) {
    Alteration alteration = new Alteration(model.withOverlays(overlays), facts, old, table);
    if (alteration.breaks.isEmpty()) {
      alter(old, table, alteration);
    } else if (holdsRows(old)) {
      alteration.breaks.forEach(
          reason -> refusals.add(table.name() + " holds rows, and " + reason));
    } else {
      recreate(old, table);
    }
  }

  private void alter(TableShape old, TableShape table, Alteration alteration) {
    if (!Objects.equals(
        old.traits().get(TableShape.SOURCE), table.traits().get(TableShape.SOURCE))) {
      // Restatements are ordered by load time, which otherwise rises only within a source.
      floor = Collections.max(List.of(floor, facts.lastLoadTime()));
    }
    tables.put(table.name(), table);
    overlays.computeIfPresent(table.name(), (name, before) -> alteration.overlay);
    changed.add(table.name());
    disturbsLoads |= !alteration.statements.isEmpty();
    String description =
        alteration.notes.isEmpty()
            ? "recorded its new settings"
            : String.join(", ", alteration.notes);
    changes.add(
        new Change(
            table.name() + ": " + description, Sql.all(alteration.statements, ddl().views(table))));
  }

  private boolean holdsRows(TableShape table) {
    return table.purpose() != TableSpec.Purpose.DERIVED
        && facts.exists(table.name())
        && facts.holdsRows(table.name());
  }

  private void recreate(TableShape old, TableShape table) {
    List<String> drop = ddl().drop(old);
    overlays.remove(table.name());
    disturbsLoads = true;
    create("created " + table.name() + " anew", drop, table);
  }

  private void create(String description, List<String> before, TableShape table) {
    List<String> ghost = table.isTarget() ? List.of(ddl().insertGhost(table)) : List.of();
    tables.put(table.name(), table);
    changed.add(table.name());
    changes.add(
        new Change(description, Sql.all(before, ddl().create(table), ghost, ddl().views(table))));
  }

  private void planKeys(Source source, boolean sameKeys) {
    Map<String, String> recorded = new LinkedHashMap<>(keys.getOrDefault(source.name(), Map.of()));
    SourceKeys declared = new SourceKeys(model, source);
    List<String> breaks = new ArrayList<>(declared.changedColumns(recorded));
    List<String> origins = declared.changedOrigins(recorded);
    if (!sameKeys) {
      origins.forEach(
          reason -> breaks.add(reason + "; if every key stays the same, deploy with --same-keys"));
    } else if (!origins.isEmpty()) {
      changes.add(
          new Change(
              "source " + source.name() + ": recorded the new origin of its keys", List.of()));
    }
    if (!breaks.isEmpty() && facts.hasWritten(source)) {
      breaks.forEach(
          reason -> refusals.add("source " + source.name() + " has been loaded, and " + reason));
    }
    recorded.putAll(declared.facts());
    keys.put(source.name(), recorded);
  }

  /** The model's new tables and columns have been planned, as for any change of a model. */
  private void planUpgrade() {
    disturbsLoads = true;
    changes.add(
        0,
        new Change(
            "upgraded the vault from format " + from.format() + " to " + Manifest.FORMAT,
            ddl().journal(facts).stream().flatMap(List::stream).toList()));
    for (TableShape table : tables.values()) {
      String name = table.name();
      if (!changed.contains(name) && facts.exists(layout().write(name).name())) {
        restoreViews(table);
      }
    }
  }

  private void restoreViews(TableShape table) {
    List<String> views = ddl().views(table);
    if (!views.isEmpty()) {
      changed.add(table.name());
      changes.add(new Change("created the views of " + table.name(), views));
    }
  }

  private void planMart(Pit pit) {
    if (!changed.isEmpty() || !facts.exists(pit.martView())) {
      marts.add(new Change("created " + pit.martView(), List.of(ddl().mart(pit))));
    }
  }

  private Layout layout() {
    return new Layout(model.schema(), overlays);
  }

  private TableDdl ddl() {
    return new TableDdl(model.withOverlays(overlays), facts.storesViews());
  }
}
