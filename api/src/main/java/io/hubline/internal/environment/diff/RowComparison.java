package io.hubline.internal.environment.diff;

import io.hubline.internal.environment.catalog.CachedCatalog;
import io.hubline.internal.environment.catalog.ColumnDiff;
import io.hubline.internal.environment.catalog.RecordedColumn;
import io.hubline.internal.model.Task;
import io.hubline.internal.sql.Sql;
import io.hubline.spi.ColumnInfo;
import io.hubline.spi.Rows;
import io.hubline.spi.StatementException;
import io.hubline.spi.TableName;
import io.hubline.spi.Verbatim;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * Compares the rows of a table with its base's, on the columns that both have.
 *
 * <p>Both sides are grouped together, which counts repeats and matches NULLs on every engine. With
 * a key or a tolerance, the rows left over are then paired within their key, in the order of their
 * values.
 */
final class RowComparison {
  /** 1 on the environment's rows and -1 on the base's, so that their sum is the surplus. */
  private static final Field<Object> MORE = Sql.column("more");

  /** 1 on the base's rows that the environment should have, and -1 on the environment's. */
  private static final Field<Object> FEWER = Sql.column("fewer");

  /** A constant, so that no list of grouping columns is empty. */
  private static final Field<Object> SAME = Sql.column("same");

  private static final Field<Object> NTH = Sql.column("nth");

  private final CachedCatalog catalog;
  private final Sql sql;
  private final CachedCatalog.TableOrView here;
  private final CachedCatalog.TableOrView base;
  private final Task.RowMatch match;
  private final List<Shared> shared = new ArrayList<>();

  /** A column that both sides have. Its alias is ours, so that it cannot clash with the counts. */
  private record Shared(
      ColumnInfo here, ColumnInfo base, CommonForm form, Field<Object> value, Field<Object> other) {
    boolean isDouble() {
      return form.isDouble();
    }
  }

  RowComparison(
      CachedCatalog catalog,
      CachedCatalog.TableOrView here,
      CachedCatalog.TableOrView base,
      Task.RowMatch match) {
    this.catalog = catalog;
    this.sql = catalog.sql();
    this.here = here;
    this.base = base;
    this.match = match;
    for (ColumnInfo column : catalog.columns(here)) {
      boolean tolerant = match.tolerance() > 0 && !isKey(column);
      CachedCatalog.column(catalog.columns(base), column.name())
          .ifPresent(
              other ->
                  shared.add(
                      new Shared(
                          column,
                          other,
                          CommonForm.of(sql, column, other, tolerant),
                          Sql.column("value_" + shared.size()),
                          Sql.column("other_" + shared.size()))));
    }
  }

  private boolean isKey(ColumnInfo column) {
    return match.key().stream().anyMatch(column.name()::equalsIgnoreCase);
  }

  /**
   * Compares them.
   *
   * @param expected the query of those rows of the base that can be missing; null for all
   */
  TableDifference run(TableName name, String comparedWith, @Nullable String expected) {
    return compare(name, comparedWith, bothSides(Sql.table(base.name()), expected));
  }

  /** Compares with a query that stands for the base, and that {@link #covers} its columns. */
  TableDifference against(String select, TableName name, String comparedWith) {
    return compare(name, comparedWith, bothSides(Verbatim.table(Sql.parenthesised(select)), null));
  }

  private TableDifference compare(TableName name, String comparedWith, Table<?> bothSides) {
    List<Shared> key = shared.stream().filter(column -> isKey(column.here())).toList();
    boolean keyed = !key.isEmpty() && key.size() == match.key().size();
    boolean tolerant = match.tolerance() > 0 && shared.stream().anyMatch(Shared::isDouble);

    Table<?> rows = bothSides;
    Condition added = MORE.gt(Sql.number(0));
    Condition removed = FEWER.gt(Sql.number(0));
    Condition changed = Sql.always(false);
    List<Field<?>> oldValues = values(shared);
    if (keyed || tolerant) {
      List<Shared> pairedBy =
          keyed ? key : shared.stream().filter(column -> !column.isDouble()).toList();
      List<Shared> rest = shared.stream().filter(column -> !pairedBy.contains(column)).toList();
      rows = paired(rows, pairedBy, rest);
      Condition alone = Sql.isSet(Sql.column("partners"));
      Condition differs =
          Sql.always(false)
              .or(DSL.or(rest.stream().map(column -> differs(column, match.tolerance())).toList()));
      Condition unmatched = keyed ? alone : alone.or(differs);
      changed = added.andNot(unmatched).and(differs);
      added = added.and(unmatched);
      removed = removed.and(unmatched);
      oldValues =
          shared.stream()
              .<Field<?>>map(column -> rest.contains(column) ? column.other() : column.value())
              .toList();
    } else {
      rows = grouped(rows, List.of(SAME));
    }
    Rows counts =
        catalog.query(
            DSL.select(
                    Sql.numbered(
                        List.of(
                            sum(Sql.when(added, MORE)),
                            sum(Sql.when(removed, FEWER)),
                            Sql.countIf(changed))))
                .from(rows));
    return new TableDifference(
        name.toString(),
        comparedWith
            + (keyed || match.key().isEmpty()
                ? ""
                : ", by whole rows, as one side lacks a column of the key"),
        ColumnDiff.between(
            RecordedColumn.of(catalog.columns(base)), RecordedColumn.of(catalog.columns(here))),
        shared.stream().map(column -> column.here().name()).toList(),
        keyed ? match.key() : List.of(),
        RowSample.of(catalog, counts.number(0, 0), values(shared), rows, added),
        RowSample.of(catalog, counts.number(0, 1), values(shared), rows, removed),
        RowSample.of(
            catalog, counts.number(0, 2), Sql.all(values(shared), oldValues), rows, changed),
        List.of());
  }

