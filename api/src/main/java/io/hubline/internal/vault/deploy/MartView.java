package io.hubline.internal.vault.deploy;

import io.hubline.internal.model.Column;
import io.hubline.internal.model.Hub;
import io.hubline.internal.model.Link;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.model.Pit;
import io.hubline.internal.model.Role;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.model.Target;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Layout;
import io.hubline.internal.vault.Overlays;
import io.hubline.internal.vault.Shapes;
import io.hubline.internal.vault.StoredColumn;
import io.hubline.internal.vault.Vault;
import java.util.ArrayList;
import java.util.List;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;

/** The query that joins a point-in-time table to its business key and payloads. */
final class MartView {
  private final Vault vault;
  private final Pit pit;
  private final List<Field<?>> fields = new ArrayList<>();
  private Table<?> joined;

  private MartView(Vault vault, Pit pit) {
    this.vault = vault;
    this.pit = pit;
    this.joined = rows(vault, pit.table(), "p");
  }

  static Select<?> of(Vault vault, Pit pit) {
    MartView view = new MartView(vault, pit);
    view.addBusinessKey();
    view.fields.add(Sql.column("p", Metadata.SNAPSHOT_TS));
    for (int index = 0; index < pit.satellites().size(); index++) {
      view.addPayload(pit.satellites().get(index), "s" + index);
    }
    return DSL.select(view.fields).from(view.joined);
  }

  private void addBusinessKey() {
    String hashKey = pit.parent().hashKey();
    join(pit.parent(), "k", Sql.column("k", hashKey).eq(Sql.column("p", hashKey)));
    if (pit.parent() instanceof Hub hub) {
      fields.addAll(Sql.columns("k", hub.key()));
    } else if (pit.parent() instanceof Link link) {
      for (Role role : link.roles()) {
        String alias = "h" + link.roles().indexOf(role);
        join(
            role.hub(),
            alias,
            Sql.column(alias, role.hub().hashKey()).eq(Sql.column("k", role.hashKey())));
        for (String part : role.hub().key()) {
          fields.add(Sql.column(alias, part).as(Pit.martColumn(link, role, part)));
        }
      }
      fields.addAll(Sql.columns("k", link.dependentKey()));
    }
  }

  private void addPayload(Satellite satellite, String alias) {
    List<String> targets =
        List.of(
            pit.parent().hashKey(), Metadata.APPLIED_TS, Metadata.APPLIED_SEQ, Metadata.LOAD_TS);
    List<StoredColumn> pointer = Shapes.pointer(pit, satellite);
    List<Condition> equal = new ArrayList<>();
    for (int index = 0; index < targets.size(); index++) {
      equal.add(
          Sql.column(alias, targets.get(index)).eq(Sql.column("p", pointer.get(index).name())));
    }
    join(satellite, alias, DSL.and(equal));
    for (Column column : satellite.storedPayload()) {
      fields.add(Sql.column(alias, column.name()).as(Pit.martColumn(satellite, column)));
    }
  }

  private void join(Target table, String alias, Condition on) {
    joined = joined.leftJoin(rows(vault, table.table(), alias)).on(on);
  }

  /**
   * Repeats an overlay's query where a view cannot read a later-named one. Elsewhere it reads the
   * overlay's view, which an erasure moves off the base's snapshot.
   */
  private static Table<?> rows(Vault vault, String table, String alias) {
    Layout layout = vault.layout();
    return layout.hasOverlay(table) && vault.sql().dialect().ddl().restoresViewsInNameOrder()
        ? Overlays.union(vault, vault.shape(table), vault.sibling(layout.write(table)))
            .asTable(alias)
        : vault.sibling(layout.read(table)).as(alias);
  }
}
