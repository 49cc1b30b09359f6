package io.hubline.internal.batch.stage;

import io.hubline.internal.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * Queries of one value each, all of one type, as the columns of one row. They form a union, whose
 * parts an engine can run side by side, and not a join for each.
 */
final class Scalars {
  private static final Field<Object> PLACE = Sql.column("_place");
  private static final Field<Object> VALUE = Sql.column("_value");

  private final Map<String, Select<Record>> queries = new LinkedHashMap<>();

  /** Adds an aggregate over the rows that meet all of some conditions. */
  void add(String name, Field<?> aggregate, Table<?> rows, Condition... wanted) {
    Field<?> place = Sql.number(queries.size()).as(PLACE);
    queries.put(name, Sql.select(place, aggregate.as(VALUE)).from(rows).where(wanted));
  }

  /** Returns the names, in the order of the columns. */
  Set<String> names() {
    return queries.keySet();
  }

  Table<?> row(String alias) {
    List<Field<?>> columns = new ArrayList<>();
    for (int place = 0; place < queries.size(); place++) {
      columns.add(DSL.max(Sql.when(PLACE.eq(Sql.number(place)), VALUE)).as(alias + "_" + place));
    }
    return DSL.select(columns)
        .from(Sql.unionAll(List.copyOf(queries.values())).asTable("u"))
        .asTable(alias);
  }
}
