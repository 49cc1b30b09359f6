package io.hubline.postgres;

import io.hubline.spi.Changes;
import io.hubline.spi.TableName;
import io.hubline.spi.Verbatim;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table that meet a condition.
 *
 * @param total the rows of the whole table, if they have been counted
 */
record Range(
    TableName table,
    String condition,
    State state,
    String reason,
    String offset,
    @Nullable Long total)
    implements Changes {
  Range(TableName table, String condition, State state, String reason, String offset) {
    this(table, condition, state, reason, offset, null);
  }

  @Override
  public Select<?> count() {
    return total == null
        ? Changes.super.count()
        : DSL.select(DSL.inline(total).cast(SQLDataType.BIGINT));
  }

  @Override
  public Table<?> rows() {
    return Verbatim.table(
        "(select * from " + PostgresSyntax.INSTANCE.name(table) + " where " + condition + ")");
  }

  @Override
  public Table<?> all() {
    return DSL.table(DSL.name(table.parts()));
  }
}
