package io.hubline.internal.batch.stage;

import io.hubline.internal.model.Column;
import io.hubline.internal.model.Role;
import io.hubline.internal.model.Source;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.journal.ErasureLog;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;

/** Keeps the values of erased keys out of a stage, and so out of all that is written from it. */
final class ErasedRows {
  private ErasedRows() {}

  /**
   * Returns a stage with its erasure flags, unchanged if its source feeds nothing personal.
   *
   * @param digested the columns of the batch's fingerprint
   */
  static Select<?> hide(Vault vault, Source source, Select<?> stage, List<Column> digested) {
    Map<String, List<Role>> roles = PersonalColumns.flags(source);
    if (roles.isEmpty()) {
      return stage;
    }
    Table<?> rows = stage.asTable("input");
    for (Role role : roles.values().stream().flatMap(List::stream).distinct().toList()) {
      Table<?> standing = new ErasureLog(vault).standing(role.hub().name()).asTable("e");
      Field<?> hashKey = vault.hash().hex(Sql.column(StageColumns.hashKey(role)));
      rows =
          rows.leftJoin(
                  DSL.select(Sql.column(ErasureLog.HASH_KEY).as(match(role)))
                      .from(standing)
                      .asTable("erased_" + role.name()))
              .on(match(role).eq(Sql.untyped(hashKey)));
    }
    Map<String, Condition> flags = new LinkedHashMap<>();
    roles.forEach(
        (flag, held) ->
            flags.put(flag, DSL.or(held.stream().map(role -> match(role).isNotNull()).toList())));

    List<String> columns = stage.getSelect().stream().map(Field::getName).toList();
    Map<String, Field<?>> values = new LinkedHashMap<>();
    columns.forEach(column -> values.put(column, Sql.column(column)));
    values.putAll(new PersonalColumns(source).masked(columns, flags));
    // A batch that comes again after an erasure must still have the same fingerprint.

    values.put(
        StageColumns.ERASED_DIGEST,
        Sql.when(DSL.or(flags.values()), vault.hash().hashdiff(digested)));
    List<Field<?>> fields = new ArrayList<>();
    values.forEach((name, value) -> fields.add(value.as(name)));
    return DSL.select(fields).from(rows);
  }

  /** Returns a stage with no flag set, for a vault that may not be deployed yet. */
  static Select<?> noneOf(Source source, Select<?> stage) {
    List<Field<?>> fields = new ArrayList<>();
    stage.getSelect().forEach(field -> fields.add(Sql.column(field.getName())));
    PersonalColumns.flags(source).keySet().forEach(flag -> fields.add(Sql.number(0).as(flag)));
    return DSL.select(fields).from(stage.asTable("input"));
  }

  private static Field<Object> match(Role role) {
    return Sql.column("_match_" + role.name());
  }
}
