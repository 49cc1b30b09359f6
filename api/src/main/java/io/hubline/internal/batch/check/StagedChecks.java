package io.hubline.internal.batch.check;

import io.hubline.ColumnType;
import io.hubline.internal.model.Kind;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.sql.Measures;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Positions;
import io.hubline.internal.vault.StoredColumn;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import java.util.List;
import java.util.function.LongSupplier;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.WindowSpecification;
import org.jooq.impl.DSL;

/** The checks that all that was staged is in the table. They share no query with a loader's. */
final class StagedChecks {
  private final Vault vault;
  private final TableShape table;
  private final Table<?> all;
  private final Expected expected;
  private final Measures measures;
  private final List<Check> checks;
  private final LongSupplier missing;
  private LongSupplier repeated = () -> 0;

  /**
   * Adds its counts to the measures, which must be those of the screening that gets its screens.
   */
  StagedChecks(Vault vault, TableShape table, Table<?> all, Expected expected, Measures measures) {
    this.vault = vault;
    this.table = table;
    this.all = all;
    this.expected = expected;
    this.measures = measures;
    Screen screen = table.isList() ? keys() : states();
    this.checks = screen.checks();
    this.missing = screen.suspects().apply(measures);
  }

  Screen screen() {
    return new Screen(same -> missing, checks);
  }

  /** Returns a count that is zero only if the table holds all that was staged. */
  LongSupplier missing() {
    return missing;
  }

  /**
   * Returns a count that is zero only if a hub or link has no staged key twice. It can be read only
   * if the expected size is known.
   */
  LongSupplier repeated() {
    return repeated;
  }

  /** One join clears both checks: each staged hash key is there, and stands for the staged key. */
  private Screen keys() {
    List<StoredColumn> identity = table.columns(StoredColumn.Use.IDENTITY);
    Condition named = table.isHub() ? TableChecks.hasBusinessKey(table, "s") : DSL.noCondition();
    Condition lacking = Sql.column("t", table.key().get(0).name()).isNull();
    Field<Object> wrong = Sql.column("_wrong");
    Table<?> pairs =
        joined(Sql.flag(lacking.or(named.and(differsIn(identity)))).as(wrong)).asTable("j");
    LongSupplier mismatches = measures.count(pairs, Sql.isSet(wrong));
    LongSupplier matches = measures.count(pairs, Sql.always(true));
    repeated = () -> Math.abs(matches.getAsLong() - expected.size().orElseThrow().rows());
    return new Screen(
        same -> mismatches,
        List.of(
            missing("staged_hash_key", table.key()),
            missing(table.isHub() ? "staged_business_key" : "staged_hub_keys", identity, named)));
  }

  private Screen states() {
    List<StoredColumn> parentKey =
        table.parents().isEmpty() ? table.key() : table.key().subList(0, 1);
    boolean events = table.is(Kind::holdsEvents);
    Check inForce =
        events
            ? missing("staged_state", Positions.sighting(table))
            : new Check("staged_state", null, this::notInForce, Positions.point(table));
    // A state that is in force has a row with its parent key, so one count clears both checks.
    List<Check> both = List.of(inForce, missing("staged_parent_key", parentKey));
    return switch (events ? Expected.Form.ANY : expected.form()) {
      case ANY -> Screen.of(Sql.count(inForce.offenders().get()), both);
      case FIRST_OF_EACH_SERIES ->
          Screen.of(joined(Sql.countIf(isAfterStaged().or(hasOtherState()))), both);
      case ONE_PER_SERIES -> new Screen(same -> seriesInDoubt(), both);
    };
  }

  /**
   * Counts the staged series that do not plainly end in the staged state. Two states at a series'
   * last time leave it in doubt, and for the check itself, which has to sort.
   */
  private LongSupplier seriesInDoubt() {
    Field<Object> time = Sql.column("t", Metadata.APPLIED_TS);
    Field<Object> lastAlike = DSL.max(Sql.when(DSL.not(hasOtherState()), time));
    Field<Object> lastOther = DSL.max(Sql.when(hasOtherState(), time));
    Select<?> plain =
        Sql.select(Sql.number(1).as("_one"))
            .from(expected.rows().as("s"))
            .join(all.as("t"))
            .on(vault.same(table.key(), "s", "t"))
            .where(vault.isReal("t"))
            .groupBy(Sql.columns("s", StoredColumn.names(table.key())))
            .having(Sql.countIf(isAfterStaged()).eq(Sql.number(0)))
            .and(lastOther.isNull().or(lastOther.lt(lastAlike)));
    LongSupplier found = measures.add(Sql.count(plain));
    LongSupplier staged =
        expected
            .size()
            .<LongSupplier>map(size -> size::keys)
            .orElseGet(() -> measures.add(Sql.count(expected.rows())));
    return () -> Math.abs(staged.getAsLong() - found.getAsLong());
  }

