package io.hubline.internal.batch.load;

import io.hubline.ColumnType;
import io.hubline.internal.batch.stage.Stage;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Positions;
import io.hubline.internal.vault.Sequences;
import io.hubline.internal.vault.Sightings;
import io.hubline.internal.vault.StoredColumn;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import io.hubline.spi.Verbatim;
import java.util.ArrayList;
import java.util.List;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.WindowSpecification;
import org.jooq.impl.DSL;

/**
 * Turns what a batch lacks into sightings, so that the {@link Timeline} can load effectivity like
 * any other state.
 *
 * <p>A <em>group</em> is a driving key. Each position of a group lists the link keys that are
 * present, and a later batch replaces that list. A plain delete event is a position that lists
 * none. Every presence is stored. An absence is stored only where it can be a change: at the
 * group's next position after a presence, or where a restated list no longer has the key. A
 * <em>cell</em> is one link key at one position.
 */
final class Absences {
  /** 0 for the states in force before the batch's first time, and 1 from then on. */
  private static final Field<Object> ERA = Sql.column("_era");

  /** In the stage and as stored: 1 if present, 0 if absent, and NULL if there is no sighting. */
  private static final Field<Object> NOW = Sql.column("_now");

  private static final Field<Object> WAS = Sql.column("_was");

  /** 1 if a load has listed the key at the position, even if a later one has ended it there. */
  private static final Field<Object> LISTED = Sql.column("_listed");

  private static final Field<Object> SETTLED = Sql.column("_settled");
  private static final Field<Object> PRESENT = Sql.column("_present");
  private static final Field<Object> WANTED = Sql.column("_wanted");
  private static final Field<Object> NO_SIGHTING = Verbatim.field("nullif(0, 0)");
  private static final Field<Object> YES = Sql.number(1);
  private static final Field<Object> NO = Sql.number(0);

  private final Load load;
  private final Vault vault;
  private final Satellite satellite;
  private final TableShape table;
  private final Table<?> seen;
  private final Field<Object> key;
  private final List<StoredColumn> group;
  private final List<Field<?>> groupFields;

  /** Takes the sightings that the satellite itself does not hold. */
  Absences(Load load, Satellite satellite, Table<?> seen) {
    this.load = load;
    this.vault = load.vault();
    this.satellite = satellite;
    this.table = vault.shape(satellite.table());
    this.seen = seen;
    this.key = Sql.column(table.key().get(0).name());
    this.group =
        satellite.drivingKey().stream()
            .map(role -> StoredColumn.metadata(Stage.driver(role), null))
            .toList();
    this.groupFields = Positions.fields(group);
  }

  private Field<Object> presence() {
    return Sql.flag(Positions.HASHDIFF.eq(Sightings.present(vault, table)));
  }

  /** The driving key, in a relation that has the link's column names. */
  private List<Field<?>> drivers() {
    return satellite.drivingKey().stream()
        .<Field<?>>map(role -> Sql.column(role.hashKey()).as(Stage.driver(role)))
        .toList();
  }

  /** Returns the staged cells, and the stored ones that they can affect. */
  Select<?> cells(Table<?> staged) {
    List<Select<Record>> cells = new ArrayList<>();
    cells.add(
        DSL.select(groupFields)
            .select(
                key,
                YES.as(ERA),
                Positions.TIME,
                Positions.SEQUENCE,
                YES.as(NOW),
                NO_SIGHTING.as(WAS),
                YES.as(LISTED),
                NO.as(SETTLED))
            .from(staged.as("s")));
    Table<?> groups = staged;
    if (load.mapping().deletedWhen() != null && load.mapping().deletedKey() == null) {
      groups =
          DSL.select(groupFields)
              .from(staged.as("s"))
              .unionAll(
                  DSL.select(drivers()).from(load.stage().deleteEvents(satellite).asTable("d")))
              .asTable("g");
      cells.add(eventCells(groups));
    }
    cells.add(storedCells(groups));
    List<Field<?>> cell = Sql.all(groupFields, List.of(key, ERA), Positions.FIELDS);
    return DSL.select(cell)
        .select(
            DSL.max(NOW).as(NOW),
            DSL.max(WAS).as(WAS),
            DSL.max(LISTED).as(LISTED),
            DSL.max(SETTLED).as(SETTLED))
        .from(Sql.unionAll(cells).asTable("u"))
        .groupBy(cell);
  }

