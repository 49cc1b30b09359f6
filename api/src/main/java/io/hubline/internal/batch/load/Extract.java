package io.hubline.internal.batch.load;

import io.hubline.internal.batch.stage.Profile;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Positions;
import io.hubline.internal.vault.SatelliteTables;
import io.hubline.internal.vault.Sequences;
import io.hubline.internal.vault.Sightings;
import io.hubline.internal.vault.StoredColumn;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * Fits a batch into a satellite's {@link Runs}, so that a full extract stores only what changed.
 *
 * <p>A sighting that continues its run is left out. A series that the extract lacks starts a gap,
 * or in a status satellite becomes absent. A new row would change what its series implies at later
 * extracts, so those implied rows are written out first.
 */
final class Extract {
  private final Load load;
  private final Vault vault;
  private final Satellite satellite;
  private final TableShape table;
  private final RecordSources sources;
  private final Table<?> runs;

  /** The {@link Runs#times}, or null if the batch is later than all of them. */
  private final @Nullable Table<?> times;

  /** The series of a status satellite that the extract has in rejected or quarantined rows. */
  private final List<Table<?>> unknown;

  private Extract(
      Load load,
      Satellite satellite,
      Table<?> runs,
      @Nullable Table<?> times,
      List<Table<?>> unknown) {
    this.load = load;
    this.vault = load.vault();
    this.satellite = satellite;
    this.table = vault.shape(satellite.table());
    this.sources = new RecordSources(load);
    this.runs = runs;
    this.times = times;
    this.unknown = unknown;
  }

  /**
   * Reads a satellite's runs, unless the batch can change none. A source that no longer sends full
   * extracts still has the runs of those that it sent.
   */
  static Optional<Extract> read(
      Load load,
      Workbench bench,
      Satellite satellite,
      Table<?> staged,
      Optional<Conflicts> conflicts) {
    if (!load.vault().tables().containsKey(SatelliteTables.extracts(satellite.table()))) {
      return Optional.empty();
    }
    List<Table<?>> unknown = new ArrayList<>();
    if (load.stage().isByAbsence(satellite)) {
      conflicts.map(Conflicts::points).ifPresent(unknown::add);
      if (load.profile().rejected() + load.profile().tied() > 0) {
        unknown.add(load.stage().withheldRows(satellite).asTable("j"));
      }
    }
    Profile.Stored stored = load.profile().stored(satellite);
    boolean late = !stored.allOlder();
    boolean follows = load.mapping().fullExtract() && (stored.any() || stored.anySeen());
    if (!late && !follows && unknown.isEmpty()) {
      return Optional.empty();
    }
    Runs reader = new Runs(load, satellite);
    Table<?> runs = bench.keep(reader.runs(late ? Sql.all(unknown, List.of(staged)) : unknown));
    Table<?> times = late ? bench.keep(reader.times()) : null;
    return Optional.of(new Extract(load, satellite, runs, times, unknown));
  }

  /** Returns the sightings that the satellite itself does not hold, stored or implied. */
  Table<?> seen() {
    return new Runs(load, satellite).sightings(implied().stream().toList());
  }

  private Optional<Table<?>> implied() {
    return Optional.ofNullable(times).map(later -> new Runs(load, satellite).implied(runs, later));
  }

  /** The run that each series is in at the extract's time, named {@code c}. */
  private Table<?> current() {
    Field<Object> time = load.firstTime();
    return DSL.select(DSL.asterisk())
        .from(runs.as("r"))
        .where(Runs.SINCE.isNull().or(Runs.SINCE.eq(time)))
        .and(Runs.UNTIL.isNull().or(Runs.UNTIL.gt(time)))
        .asTable("c");
  }

  /** A sighting at the extract's time for each series whose current run meets a condition. */
  private Select<Record> sightings(Field<Object> hashdiff, Condition wanted) {
    return DSL.select(Positions.fields(table.key()))
        .select(
            load.firstTime().as(Positions.TIME),
            Sequences.none(vault, table).as(Positions.SEQUENCE),
            hashdiff.as(Positions.HASHDIFF))
        .select(sources.derived())
        .from(current())
        .where(wanted);
  }

  /** Returns a status satellite's staged rows, and an absence for each key that they lack. */
  Select<?> withAbsences(Table<?> staged) {
    Flags flags = new Flags(load, table);
    Condition ends = isMissing(staged).and(vault.hasMatch("c", begun(), table.key()));
    return flags.withAbsences(staged, sightings(flags.absent(), ends).asTable("a"));
  }

  /** Whether the extract has no row of a key at all, though the key is not absent yet. */
  private Condition isMissing(Table<?> staged) {
    Condition missing = Positions.HASHDIFF.ne(Sightings.absent(vault, table));
    for (Table<?> rows : Sql.all(List.of(staged), unknown)) {
      missing = missing.and(vault.lacksMatch("c", rows, table.key()));
    }
    return missing;
  }

