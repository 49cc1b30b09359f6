package io.hubline.internal.batch.expect;

import io.hubline.ColumnType;
import io.hubline.RefusedException;
import io.hubline.internal.batch.load.Load;
import io.hubline.internal.batch.stage.SequenceBytes;
import io.hubline.internal.batch.stage.Stage;
import io.hubline.internal.model.Link;
import io.hubline.internal.model.Mapping;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.model.Role;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Positions;
import io.hubline.internal.vault.SatelliteTables;
import io.hubline.internal.vault.StoredColumn;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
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
 * Refuses text sequences of different lengths where they decide the order of a key's rows. Text
 * sorts by its bytes, which puts 10 before 9. An empty text is plainly meant to come first.
 */
final class SequenceLengths {
  private static final Field<Object> HEX = Sql.column("_hex");
  private static final Field<Object> BEFORE = Sql.column("_before");
  private static final Field<Object> LENGTH = Sql.column("_length");

  /** The business key of a staged row, and NULL in a stored one. */
  private static final Field<Object> KEY = Sql.column("_key");

  /** 1 in a row whose order against each of the others matters. */
  private static final Field<Object> ORDERS = Sql.column("_orders");

  private final Load load;
  private final Stage stage;
  private final Mapping mapping;
  private final Vault vault;
  private final Sql sql;

  /** For each text column, the keys of each group that has several lengths. */
  private final Map<String, List<Select<Record>>> mixed = new LinkedHashMap<>();

  private final Map<String, Tally.Figure> found = new LinkedHashMap<>();

  SequenceLengths(Load load, Tally tally) {
    this.load = load;
    this.stage = load.stage();
    this.mapping = stage.mapping();
    this.vault = stage.vault();
    this.sql = vault.sql();
    if (mapping.sequenceColumns().stream()
        .anyMatch(name -> mapping.column(name).type().equals(ColumnType.TEXT))) {
      mapping.satellites().stream()
          .filter(satellite -> !stage.isByAbsence(satellite))
          .forEach(this::compare);
    }
    mixed.forEach(
        (column, groups) ->
            found.put(
                column,
                tally.rows(
                    KEY,
                    DSL.selectDistinct(KEY).from(Sql.unionAll(groups).asTable("m")).asTable("m"),
                    DSL.noCondition())));
  }

  /** Refuses the batch, once the tally has been taken, if it has such sequences. */
  void requireEqual() {
    found.forEach(
        (column, keys) -> {
          if (keys.count() > 0) {
            throw new RefusedException(
                ("Cannot load %s: the sequence in column %s has texts of different lengths for one key at one time,"
                        + " in the batch or stored%s. Text sorts by its bytes, so 10 would come before 9."
                        + " Declare the column as a number, or pad it to one length with sql")
                    .formatted(load.origin(), column, keys.keys()));
          }
        });
  }

  /** Rows are ordered within a series or a driving key, and against the events that end them. */
  private void compare(Satellite satellite) {
    List<String> endedBy = SatelliteTables.endedBy(mapping, satellite);
    List<String> group =
        satellite.drivingKey().isEmpty()
            ? StoredColumn.names(vault.shape(satellite.table()).key())
            : satellite.drivingKey().stream().map(Role::hashKey).toList();
    List<Select<Record>> rows = sightings(satellite, group, true);
    Role deleted = mapping.deletedKey();
    if (deleted == null && !endedBy.isEmpty()) {
      rows.addAll(events(satellite, group, values(satellite)));
    }
    add(group, rows);
    if (deleted != null) {
      for (String holder : endedBy) {
        List<String> key = List.of(holder);
        add(
            key,
            Sql.all(
                sightings(satellite, key, false),
                events(satellite, key, Map.of(holder, stage.hashKey(deleted)))));
      }
    }
  }

  private Map<String, Field<?>> values(Satellite satellite) {
    Map<String, Field<?>> values = new HashMap<>(stage.values(satellite));
    if (satellite.parent() instanceof Link link) {
      link.roles().forEach(role -> values.put(role.hashKey(), stage.hashKey(role)));
    }
    return values;
  }

