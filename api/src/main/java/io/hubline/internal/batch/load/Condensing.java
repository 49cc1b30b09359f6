package io.hubline.internal.batch.load;

import io.hubline.internal.batch.stage.Stage;
import io.hubline.internal.batch.stage.Ties;
import io.hubline.internal.model.Kind;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Positions;
import io.hubline.internal.vault.StoredColumn;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import java.util.List;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;

/** Reduces a satellite's staged rows to its different ones. */
final class Condensing {
  private Condensing() {}

  /** Returns each row once. The members of a multi-active state get the whole set's hashdiff. */
  static Select<?> of(Load load, Satellite satellite, Table<?> staged) {
    Vault vault = load.vault();
    TableShape table = vault.shape(satellite.table());
    RecordSources sources = new RecordSources(load);
    List<StoredColumn> point = Positions.point(table);
    List<StoredColumn> payload = table.columns(StoredColumn.Use.PAYLOAD);
    if (Stage.hashesLate(load.mapping(), satellite)) {
      List<StoredColumn> columns = Sql.all(point, payload);
      return DSL.select(Sql.columns(sources.after(columns)))
          .select(vault.hash().hashdiff(table.payload()).as(Metadata.HASHDIFF))
          .from(sources.distinct(staged, StoredColumn.names(columns)).asTable("c"));
    }
    if (load.stage().ties() == Ties.ROW_WINS
        && load.mapping().deletedKey() != null
        && table.is(Kind::recordsDeletes)) {
      return keptAlive(load, table, staged);
    }
    Select<?> distinct =
        sources.distinct(staged, List.copyOf(load.stage().values(satellite).keySet()));
    if (!table.is(Kind::holdsSets)) {
      return distinct;
    }
    Table<?> sets =
        DSL.select(Positions.fields(point))
            .select(vault.hash().setHashdiff(Positions.HASHDIFF).as("_set"))
            .from(staged.as("d"))
            .groupBy(Positions.fields(point))
            .asTable("s");
    return DSL.select(Sql.columns("m", StoredColumn.names(point)))
        .select(Sql.column("s", "_set").as(Metadata.HASHDIFF))
        .select(Sql.columns("m", sources.after(payload)))
        .from(distinct.asTable("m"))
        .join(sets)
        .on(vault.same(point, "m", "s"));
  }

  /** Settles each tie by {@link Ties#ROW_WINS}. */
  private static Select<?> keptAlive(Load load, TableShape table, Table<?> staged) {
    List<Field<?>> point = Positions.fields(Positions.point(table));
    Condition present = Sql.column("d", Metadata.HASHDIFF).eq(new Flags(load, table).present());
    Condition deleted = Sql.countIf(present).eq(Sql.number(0));
    return DSL.select(point)
        .select(
            load.vault().hash().flagHashdiff(deleted).as(Metadata.HASHDIFF),
            load.vault().sql().truth(deleted).as(Metadata.IS_DELETED))
        .select(new RecordSources(load).least())
        .from(staged.as("d"))
        .groupBy(point);
  }

  /** Returns each sighting of condensed rows once. */
  static Table<?> sightings(Load load, TableShape table, Table<?> condensed) {
    List<String> sighting = StoredColumn.names(Positions.sighting(table));
    return table.is(Kind::holdsSets)
        ? new RecordSources(load).distinct(condensed, sighting).asTable("h")
        : condensed;
  }
}