  private Table<?> begun() {
    return DSL.select(Positions.fields(table.key()))
        .from(vault.read(table.name()).as("t"))
        .where(Positions.TIME.le(load.firstTime()))
        .asTable("b");
  }

  /** Returns a {@link Timeline}'s moves, in which a sighting that continues its run is not seen. */
  Select<?> withoutRepeats(Select<?> moves) {
    if (!load.mapping().fullExtract()) {
      return moves;
    }
    Condition atExtract = Positions.TIME.eq(load.firstTime());
    Condition repeats =
        atExtract
            .and(Runs.SINCE.isNull())
            .and(vault.same(List.of(Positions.COLUMNS.get(1), Positions.HASH), "m", "c"));
    if (!load.mapping().sequenceColumns().isEmpty()) {
      // A run implies one sighting in each extract.
      List<Field<?>> series = Sql.columns("m", StoredColumn.names(table.key()));
      Field<?> count = DSL.count().over(DSL.partitionBy(Sql.all(series, List.of(Positions.TIME))));
      repeats = repeats.and(Sql.isSet(count));
    }
    List<Field<?>> fields = new ArrayList<>();
    for (Field<?> field : moves.getSelect()) {
      Field<Object> value = Sql.column("m", field.getName());
      boolean toSeen = field.getName().equals(Timeline.TO_SEEN);
      fields.add(toSeen ? Sql.when(repeats, Sql.number(0), value).as(Timeline.TO_SEEN) : value);
    }
    return DSL.select(fields)
        .from(moves.asTable("m"))
        .leftJoin(current())
        .on(vault.same(table.key(), "m", "c"));
  }

  /**
   * Returns the seen rows that must be stored before the moves: the gaps that start here, and what
   * was implied for each series that gets a row. Empty if the batch can have none.
   *
   * @param staged the sightings that the moves were made from
   */
  Optional<Select<?>> boundaries(Table<?> staged, Table<?> moves) {
    List<Select<Record>> rows = gaps(staged);
    Optional<Table<?>> implied = implied();
    if (implied.isPresent()) {
      List<Field<?>> point = Positions.fields(Positions.point(table));
      List<Select<Record>> changes = new ArrayList<>();
      changes.add(
          DSL.select(point)
              .from(moves.as("m"))
              .where(Sql.isSet(Sql.column(Timeline.TO_SATELLITE)))
              .or(Sql.isSet(Sql.column(Timeline.TO_SEEN))));
      gaps(staged).forEach(gaps -> changes.add(DSL.select(point).from(gaps.asTable("g"))));
      Table<?> written = Sql.unionAll(changes).asTable("w");
      rows.add(
          DSL.select(Positions.fields(Positions.sighting(table)))
              .select(sources.fields())
              .from(implied.get())
              .where(vault.hasMatch("i", written, table.key()))
              .and(vault.lacksMatch("i", written, Positions.point(table))));
    }
    return rows.isEmpty() ? Optional.empty() : Optional.of(Sql.unionAll(rows));
  }

  /** The rows that start or end a gap without being a state of the satellite. */
  private List<Select<Record>> gaps(Table<?> staged) {
    List<Select<Record>> rows = new ArrayList<>();
    if (!load.mapping().fullExtract()) {
      return rows;
    }
    Field<Object> gap = vault.hash().zero();
    Table<?> sighted =
        DSL.select(Positions.fields(table.key()))
            .from(staged.as("s"))
            .where(Positions.TIME.eq(load.firstTime()))
            .asTable("s");
    Condition starts =
        Runs.SINCE
            .isNull()
            .and(Positions.HASHDIFF.ne(gap))
            .and(vault.lacksMatch("c", sighted, table.key()))
            .and(isNewTime());
    if (!load.stage().isByAbsence(satellite)) {
      rows.add(sightings(gap, starts));
      return rows;
    }
    if (!unknown.isEmpty()) {
      List<Select<Record>> keys = new ArrayList<>();
      unknown.forEach(some -> keys.add(Vault.distinct(some, table.key())));
      Table<?> all = Sql.unionAll(keys).asTable("k");
      rows.add(sightings(gap, starts.and(vault.hasMatch("c", all, table.key()))));
    }
    // A key that was only ever rejected is in no hub, so its absence stays out of the satellite.
    rows.add(sightings(Sightings.absent(vault, table), isMissing(sighted)));
    return rows;
  }

  /** What an earlier load of this extract said of a series stands until a load says otherwise. */
  private Condition isNewTime() {
    return times == null
        ? DSL.noCondition()
        : DSL.notExists(
            Sql.select(Sql.number(1))
                .from(times.as("x"))
                .where(Sql.column("x", Positions.TIME.getName()).eq(load.firstTime())));
  }
}