  /** Returns whether a query still runs, and gives every column that is compared. */
  boolean covers(String select) {
    try {
      List<ColumnInfo> columns = catalog.call(session -> session.describe(select));
      return shared.stream()
          .allMatch(
              column ->
                  CachedCatalog.column(columns, column.base().name())
                      .filter(found -> Objects.equals(found.type(), column.base().type()))
                      .isPresent());
    } catch (StatementException e) {
      return false;
    }
  }

  private Table<?> bothSides(Table<?> baseRows, @Nullable String expected) {
    Select<Record> rows =
        side(Sql.table(here.name()), true, 1, -1)
            .unionAll(side(baseRows, false, -1, expected == null ? 1 : 0));
    return (expected == null
            ? rows
            : rows.unionAll(side(Verbatim.table(Sql.parenthesised(expected)), false, 0, 1)))
        .asTable("u");
  }

  private Select<Record> side(Table<?> rows, boolean isHere, int more, int fewer) {
    List<Field<?>> fields = new ArrayList<>();
    for (Shared column : shared) {
      fields.add((isHere ? column.form().here() : column.form().base()).as(column.value()));
    }
    fields.addAll(
        List.of(Sql.number(more).as(MORE), Sql.number(fewer).as(FEWER), Sql.number(0).as(SAME)));
    return DSL.select(fields).from(rows.as("t"));
  }

  /** Returns the distinct rows of which one side has more. */
  private Table<?> grouped(Table<?> rows, List<Field<?>> alsoBy) {
    return DSL.select(values(shared))
        .select(SAME, sum(MORE).as(MORE), sum(FEWER).as(FEWER))
        .from(rows)
        .groupBy(Sql.<Field<?>>all(values(shared), alsoBy))
        .having(sum(Sql.column(rows.getName(), MORE.getName())).ne(Sql.number(0)))
        .asTable("g");
  }

  /**
   * Returns each left-over row once for each repeat, with the values of its partner if it has one.
   */
  private Table<?> paired(Table<?> rows, List<Shared> by, List<Shared> rest) {
    List<Field<?>> all = Sql.all(values(shared), List.of(SAME, MORE, FEWER));
    Table<?> repeats =
        DSL.select(all)
            .select(
                DSL.rowNumber()
                    .over(
                        DSL.partitionBy(Sql.<Field<?>>all(values(shared), List.of(MORE)))
                            .orderBy(FEWER))
                    .as(NTH))
            .from(rows)
            .asTable("n");
    Table<?> ranked =
        DSL.select(all)
            .select(
                DSL.rowNumber()
                    .over(
                        DSL.partitionBy(Sql.<Field<?>>all(values(by), List.of(MORE)))
                            .orderBy(Sql.<Field<?>>all(values(rest), List.of(FEWER))))
                    .as(NTH))
            .from(grouped(repeats, List.of(SAME, NTH)))
            .asTable("r");
    List<Field<?>> pair = Sql.all(values(by), List.of(NTH));
    List<Field<?>> partner =
        new ArrayList<>(List.of(DSL.count().over(DSL.partitionBy(pair)).as("partners")));
    for (Shared column : rest) {
      partner.add(
          Sql.coalesce(
                  DSL.lag(column.value()).over(DSL.partitionBy(pair).orderBy(MORE)),
                  DSL.lead(column.value()).over(DSL.partitionBy(pair).orderBy(MORE)))
              .as(column.other()));
    }
    return DSL.select(all).select(partner).from(ranked).asTable("p");
  }

  /**
   * Halving keeps the difference from overflowing. NaN and the infinities equal only themselves.
   */
  private Condition differs(Shared column, double tolerance) {
    Condition differs = Sql.differs(column.value(), column.other());
    if (tolerance == 0 || !column.isDouble()) {
      return differs;
    }
    Condition close =
        DSL.condition(
            "abs({0}) <= {3} and abs({1}) <= {3} and abs({0} / 2 - {1} / 2) <= greatest(abs({0}), abs({1})) / 2 * {2}",
            column.value(), column.other(), sql.literal(tolerance), sql.literal(Double.MAX_VALUE));
    return differs.andNot(Sql.isSet(Sql.flag(close)));
  }

  private static List<Field<?>> values(List<Shared> columns) {
    return columns.stream().<Field<?>>map(Shared::value).toList();
  }

  private static Field<Object> sum(Field<?> value) {
    return DSL.field("sum({0})", value);
  }
}
