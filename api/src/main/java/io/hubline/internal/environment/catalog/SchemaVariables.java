package io.hubline.internal.environment.catalog;

import io.hubline.internal.model.Definition;
import io.hubline.internal.model.SqlScanner;
import io.hubline.internal.model.SqlText;
import io.hubline.internal.model.Task;
import io.hubline.internal.sql.Sql;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Syntax;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jooq.Configuration;
import org.jooq.QueryPart;
import org.jooq.conf.MappedSchema;
import org.jooq.conf.RenderMapping;
import org.jooq.impl.DSL;

/** The schemas that a model names, and where they are in one environment. */
public final class SchemaVariables {
  private final Definition model;
  private final UnaryOperator<SchemaName> place;

  /** Takes what gives the place of a schema that the model names. */
  public SchemaVariables(Definition model, UnaryOperator<SchemaName> place) {
    this.model = model;
    this.place = place;
  }

  /** Returns the schemas of the vault, the tasks and the landing tables. */
  public static List<SchemaName> declared(Definition model) {
    Set<SchemaName> schemas = new LinkedHashSet<>();
    Stream.ofNullable(model.vault()).forEach(schemas::add);
    for (Task task : model.tasks().values()) {
      schemas.addAll(task.inputSchemas());
      Sql.all(task.inputs(), task.outputs().keySet()).forEach(table -> schemas.add(table.schema()));
    }
    model.sources().values().stream()
        .flatMap(source -> Stream.ofNullable(source.input().table()))
        .forEach(table -> schemas.add(table.schema()));
    return List.copyOf(schemas);
  }

  /**
   * Returns each schema by its variable, in any letter case. One in a catalog is {@code
   * catalog.schema}, and also {@code schema} if no other has that name.
   */
  public Map<String, SchemaName> byName() {
    Map<String, SchemaName> variables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    List<SchemaName> schemas = declared(model);
    for (SchemaName schema : schemas) {
      variables.put(schema.toString(), place.apply(schema));
      if (schemas.stream().filter(other -> other.name().equalsIgnoreCase(schema.name())).count()
          == 1) {
        variables.put(schema.name(), place.apply(schema));
      }
    }
    Stream.ofNullable(model.vault()).forEach(vault -> variables.put("vault", place.apply(vault)));
    return variables;
  }

  /**
   * Returns a model's SQL for an engine, with each schema in its place.
   *
   * @throws IllegalArgumentException if there is no text for the engine, or it is not one whole
   *     piece of SQL
   */
  public String render(Sql sql, SqlText text) {
    QueryPart tree = text.tree();
    if (tree != null) {
      RenderMapping mapping = new RenderMapping();
      declared(model)
          .forEach(
              schema ->
                  mapping.withSchemata(
                      new MappedSchema()
                          .withInput(schema.name())
                          .withOutput(place.apply(schema).name())));
      Configuration rendering = sql.dialect().syntax().rendering().configuration();
      return DSL.using(rendering.deriveSettings(settings -> settings.withRenderMapping(mapping)))
          .renderInlined(tree);
    }
    String backend = sql.dialect().name();
    String written = text.byBackend().getOrDefault(backend, text.byBackend().get(SqlText.DEFAULT));
    if (written == null) {
      throw new IllegalArgumentException("it has no SQL for " + backend + ", and no default");
    }
    Syntax syntax = sql.dialect().syntax();
    List<SqlStatement> pieces = SqlStatement.split(SqlScanner.scan(written, syntax));
    if (pieces.size() != 1) {
      throw new IllegalArgumentException("its SQL must be one condition");
    }
    return pieces.get(0).filledIn(syntax, byName());
  }
}
