package io.hubline.internal.sql;

import io.hubline.spi.TableName;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Select;

/**
 * The statements that delete or change one table's rows. Delta takes no subquery in a delete or an
 * update, so rows that depend on another relation are found by a merge. In a merge the table is
 * {@code t} and the other relation is {@code s}, of which at most one row may match each row.
 */
public record Edits(Sql sql, TableName table) {
  public String delete(Condition where) {
    return "delete from " + name() + " where " + sql.render(where);
  }

  public String update(Map<String, Field<?>> values, Condition where) {
    return "update " + name() + set(values) + " where " + sql.render(where);
  }

  /** Returns the statement that deletes the rows which match one of another relation's. */
  public String deleteMatching(Select<?> others, Condition on) {
    return merge(others, on) + " when matched then delete";
  }

  /** Returns the statement that changes the rows which match one of another relation's. */
  public String updateMatching(Select<?> others, Condition on, Map<String, Field<?>> values) {
    return merge(others, on) + " when matched then update" + set(values);
  }

  /** Returns the statement that deletes the matching rows that are gone, and changes the rest. */
  public String deleteOrUpdate(
      Select<?> others, Condition on, Condition gone, Map<String, Field<?>> values) {
    return merge(others, on)
        + " when matched and "
        + sql.render(gone)
        + " then delete when matched then update"
        + set(values);
  }

  private String merge(Select<?> others, Condition on) {
    return "merge into %s as %s using (%s) as %s on %s"
        .formatted(name(), quote("t"), sql.render(others), quote("s"), sql.render(on));
  }

  private String set(Map<String, Field<?>> values) {
    return new TreeMap<>(values)
        .entrySet().stream()
            .map(value -> quote(value.getKey()) + " = " + sql.render(value.getValue()))
            .collect(Collectors.joining(", ", " set ", ""));
  }

  private String name() {
    return sql.dialect().syntax().name(table);
  }

  private String quote(String name) {
    return sql.dialect().syntax().quote(name);
  }
}
