package io.hubline.internal.undo.erase;

import io.hubline.spi.TableName;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * The removal of a person's values from one table. It is safe to repeat.
 *
 * @param stores the physical tables that may have held the values, at any time
 * @param rows how many rows it deletes or changes
 */
record Scrub(String table, List<TableName> stores, LongSupplier rows, Consumer<Writer> work) {
  static Scrub of(
      String table, List<TableName> stores, LongSupplier rows, List<String> statements) {
    return new Scrub(table, stores, rows, writer -> statements.forEach(writer::execute));
  }
}