  /** Returns whether a stored row comes after the staged one, or has no time. */
  private static Condition isAfterStaged() {
    Field<Object> time = Sql.column("t", Metadata.APPLIED_TS);
    Field<Object> stagedTime = Sql.column("s", Metadata.APPLIED_TS);
    Condition laterInSequence =
        Sql.column("t", Metadata.APPLIED_SEQ).gt(Sql.column("s", Metadata.APPLIED_SEQ));
    return time.isNull().or(time.gt(stagedTime)).or(time.eq(stagedTime).and(laterInSequence));
  }

  private static Condition hasOtherState() {
    return Sql.differs(Sql.column("s", Metadata.HASHDIFF), Sql.column("t", Metadata.HASHDIFF));
  }

  /** Selects from the staged rows, each with the stored rows of its key. */
  private Select<?> joined(Field<?> field) {
    return DSL.select(field)
        .from(expected.rows().as("s"))
        .leftJoin(all.as("t"))
        .on(vault.same(table.key(), "s", "t"));
  }

  private static Condition differsIn(List<StoredColumn> columns) {
    return DSL.or(
        columns.stream()
            .map(
                column ->
                    Sql.differs(Sql.column("s", column.name()), Sql.column("t", column.name())))
            .toList());
  }

  private Check missing(String name, List<StoredColumn> columns) {
    return missing(name, columns, DSL.noCondition());
  }

  private Check missing(String name, List<StoredColumn> columns, Condition among) {
    return new Check(
        name,
        null,
        () ->
            DSL.selectDistinct(Positions.fields(columns))
                .from(expected.rows().as("s"))
                .where(among.and(vault.lacksMatch("s", all, columns))),
        columns);
  }

  /** Sorts stored and staged rows together, and compares each staged one with the last stored. */
  private Select<?> notInForce() {
    List<Field<?>> sighting = Positions.fields(Positions.sighting(table));
    List<Field<?>> series = Positions.fields(table.key());
    Field<Object> stored = Sql.column("_stored");
    Field<Object> reign = Sql.column("_reign");
    Select<Record> rows =
        DSL.select(sighting)
            .select(Sql.number(1).as(stored), Positions.LOAD_TIME)
            .from(all.as("t"))
            .where(vault.isReal("t").and(vault.hasMatch("t", expected.rows(), table.key())))
            .unionAll(
                DSL.select(sighting)
                    .select(
                        Sql.number(0).as(stored),
                        vault.sql().literal(null, ColumnType.TIMESTAMP).as(Positions.LOAD_TIME))
                    .from(expected.rows().as("s")));
    WindowSpecification soFar =
        DSL.partitionBy(series)
            .orderBy(Positions.TIME, Positions.SEQUENCE, stored.desc(), Positions.LOAD_TIME)
            .rowsBetweenUnboundedPreceding()
            .andCurrentRow();
    Table<?> reigns =
        DSL.select(sighting)
            .select(stored, DSL.count(Sql.when(Sql.isSet(stored), stored)).over(soFar).as(reign))
            .from(rows.asTable("u"))
            .asTable("r");
    // Not every engine has a maximum of digests.
    Field<?> hashdiff = vault.hash().hex(Positions.HASHDIFF);
    Field<?> inForce =
        DSL.max(Sql.when(Sql.isSet(stored), hashdiff))
            .over(DSL.partitionBy(Sql.all(series, List.of(reign))));
    return DSL.select(Positions.fields(Positions.point(table)))
        .from(
            DSL.select(sighting).select(stored, inForce.as("_in_force")).from(reigns).asTable("f"))
        .where(stored.eq(Sql.number(0)).and(Sql.differs(hashdiff, Sql.column("_in_force"))));
  }
}
