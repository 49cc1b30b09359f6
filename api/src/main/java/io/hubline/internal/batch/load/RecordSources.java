package io.hubline.internal.batch.load;

import io.hubline.internal.model.Mapping;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.StoredColumn;
import io.hubline.internal.vault.Vault;
import java.util.List;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * Carries each row's {@code record_source} through a loader's queries, if the source takes it from
 * a column. For any other source it adds nothing to them.
 */
record RecordSources(Vault vault, Mapping mapping) {
  private static final Field<Object> COLUMN = Sql.column(Metadata.RECORD_SOURCE);

  RecordSources(Load load) {
    this(load.vault(), load.mapping());
  }

  private boolean varies() {
    return mapping.recordSourceColumn() != null;
  }

  private List<Field<?>> carrying(Field<?> value) {
    return varies() ? List.of(value.as(Metadata.RECORD_SOURCE)) : List.of();
  }

  List<String> names() {
    return varies() ? List.of(Metadata.RECORD_SOURCE) : List.of();
  }

  /** Returns the names of some columns, and then the record source's. */
  List<String> after(List<StoredColumn> columns) {
    return Sql.all(StoredColumn.names(columns), names());
  }

  List<Field<?>> fields() {
    return Sql.columns(names());
  }

  /** Returns the record source of a row that Hubline derives: the source's own. */
  List<Field<?>> derived() {
    return carrying(vault.sql().literal(mapping.recordSource()));
  }

  /** Aggregates rows that are otherwise one row. */
  List<Field<?>> least() {
    return carrying(DSL.min(COLUMN));
  }

  /** Returns the rows that differ in some columns, each with its least record source. */
  Select<?> distinct(Table<?> rows, List<String> columns) {
    List<Field<?>> fields = Sql.columns(columns);
    return varies()
        ? DSL.select(fields).select(least()).from(rows.as("d")).groupBy(fields)
        : DSL.selectDistinct(fields).from(rows.as("d"));
  }

  /** Gives each row the record source of the staged row at its point, or else the source's own. */
  Table<?> takenFrom(Table<?> staged, Table<?> derived, List<StoredColumn> point) {
    if (!varies()) {
      return derived;
    }
    Field<?> own = vault.sql().literal(mapping.recordSource());
    return DSL.select(derived.as("r").asterisk())
        .select(carrying(Sql.coalesce(Sql.column("s", Metadata.RECORD_SOURCE), own)))
        .from(derived.as("r"))
        .leftJoin(staged.as("s"))
        .on(vault.same(point, "r", "s"))
        .asTable("r");
  }
}
