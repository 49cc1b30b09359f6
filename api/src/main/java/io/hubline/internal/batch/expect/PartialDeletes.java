package io.hubline.internal.batch.expect;

import io.hubline.internal.batch.load.Load;
import io.hubline.internal.batch.stage.Stage;
import io.hubline.internal.model.Link;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.model.Role;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.StoredColumn;
import io.hubline.internal.vault.Vault;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * Stops a plain delete event that lacks a role of a link, where it was evidently meant for a
 * relationship that has the role. That relationship would stay alive in the link's status
 * satellite.
 */
final class PartialDeletes {
  private final Stage stage;
  private final Vault vault;
  private final Satellite status;
  private final Link link;

  private PartialDeletes(Stage stage, Satellite status, Link link) {
    this.stage = stage;
    this.vault = stage.vault();
    this.status = status;
    this.link = link;
  }

  /** Adds a check for each status satellite on a link for which the batch has such events. */
  static void add(Load load, Tally tally, Misses misses) {
    Stage stage = load.stage();
    for (Satellite satellite : stage.mapping().satellites()) {
      if (satellite.kind().recordsDeletes()
          && !stage.isByAbsence(satellite)
          && satellite.parent() instanceof Link link
          && load.profile().partialDeletes(link) > 0) {
        Tally.Figure found =
            tally.rows(
                Sql.column("_key"),
                new PartialDeletes(stage, satellite, link).missing(),
                DSL.noCondition());
        misses.check(
            Misses.Severity.LIMIT,
            () -> found.count() > 0,
            () ->
                ("delete events lack a role of %s, so the relationships of their keys would stay alive in %s."
                        + " If an event holds only the key that it deletes, declare deleted_when: {column: %s, key: ROLE}")
                    .formatted(link.table(), satellite.table(), stage.mapping().deletedWhen()),
            found::keys);
      }
    }
  }

  /** Returns the keys of the events that name no relationship, and fit one that has more roles. */
  private Table<?> missing() {
    List<String> keys =
        Sql.all(List.of(link.hashKey()), link.roles().stream().map(Role::hashKey).toList());
    Map<String, Field<?>> values = stage.values(link);
    List<Field<?>> staged =
        keys.stream()
            .<Field<?>>map(name -> Objects.requireNonNull(values.get(name)).as(name))
            .toList();
    List<StoredColumn> linkKey = vault.shape(link.table()).key();
    Table<?> alive =
        DSL.select(Sql.column(link.hashKey()))
            .from(vault.read(status.table()).as("t"))
            .where(Sql.column(Metadata.IS_DELETED).eq(vault.sql().literal(false)))
            .asTable("a");
    Table<?> known =
        DSL.select(Sql.columns(keys))
            .from(vault.read(link.table()).as("l"))
            .where(vault.hasMatch("l", alive, linkKey))
            .unionAll(
                DSL.select(staged)
                    .from(stage.table())
                    .where(stage.feeds(link).and(DSL.not(stage.isDeleted()))))
            .asTable("k");
    Table<?> events =
        DSL.select(staged)
            .select(KeyTexts.ofRow(stage).as("_key"))
            .from(stage.table())
            .where(stage.isEvent())
            .asTable("e");
    Condition fits =
        DSL.and(
            link.roles().stream().map(role -> isSame(role).or(DSL.not(isGiven(role)))).toList());
    List<Select<Record>> byRole = new ArrayList<>();
    for (Role role : link.roles()) {
      // One role at a time, so that each join has an equality to hash.
      byRole.add(
          Sql.select(Sql.column("e", "_key"))
              .from(events)
              .join(known)
              .on(isSame(role))
              .where(isGiven(role).and(fits).and(isPartial()))
              .and(vault.lacksMatch("e", known, linkKey)));
    }
    return Sql.unionAll(byRole).asTable("p");
  }

  private Condition isPartial() {
    return DSL.not(DSL.and(link.roles().stream().map(this::isGiven).toList()));
  }

  private Condition isGiven(Role role) {
    return vault.hash().isPresent(Sql.column("e", role.hashKey()));
  }

  private static Condition isSame(Role role) {
    return Sql.column("e", role.hashKey()).eq(Sql.column("k", role.hashKey()));
  }
}