  private List<Select<Record>> sightings(Satellite satellite, List<String> group, boolean orders) {
    List<Select<Record>> rows = new ArrayList<>();
    rows.add(staged(satellite, group, values(satellite), stage.feeds(satellite), orders));
    TableShape table = vault.shape(satellite.table());
    for (String name : List.of(table.name(), satellite.seenTable())) {
      Table<?> from = vault.read(name).as("t");
      if (StoredColumn.names(table.key()).containsAll(group)) {
        rows.add(stored(Sql.columns("t", group), from, orders));
      } else {
        Table<?> link = vault.read(table.parentTables().get(0)).as("l");
        rows.add(
            stored(
                Sql.columns("l", group),
                from.join(link).on(vault.same(table.key().subList(0, 1), "t", "l")),
                orders));
      }
    }
    return rows;
  }

  private List<Select<Record>> events(
      Satellite satellite, List<String> group, Map<String, Field<?>> values) {
    Condition keyed =
        DSL.and(
            group.stream()
                .map(name -> vault.hash().isPresent(Objects.requireNonNull(values.get(name))))
                .toList());
    return List.of(
        staged(satellite, group, values, stage.isEvent().and(keyed), true),
        stored(
            Sql.columns("t", group),
            vault.read(SatelliteTables.deletes(satellite.table())).as("t"),
            true));
  }

  private Select<Record> staged(
      Satellite satellite,
      List<String> group,
      Map<String, Field<?>> values,
      Condition wanted,
      boolean orders) {
    return DSL.select(
            group.stream().map(name -> Objects.requireNonNull(values.get(name)).as(name)).toList())
        .select(
            fields(stage.appliedTime(), stage.sequence(satellite), KeyTexts.ofRow(stage), orders))
        .from(stage.table())
        .where(wanted);
  }

  private Select<Record> stored(List<Field<?>> group, Table<?> from, boolean orders) {
    Field<Object> time = Sql.column("t", Metadata.APPLIED_TS);
    return DSL.select(group)
        .select(
            fields(
                time,
                Sql.column("t", Metadata.APPLIED_SEQ),
                sql.literal(null, ColumnType.TEXT),
                orders))
        .from(from)
        .where(time.ge(sql.literal(load.profile().firstTime())))
        .and(time.le(sql.literal(load.profile().lastTime())));
  }

  private List<Field<?>> fields(Field<?> time, Field<?> sequence, Field<?> key, boolean orders) {
    return List.of(
        time.as(Positions.TIME),
        sql.functions().text(sequence, ColumnType.BINARY).as(HEX),
        key.as(KEY),
        Sql.number(orders ? 1 : 0).as(ORDERS));
  }

  /** A column decides the order only among rows that agree in the columns before it. */
  private void add(List<String> group, List<Select<Record>> rows) {
    List<Field<?>> moment = Sql.all(Sql.columns(group), List.of(Positions.TIME));
    for (SequenceBytes.Text text : SequenceBytes.texts(sql, mapping, HEX)) {
      Table<?> lengths =
          DSL.select(moment)
              .select(
                  KEY,
                  ORDERS,
                  text.before().as(BEFORE),
                  DSL.field("nullif(length({0}), 0)", text.value()).as(LENGTH))
              .from(Sql.unionAll(rows).asTable("u"))
              .asTable("n");
      mixed
          .computeIfAbsent(text.column(), any -> new ArrayList<>())
          .add(
              Sql.select(DSL.min(KEY).as(KEY))
                  .from(lengths)
                  .where(LENGTH.isNotNull())
                  .groupBy(Sql.all(moment, List.of(BEFORE)))
                  .having(DSL.min(LENGTH).lt(DSL.max(LENGTH)))
                  .and(Sql.isSet(DSL.max(ORDERS)))
                  .and(DSL.min(KEY).isNotNull()));
    }
  }
}
