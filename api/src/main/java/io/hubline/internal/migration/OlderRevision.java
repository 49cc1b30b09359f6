package io.hubline.internal.migration;

import io.hubline.internal.model.Lineage;
import io.hubline.internal.vault.DeclaredModel;
import io.hubline.internal.vault.Manifest;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.deploy.Difference;
import io.hubline.internal.vault.deploy.Outline;
import io.hubline.internal.vault.deploy.Part;
import io.hubline.internal.vault.deploy.SourceKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Compares a model with a revision on what formats 1 and 2 recorded: the shapes of tables, the keys
 * of sources and the text of views. Such a revision also lists the parts that had left the model,
 * and does not tell them apart.
 */
final class OlderRevision {
  private final Vault modelled;
  private final Manifest manifest;
  private final Outline recorded;
  private final Outline wanted;

  OlderRevision(Vault modelled, Manifest manifest) {
    this.modelled = modelled;
    this.manifest = manifest;
    Map<String, Map<String, String>> keys = new TreeMap<>();
    Map<String, String> views = new TreeMap<>();
    modelled
        .model()
        .sources()
        .forEach((name, source) -> keys.put(name, new SourceKeys(modelled, source).facts()));
    modelled.model().views().forEach((name, query) -> views.put(name, modelled.viewSql(query)));
    this.recorded =
        Outline.of(manifest, declared(manifest.keys(), manifest.tables(), manifest.views()));
    this.wanted =
        comparable(
            Outline.of(
                modelled.algorithm(), modelled.tables(), declared(keys, modelled.tables(), views)));
  }

  private static DeclaredModel declared(
      Map<String, Map<String, String>> keys,
      Map<String, TableShape> shapes,
      Map<String, String> texts) {
    Map<String, Map<String, String>> tables = new TreeMap<>();
    shapes.keySet().forEach(table -> tables.put(table, Map.of()));
    Map<String, String> views = new TreeMap<>(texts);
    views.replaceAll((name, text) -> Lineage.withoutLayout(text));
    return new DeclaredModel(keys, tables, views, List.of(), false);
  }

  /** Drops the origins that format 1 did not record, and adds the keys that had left a source. */
  private Outline comparable(Outline outline) {
    Map<Part, Map<String, String>> parts = new TreeMap<>();
    outline
        .parts()
        .forEach(
            (part, declared) -> {
              Map<String, String> settings = new TreeMap<>(declared);
              Map<String, String> stored = recorded.settings(part);
              if (part.kind() == Part.Kind.SOURCE) {
                settings
                    .keySet()
                    .removeIf(name -> SourceKeys.isOrigin(name) && !stored.containsKey(name));
                stored.forEach(settings::putIfAbsent);
              }
              parts.put(part, settings);
            });
    return new Outline(parts);
  }

  /** Returns whether the revision has every part of the model, as the model has it. */
  boolean includesModel() {
    return contradictions().isEmpty();
  }

  /** Returns the parts that the revision has and the model lacks. */
  List<Part> surplus() {
    return recorded.beyond(wanted);
  }

  private List<Difference> contradictions() {
    return wanted.differencesFrom(recorded).stream()
        .filter(difference -> wanted.has(difference.part()))
        .toList();
  }

  /** Returns the differences. A table that only a deploy of the model would add is one too. */
  List<Difference> differences() {
    List<Difference> differences = new ArrayList<>(wanted.differencesFrom(recorded));
    modelled.tables().values().stream()
        .filter(table -> !table.equals(manifest.tables().get(table.name())))
        .map(table -> Part.table(table.owner()))
        .distinct()
        .filter(part -> recorded.has(part) && wanted.changedSettings(part, recorded).isEmpty())
        .forEach(
            part ->
                differences.add(
                    new Difference(
                        part, "the deployed model must first be deployed by this release")));
    for (Part part : surplus()) {
      TableShape table = part.kind() == Part.Kind.TABLE ? manifest.tables().get(part.name()) : null;
      String source = table == null ? null : table.traits().get(TableShape.SOURCE);
      if (source != null && wanted.has(Part.source(source))) {
        differences.add(
            new Difference(Part.source(source), "the deployed model also loads " + part.name()));
      }
    }
    return differences;
  }
}
