package io.hubline.databricks.internal;

import io.hubline.RefusedException;
import io.hubline.spi.Changes;
import io.hubline.spi.StreamName;
import io.hubline.spi.TableName;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * The stream of a table with a column mask or a row filter. Such a table shows neither its history
 * nor its earlier versions, so each read is of the whole table as it is now.
 */
record MaskedTable(TableName table, State state) implements Changes {
  static Changes open(StreamName stream, @Nullable String offset) {
    if (stream.landing()) {
      throw new RefusedException(
          "Cannot read the changes of "
              + stream.table()
              + ": it has a column mask or a row filter, so rows could be missed or loaded masked."
              + " Land the rows in a table that has neither");
    }
    return new MaskedTable(stream.table(), offset == null ? State.ROWS : State.INVALID);
  }

  @Override
  public String reason() {
    return "it has a column mask or a row filter";
  }

  @Override
  public Table<?> rows() {
    return all();
  }

  @Override
  public Table<?> all() {
    return DSL.table(DSL.name(table.parts()));
  }

  @Override
  public boolean mayBeMasked() {
    return true;
  }

  /** Names no version, so the first read after the policy is dropped starts again. */
  @Override
  public String offset() {
    return "unversioned";
  }
}
