package io.hubline.internal.batch.load;

import io.hubline.internal.model.Column;
import io.hubline.internal.model.Kind;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Positions;
import io.hubline.internal.vault.SatelliteTables;
import io.hubline.internal.vault.StoredColumn;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import java.util.List;
import org.jooq.Condition;
import org.jooq.Record;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;

/** The statements that carry out a {@link Timeline}'s moves. */
final class SatelliteWrites {
  private final Load load;
  private final Vault vault;
  private final Satellite satellite;
  private final TableShape table;
  private final List<String> sighting;
  private final List<String> payload;

  SatelliteWrites(Load load, Satellite satellite) {
    this.load = load;
    this.vault = load.vault();
    this.satellite = satellite;
    this.table = vault.shape(satellite.table());
    this.sighting = new RecordSources(load).after(Positions.sighting(table));
    this.payload = table.payload().stream().map(Column::name).toList();
  }

  /** Inserts every one of the rows. */
  String all(Table<?> rows) {
    return load.insert(table.name(), Sql.all(sighting, payload), rows);
  }

  /** Inserts the changes. One statement, so that a late row never stands without its repair. */
  String changes(Table<?> rows, Table<?> moves, boolean promotes) {
    Condition staged = Sql.isSet(Sql.column(Timeline.STAGED));
    Select<Record> changes =
        DSL.select(Sql.columns("s", Sql.all(sighting, payload)))
            .from(rows.as("s"))
            .where(
                vault.hasMatch(
                    "s", flagged(moves, Timeline.TO_SATELLITE, staged), Positions.point(table)));
    if (promotes) {
      changes = changes.unionAll(promoted(flagged(moves, Timeline.TO_SATELLITE, DSL.not(staged))));
    }
    return all(changes.asTable("r"));
  }

  /**
   * A seen sighting was equal to a state of its series, so the satellite has its payload. Each
   * payload is taken once before the join, as a series can return to one state many times.
   */
  private Select<Record> promoted(Table<?> moves) {
    if (table.is(Kind::holdsFlags)) {
      return DSL.select(Sql.columns(sighting)).select(new Flags(load, table).payload()).from(moves);
    }
    List<StoredColumn> state = Sql.all(table.key(), List.of(Positions.HASH));
    Table<?> payloads =
        DSL.selectDistinct(Sql.columns(Sql.all(StoredColumn.names(state), payload)))
            .from(vault.read(table.name()).as("t"))
            .where(vault.hasMatch("t", moves, state))
            .asTable("t");
    return DSL.select(Sql.all(Sql.columns("m", sighting), Sql.columns("t", payload)))
        .from(moves.as("m"))
        .join(payloads)
        .on(vault.same(state, "m", "t"));
  }

  String seen(Table<?> sightings) {
    return load.insert(satellite.seenTable(), sighting, sightings);
  }

  String condensed(Table<?> moves) {
    return seen(flagged(moves, Timeline.TO_SEEN, DSL.noCondition()));
  }

  private Table<?> flagged(Table<?> moves, String flag, Condition also) {
    return DSL.select(Sql.columns(sighting))
        .from(moves.as("f"))
        .where(Sql.isSet(Sql.column(flag)).and(also))
        .asTable("f");
  }

  /** Records the time of a full extract, unless an earlier load of it has. */
  String extractTime() {
    String name = SatelliteTables.extracts(table.name());
    List<StoredColumn> time = Positions.COLUMNS.subList(0, 1);
    Table<?> row =
        DSL.select(Positions.TIME)
            .from(Sql.select(load.firstTime().as(Positions.TIME)).asTable("x"))
            .where(vault.lacksMatch("x", vault.read(name), time))
            .asTable("x");
    return load.insert(name, StoredColumn.names(time), row);
  }
}