  /** A cell of the zero key gives a delete event its position. */
  private Select<Record> eventCells(Table<?> groups) {
    Condition inBatch = Sql.isSet(Deletions.STAGED);
    Table<?> events =
        DSL.select(drivers())
            .select(Positions.TIME, Positions.SEQUENCE, Positions.LOAD_TIME, Deletions.STAGED)
            .from(new Deletions(load, satellite).recent())
            .asTable("d");
    return DSL.select(groupFields)
        .select(
            vault.hash().zero().as(key),
            YES.as(ERA),
            Positions.TIME,
            Positions.SEQUENCE,
            Sql.when(inBatch, NO).as(NOW),
            NO_SIGHTING.as(WAS),
            YES.as(LISTED),
            Sql.flag(DSL.not(inBatch).and(load.isSettled("d"))).as(SETTLED))
        .from(events)
        .where(vault.hasMatch("d", groups, group));
  }

  /** The winner at each recent position, and each key's last state before those. */
  private Select<Record> storedCells(Table<?> groups) {
    Condition recent = load.isRecent("e");
    Field<?> time = Sql.when(recent, Positions.TIME, load.firstTime());
    Field<?> sequence = Sql.when(recent, Positions.SEQUENCE, Sequences.none(vault, table));
    List<Field<?>> cell = List.of(key, Sql.flag(recent), time, sequence);
    Field<?> listed = Sql.when(recent, DSL.max(presence()).over(DSL.partitionBy(cell)), presence());
    Field<?> place =
        DSL.rowNumber()
            .over(
                DSL.partitionBy(cell)
                    .orderBy(
                        Positions.TIME.desc(),
                        Positions.SEQUENCE.desc(),
                        Sql.column("_rank").desc(),
                        Positions.LOAD_TIME.desc()));
    Table<?> entries =
        stored(vault.read(table.name()), 2, vault.isReal("t"), groups)
            .unionAll(stored(seen, 1, load.isRecent("t"), groups))
            .asTable("e");
    Table<?> ranked =
        DSL.select(groupFields)
            .select(
                key,
                Sql.flag(recent).as(ERA),
                time.as("_time"),
                sequence.as("_sequence"),
                presence().as(WAS),
                listed.as(LISTED),
                Sql.flag(load.isSettled("e")).as(SETTLED),
                place.as("_place"))
            .from(entries)
            .asTable("r");
    return DSL.select(groupFields)
        .select(
            key,
            ERA,
            Sql.column("_time").as(Positions.TIME),
            Sql.column("_sequence").as(Positions.SEQUENCE),
            NO_SIGHTING.as(NOW),
            WAS,
            LISTED,
            SETTLED)
        .from(ranked)
        .where(Sql.isSet(Sql.column("_place")));
  }

  private Select<Record> stored(Table<?> rows, int rank, Condition wanted, Table<?> groups) {
    Table<?> links =
        DSL.select(drivers())
            .select(key)
            .from(vault.read(table.parentTables().get(0)))
            .asTable("l");
    return DSL.select(Sql.columns("t", StoredColumn.names(Positions.sighting(table))))
        .select(Sql.column("t", Metadata.LOAD_TS), Sql.number(rank).as("_rank"))
        .select(groupFields)
        .from(rows.as("t"))
        .join(links)
        .on(vault.same(table.key(), "t", "l"))
        .where(wanted.and(vault.hasMatch("l", groups, group)));
  }

