package io.hubline.internal.migration;

import io.hubline.internal.model.TableNaming;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Manifest;
import io.hubline.internal.vault.Positions;
import io.hubline.internal.vault.SatelliteTables;
import io.hubline.internal.vault.Sightings;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.deploy.TableDdl;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * Records the times of the full extracts that format 1 loaded into status satellites. That format
 * had no table for them, but each extract left a row in the satellite or in its seen table.
 *
 * <p>Other satellites need no such times, as format 1 stored a sighting of each key in each
 * extract.
 */
record ExtractTimes(Vault vault) {
  /** Returns the table of extract times for each status satellite that learns from absence. */
  static List<TableShape> tables(Manifest manifest) {
    return manifest.tables().values().stream()
        .filter(Sightings::learnsFromAbsence)
        .map(ExtractTimes::tableOf)
        .toList();
  }

  private static TableShape tableOf(TableShape satellite) {
    String source = Objects.requireNonNull(satellite.traits().get(TableShape.SOURCE));
    return SatelliteTables.extractsShape(source, satellite.name());
  }

  /** Returns the statements that make and fill those tables, given the tables that can be read. */
  List<String> statements(List<TableShape> readable) {
    List<String> names = readable.stream().map(TableShape::name).toList();
    List<String> statements = new ArrayList<>();
    for (TableShape satellite : vault.tables().values()) {
      if (Sightings.learnsFromAbsence(satellite)) {
        TableShape times = tableOf(satellite);
        List<String> witnesses = List.of(satellite.name(), TableNaming.SEEN.of(satellite.name()));
        statements.addAll(new TableDdl(vault).create(times));
        if (names.containsAll(witnesses)
            && (names.contains(times.name()) || !vault.layout().hasOverlay(times.name()))) {
          statements.add(insert(times, witnesses));
        }
      }
    }
    return statements;
  }

  /** Each time is credited to the first batch that had it, whose retraction then removes it. */
  private String insert(TableShape times, List<String> witnesses) {
    List<Field<?>> columns = Sql.columns(times.columnNames());
    List<Select<Record>> rows = new ArrayList<>();
    for (String table : witnesses) {
      rows.add(DSL.select(columns).from(vault.read(table).as("t")).where(vault.isReal("t")));
    }
    Field<?> place =
        DSL.rowNumber().over(DSL.partitionBy(Positions.TIME).orderBy(Positions.LOAD_TIME));
    Table<?> ranked =
        DSL.select(columns)
            .select(place.as("_place"))
            .from(Sql.unionAll(rows).asTable("u"))
            .asTable("r");
    Select<?> missing =
        DSL.select(columns)
            .from(ranked)
            .where(Sql.isSet(Sql.column("_place")))
            .and(vault.lacksMatch("r", vault.read(times.name()), times.columns().subList(0, 1)));
    return vault.sql().insert(vault.layout().write(times.name()), times.columnNames(), missing);
  }
}
