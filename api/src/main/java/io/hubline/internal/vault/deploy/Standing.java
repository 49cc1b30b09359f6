package io.hubline.internal.vault.deploy;

import io.hubline.RefusedException;
import io.hubline.internal.vault.DeclaredModel;
import io.hubline.internal.vault.Manifest;
import io.hubline.internal.vault.PersonalData;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** How a caller's model stands to the one that a vault has deployed. */
final class Standing {
  private final Vault model;
  private final Outline outline;
  private final Manifest deployed;

  Standing(Vault model, Outline outline, Manifest deployed) {
    this.model = model;
    this.outline = outline;
    this.deployed = deployed;
  }

  /** Returns whether the model is the deployed one, with all its tables and views in place. */
  boolean isDeployed() {
    DeclaredModel declared = deployed.declared();
    return declared != null
        && deployed.format() == Manifest.FORMAT
        && outline.equals(Outline.of(deployed, declared))
        && deployed.tables().entrySet().containsAll(model.tables().entrySet())
        && declared.views().keySet().stream()
            .noneMatch(view -> deployed.views().getOrDefault(view, "").isEmpty());
  }

  /**
   * Returns whether the model is one that the vault had before its present one.
   *
   * @param older reads the vault's revisions of older formats
   */
  boolean isSuperseded(Migration.Intent intent, Supplier<List<Manifest>> older) {
    DeclaredModel declared = deployed.declared();
    if (declared == null) {
      return isSupersededInOlderFormat(intent, older);
    }
    Outline present = Outline.of(deployed, declared);
    if (outline.equals(present)) {
      return false;
    } else if (declared.superseded().contains(outline.digest())) {
      return true;
    }
    // An older revision is no evidence against a model that it cannot tell from the present one.
    boolean alike =
        present.beyond(outline).isEmpty()
            && (declared.provisional() || outline.beyond(present).isEmpty())
            && new OlderRevision(model, deployed).includesModel();
    return !alike
        && older.get().stream()
            .map(manifest -> new OlderRevision(model, manifest))
            .anyMatch(
                revision ->
                    revision.includesModel()
                        && revision.surplus().stream().noneMatch(present::has));
  }

  /**
   * A model that only lacks some parts may be an earlier one, or those parts may have left it. That
   * matters only to a deploy, as a load takes nothing away.
   */
  private boolean isSupersededInOlderFormat(
      Migration.Intent intent, Supplier<List<Manifest>> older) {
    OlderRevision latest = new OlderRevision(model, deployed);
    boolean included = latest.includesModel();
    if (included && (intent == Migration.Intent.ADD || latest.surplus().isEmpty())) {
      return false;
    }
    return older.get().stream()
        .map(manifest -> new OlderRevision(model, manifest))
        .anyMatch(
            revision -> revision.includesModel() && (!included || revision.surplus().isEmpty()));
  }

  List<Difference> differences() {
    DeclaredModel declared = deployed.declared();
    return declared == null
        ? new OlderRevision(model, deployed).differences()
        : outline.differencesFrom(Outline.of(deployed, declared));
  }

  /** Returns the refusal of an action to a superseded model. */
  static RefusedException superseded(Vault model, String action, List<Difference> differences) {
    return new RefusedException(
        "Cannot %s: vault %s has had this model before, and a later one is deployed:%s"
                .formatted(action, model.schema(), Difference.listed(differences))
            + "\nUse the deployed model. To go back to this one on purpose, run 'hubline deploy --rollback'");
  }

  /** Refuses a model that would take something away, which only a deploy may do. */
  void requireNoRemoval(String action) {
    List<Difference> removals = new ArrayList<>();
    DeclaredModel declared = deployed.declared();
    if (declared != null) {
      Outline.of(deployed, declared)
          .beyond(outline)
          .forEach(part -> removals.add(new Difference(part, "it would leave the model")));
    }
    for (TableShape table : model.tables().values()) {
      TableShape old = deployed.tables().get(table.name());
      if (old != null && isPersonal(old) && !isPersonal(table)) {
        removals.add(new Difference(Part.table(table.name()), "it would no longer be personal"));
      }
    }
    if (!removals.isEmpty()) {
      throw new RefusedException(
          "Cannot %s: the model removes from vault %s what only a deploy may remove:%s"
                  .formatted(action, model.schema(), Difference.listed(removals))
              + "\nIf that is meant, run 'hubline deploy' first");
    }
  }

  /** Returns whether the model has a personal table or column that is not deployed as one. */
  boolean marksMore() {
    return !PersonalData.markedIn(deployed.tables())
        .names()
        .containsAll(model.privacy().everPersonal().names());
  }

  /** Returns the deployed manifest with what a deploy of the model would tell an erasure. */
  Manifest asMarked() {
    Map<String, TableShape> tables = new LinkedHashMap<>(deployed.tables());
    for (TableShape table : model.tables().values()) {
      TableShape old = tables.get(table.name());
      if (old != null && isPersonal(table)) {
        Map<String, String> traits = new TreeMap<>(old.traits());
        traits.put(TableShape.PERSONAL, "true");
        tables.put(
            old.name(),
            new TableShape(old.name(), old.purpose(), old.columns(), old.parents(), traits));
      }
    }
    return new Manifest(
        deployed.format(),
        deployed.hash(),
        tables,
        deployed.keys(),
        deployed.views(),
        deployed.overlays(),
        deployed.floor(),
        deployed.declared(),
        deployed.unbuilt(),
        deployed.privacy().after(model.privacy()),
        deployed.standIns());
  }

  private static boolean isPersonal(TableShape table) {
    return table.traits().containsKey(TableShape.PERSONAL);
  }
}