  /**
   * Each position of each group, whether the batch has it, and the one after it. An absence alone
   * makes no position, as it may come from {@link Endings}, which leaves the other keys alone.
   */
  private Table<?> positions(Table<?> cells) {
    Field<Object> staged = Sql.column("_staged");
    List<Field<?>> position = Sql.all(groupFields, List.of(ERA), Positions.FIELDS);
    Table<?> grouped =
        DSL.select(position)
            .select(DSL.max(Sql.flag(NOW.isNotNull())).as(staged), DSL.max(SETTLED).as("_known"))
            .from(cells.as("c"))
            .where(Sql.isSet(LISTED))
            .groupBy(position)
            .asTable("g");
    List<Field<?>> order = Sql.all(List.of(ERA), Positions.FIELDS);
    WindowSpecification inOrder = DSL.partitionBy(groupFields).orderBy(order);
    return DSL.select(position)
        .select(
            staged,
            Sql.column("_known"),
            DSL.lead(Positions.TIME).over(inOrder).as("_next_time"),
            DSL.lead(Positions.SEQUENCE).over(inOrder).as("_next_sequence"),
            DSL.lead(staged).over(inOrder).as("_next_staged"),
            DSL.max(Sql.flag(Sql.isSet(ERA).and(Sql.isSet(Sql.column("_known")))))
                .over(Positions.fromHereOn(groupFields))
                .as("_followed"))
        .from(grouped)
        .asTable("p");
  }

  /**
   * Returns the sightings to load, with the satellite's flag and whether each is late or restated.
   */
  Select<?> sightings(Table<?> cells) {
    List<StoredColumn> position =
        Sql.all(
            group,
            List.of(StoredColumn.metadata(ERA.getName(), ColumnType.INTEGER)),
            Positions.COLUMNS);
    Table<?> joined = cells.as("c").join(positions(cells)).on(vault.same(position, "c", "p"));
    Condition inBatch = Sql.isSet(Sql.column("_staged"));
    Condition known = Sql.isSet(Sql.column("_known"));
    Field<Object> present = Sql.when(inBatch, Sql.coalesce(NOW, NO), WAS);
    Select<Record> own =
        Sql.select(
                key,
                Sql.column("c", Metadata.APPLIED_TS),
                Sql.column("c", Metadata.APPLIED_SEQ),
                present.as(PRESENT),
                Sql.flag(inBatch.and(NOW.isNotNull().or(Sql.isSet(WAS)))).as(WANTED),
                Sql.flag(
                        NOW.isNotNull().and(DSL.not(known)).and(Sql.isSet(Sql.column("_followed"))))
                    .as(Timeline.LATE),
                Sql.flag(inBatch.and(known).and(present.ne(Sql.coalesce(WAS, NO))))
                    .as(Timeline.RESTATED))
            .from(joined)
            .where(Sql.isSet(Sql.column("c", ERA.getName())));
    Field<Object> nextTime = Sql.column("_next_time");
    Select<Record> successors =
        Sql.select(
                key,
                nextTime.as(Positions.TIME),
                Sql.column("_next_sequence").as(Positions.SEQUENCE),
                NO.as(PRESENT),
                YES.as(WANTED),
                NO.as(Timeline.LATE),
                NO.as(Timeline.RESTATED))
            .from(joined)
            .where(
                Sql.isSet(present)
                    .and(nextTime.isNotNull())
                    .and(inBatch.or(Sql.isSet(Sql.column("_next_staged")))));
    Condition flag = Sql.isSet(DSL.max(PRESENT));
    return Sql.select(
            key,
            Positions.TIME,
            Positions.SEQUENCE,
            vault.hash().flagHashdiff(flag).as(Positions.HASHDIFF),
            vault.sql().truth(flag).as(table.payload().get(0).name()),
            DSL.max(Sql.column(Timeline.LATE)).as(Timeline.LATE),
            DSL.max(Sql.column(Timeline.RESTATED)).as(Timeline.RESTATED))
        .from(own.unionAll(successors).asTable("u"))
        .where(vault.hash().isPresent(key))
        .groupBy(key, Positions.TIME, Positions.SEQUENCE)
        .having(Sql.isSet(DSL.max(WANTED)));
  }
}
