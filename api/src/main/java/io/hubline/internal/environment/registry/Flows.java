package io.hubline.internal.environment.registry;

import io.hubline.internal.model.Definition;
import io.hubline.internal.model.Names;
import io.hubline.internal.model.Source;
import io.hubline.internal.sql.Sql;
import io.hubline.spi.SchemaName;
import io.hubline.spi.TableName;
import java.util.ArrayList;
import java.util.List;

/** Where the rows of a model's tables outside its vault come from or go to. */
public record Flows(List<TaskFlow> tasks, List<LandingFlow> landings) {
  public static final Flows NONE = new Flows(List.of(), List.of());

  /** What one task reads and writes. */
  public record TaskFlow(
      List<TableName> inputs, List<SchemaName> inputSchemas, List<TableName> outputs) {}

  /** A landing table, and a source of a vault that drains it. */
  public record LandingFlow(TableName table, SchemaName vault, String source) {}

  public static Flows of(Definition model) {
    List<LandingFlow> landings = new ArrayList<>();
    for (Source source : model.sources().values()) {
      TableName table = source.input().table();
      if (table != null) {
        landings.add(new LandingFlow(table, Names.vault(model), source.name()));
      }
    }
    return new Flows(
        model.tasks().values().stream()
            .map(
                task ->
                    new TaskFlow(
                        task.inputs(), task.inputSchemas(), List.copyOf(task.outputs().keySet())))
            .toList(),
        landings);
  }

  /** Returns both, as a table keeps the rows that an earlier model's task wrote. */
  public Flows and(Flows other) {
    return new Flows(
        Sql.all(tasks, other.tasks).stream().distinct().toList(),
        Sql.all(landings, other.landings).stream().distinct().toList());
  }
}
