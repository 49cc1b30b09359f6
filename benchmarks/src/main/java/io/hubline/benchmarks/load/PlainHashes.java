package io.hubline.benchmarks.load;

import io.hubline.ColumnType;
import io.hubline.HashAlgorithm;
import io.hubline.internal.model.Link;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.model.Source;
import io.hubline.internal.model.SourceColumn;
import io.hubline.internal.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * A source's hashes by the common recipe: trim, upper-case, join with two bars, and escape nothing.
 */
final class PlainHashes {
  private final Sql sql;
  private final Source source;
  private final HashAlgorithm algorithm;
  private final Recipe recipe;

  /** How a column becomes a part of what is hashed. */
  enum Recipe {
    /** Only keys are trimmed and upper-cased. */
    LEAN,
    /** As dbt's packages do: every column is, and a blank one becomes a placeholder. */
    GENERATED
  }

  PlainHashes(Sql sql, Source source, HashAlgorithm algorithm, Recipe recipe) {
    this.recipe = recipe;
    this.sql = sql;
    this.source = source;
    this.algorithm = algorithm;
  }

  /** Returns the query for an input's columns, and every hash that its targets need. */
  String stage(Table<?> input) {
    List<Field<?>> fields =
        new ArrayList<>(
            Sql.columns(source.mapping().inputColumns().stream().map(SourceColumn::name).toList()));
    source.mapping().keys().forEach((role, columns) -> fields.add(key(columns).as(role.hashKey())));
    for (Link link : source.mapping().links()) {
      List<String> parts = new ArrayList<>();
      link.roles()
          .forEach(role -> parts.addAll(source.mapping().keys().getOrDefault(role, List.of())));
      fields.add(key(Sql.all(parts, link.dependentKey())).as(link.hashKey()));
    }
    for (Satellite satellite : source.mapping().satellites()) {
      fields.add(
          digest(satellite.payload().stream().map(column -> payload(column.name())).toList())
              .as(hashdiff(satellite)));
    }
    return sql.render(DSL.select(fields).from(input.as("i")));
  }

  static String hashdiff(Satellite satellite) {
    return satellite.table() + "_hashdiff";
  }

  Field<Object> treated(String column) {
    return DSL.field("upper(trim({0}))", text(column));
  }

  private Field<Object> payload(String column) {
    return recipe == Recipe.LEAN ? text(column) : treated(column);
  }

  private Field<Object> piece(Field<?> text) {
    return recipe == Recipe.LEAN
        ? Sql.coalesce(text, sql.literal(""))
        : Sql.coalesce(DSL.field("nullif({0}, {1})", text, sql.literal("")), sql.literal("^^"));
  }

  private Field<?> key(List<String> columns) {
    return digest(columns.stream().map(this::treated).toList());
  }

  /** A derived column counts as empty: the floor is spared the user's own SQL. */
  private Field<Object> text(String column) {
    return source.mapping().column(column).sql() != null
        ? sql.literal("")
        : sql.cast(Sql.column(column), ColumnType.TEXT);
  }

  private Field<?> digest(List<Field<Object>> texts) {
    List<Field<?>> pieces = new ArrayList<>();
    for (Field<?> text : texts) {
      if (!pieces.isEmpty()) {
        pieces.add(sql.literal("||"));
      }
      pieces.add(piece(text));
    }
    Field<?> joined =
        pieces.size() <= 1
            ? pieces.stream().findFirst().orElse(sql.literal(""))
            : DSL.field("concat({0})", DSL.list(pieces));
    return sql.functions().digest(algorithm, joined);
  }
}
