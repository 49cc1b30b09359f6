package io.hubline.internal.migration;

import io.hubline.internal.sql.Sql;
import io.hubline.internal.sql.StoredJson;
import io.hubline.internal.vault.DeclaredModel;
import io.hubline.internal.vault.Manifest;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.deploy.Difference;
import io.hubline.internal.vault.deploy.Outline;
import io.hubline.internal.vault.deploy.UnrecordedModels;
import io.hubline.internal.vault.journal.JournalTable;
import io.hubline.spi.Session;
import java.util.List;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.impl.DSL;

/** The revisions of formats 1 and 2, which stay in a vault's journal after its upgrade. */
final class OlderRevisions implements UnrecordedModels {
  static final Field<Object> VERSION = Sql.column("format_version");
  static final Field<Object> REVISION = Sql.column("revision");
  static final Field<Object> MODEL = Sql.column("model");

  /** The first format whose revisions record the whole model. */
  private static final int FIRST_WITH_MODEL = 3;

  static List<Manifest> read(Session session, Vault vault) {
    Select<?> query =
        DSL.select(MODEL).from(vault.read(JournalTable.VAULT.table())).where(isOlder());
    return session.query(vault.sql().render(query)).values().stream()
        .map(row -> Manifest.parse(String.valueOf(row.get(0))))
        .toList();
  }

  private static Condition isOlder() {
    return VERSION.lt(Sql.number(FIRST_WITH_MODEL));
  }

  private static Stream<OlderRevision> comparedWith(Session session, Vault modelled) {
    return read(session, modelled).stream().map(manifest -> new OlderRevision(modelled, manifest));
  }

  @Override
  public boolean isSuperseded(Session session, Vault modelled, Manifest deployed) {
    DeclaredModel declared = deployed.declared();
    if (declared == null) {
      return isSupersededByAnOlderRevision(session, modelled, deployed);
    }
    Outline own = Outline.of(modelled);
    Outline present = Outline.of(deployed, declared);
    // An older revision is no evidence against a model that it cannot tell from the present one.
    boolean alike =
        present.beyond(own).isEmpty()
            && (declared.provisional() || own.beyond(present).isEmpty())
            && new OlderRevision(modelled, deployed).includesModel();
    return !alike
        && comparedWith(session, modelled)
            .anyMatch(
                revision ->
                    revision.includesModel()
                        && revision.surplus().stream().noneMatch(present::has));
  }

  /**
   * A model that only lacks some parts may be an earlier one, or those parts may have left it. It
   * counts as superseded if a revision had exactly its parts.
   */
  private static boolean isSupersededByAnOlderRevision(
      Session session, Vault modelled, Manifest deployed) {
    OlderRevision latest = new OlderRevision(modelled, deployed);
    boolean included = latest.includesModel();
    if (included && latest.surplus().isEmpty()) {
      return false;
    }
    return comparedWith(session, modelled)
        .anyMatch(
            revision -> revision.includesModel() && (!included || revision.surplus().isEmpty()));
  }

  @Override
  public List<Difference> differences(Vault modelled, Manifest deployed) {
    return new OlderRevision(modelled, deployed).differences();
  }

  /** The copies' numbers are negated, so that they come before the environment's own revision. */
  @Override
  public void inherit(Session session, Vault environment, Vault base) {
    if (read(session, base).isEmpty()) {
      return;
    }
    String table = JournalTable.VAULT.table();
    Select<?> copies =
        DSL.select(
                VERSION,
                DSL.abs(REVISION.coerce(Long.class)).neg().as(REVISION.getName()),
                Sql.column("deployed_ts"),
                DSL.function(
                    "replace", Object.class, MODEL, qualifier(base), qualifier(environment)))
            .from(base.read(table))
            .where(isOlder());
    session.execute(
        environment
            .sql()
            .insert(
                environment.layout().write(table),
                JournalTable.VAULT.shape().columnNames(),
                copies));
  }

  /** Returns how the text of a view names a vault's schema, as it stands in the JSON. */
  private static Field<?> qualifier(Vault vault) {
    String json =
        StoredJson.write(vault.sql().dialect().syntax().name(vault.schema().parts()) + ".");
    return vault.sql().literal(json.substring(1, json.length() - 1));
  }
}
