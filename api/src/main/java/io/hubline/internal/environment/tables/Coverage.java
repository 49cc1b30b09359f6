package io.hubline.internal.environment.tables;

import io.hubline.EnvironmentRequest;
import io.hubline.internal.environment.catalog.CachedCatalog;
import io.hubline.internal.environment.registry.Member;
import io.hubline.internal.environment.registry.Obstacles;
import io.hubline.internal.model.Definition;
import io.hubline.internal.model.Seed;
import io.hubline.internal.model.Source;
import io.hubline.internal.model.Task;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.naming.EnvironmentName;
import io.hubline.spi.SchemaName;
import io.hubline.spi.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The part of a model that a request covers.
 *
 * @param inputs the tables that are only read
 * @param wholeSchemas the schemas whose tables and views are all inputs, unless they are outputs
 * @param outputs the tables that are written, landing tables among them
 */
public record Coverage(
    List<TableName> inputs,
    List<SchemaName> wholeSchemas,
    List<WrittenTable> outputs,
    List<Source> sources) {

  /**
   * A table that the environment writes.
   *
   * @param landingOf the covered sources that drain it
   * @param ofTask whether a covered task writes it
   */
  public record WrittenTable(
      TableName table, Seed seed, Task.RowMatch match, List<Source> landingOf, boolean ofTask) {
    Member.Use use() {
      return ofTask ? Member.Use.OUTPUT : Member.Use.LANDING;
    }
  }

  public static Coverage of(
      CachedCatalog catalog, Definition model, EnvironmentRequest request, Obstacles obstacles) {
    boolean all = request.tasks().isEmpty() && request.sources().isEmpty();
    List<Task> tasks = choose(model.tasks(), all, request.tasks(), "task", obstacles);
    List<Source> sources = choose(model.sources(), all, request.sources(), "source", obstacles);
    if (all && tasks.isEmpty() && sources.isEmpty()) {
      obstacles.add("the model has no task and no source");
    }
    Map<List<String>, WrittenTable> outputs = new LinkedHashMap<>();
    for (Task task : tasks) {
      task.outputs()
          .forEach(
              (table, output) ->
                  outputs.merge(
                      CachedCatalog.key(table),
                      new WrittenTable(table, output.seed(), output.match(), List.of(), true),
                      (first, second) -> merge(first, second, obstacles)));
    }
    for (Source source : sources) {
      TableName table = source.input().table();
      if (table != null) {
        outputs.merge(
            CachedCatalog.key(table),
            new WrittenTable(table, new Seed.Empty(), Task.RowMatch.EXACT, List.of(source), false),
            (first, second) -> merge(first, second, obstacles));
      }
    }
    Map<List<String>, TableName> inputs = new LinkedHashMap<>();
    tasks.forEach(
        task ->
            task.inputs().forEach(table -> inputs.putIfAbsent(CachedCatalog.key(table), table)));
    List<SchemaName> whole =
        tasks.stream().flatMap(task -> task.inputSchemas().stream()).distinct().toList();
    for (SchemaName schema : whole) {
      SchemaName inBase =
          request.base().map(base -> EnvironmentName.of(base).schema(schema)).orElse(schema);
      if (!catalog.exists(inBase) && !schema.equals(sources.isEmpty() ? null : model.vault())) {
        obstacles.add("the base has no schema " + inBase);
      }
      catalog.readable(inBase).stream()
          .map(schema::table)
          .forEach(table -> inputs.putIfAbsent(CachedCatalog.key(table), table));
    }
    inputs.keySet().removeAll(outputs.keySet());
    return new Coverage(
        List.copyOf(inputs.values()), whole, List.copyOf(outputs.values()), sources);
  }

  /** Returns the model's schemas that the environment needs. */
  public Stream<SchemaName> schemas(Definition model) {
    Stream<TableName> tables =
        Stream.concat(inputs.stream(), outputs.stream().map(WrittenTable::table));
    return Stream.of(
            Stream.ofNullable(sources.isEmpty() ? null : model.vault()),
            tables.map(TableName::schema),
            wholeSchemas.stream())
        .flatMap(Function.identity());
  }

  /** Returns the coverage without some tables. */
  public Coverage without(Predicate<TableName> tables) {
    return new Coverage(
        inputs.stream().filter(tables.negate()).toList(),
        wholeSchemas,
        outputs.stream().filter(output -> !tables.test(output.table())).toList(),
        sources);
  }

  private static WrittenTable merge(WrittenTable first, WrittenTable second, Obstacles obstacles) {
    boolean firstEmpty = first.seed() instanceof Seed.Empty;
    if (!firstEmpty
        && !(second.seed() instanceof Seed.Empty)
        && !first.seed().equals(second.seed())) {
      obstacles.add("two tasks give " + first.table() + " different seeds");
    }
    boolean firstExact = first.match().equals(Task.RowMatch.EXACT);
    if (!firstExact
        && !second.match().equals(Task.RowMatch.EXACT)
        && !first.match().equals(second.match())) {
      obstacles.add("two tasks give " + first.table() + " different keys or tolerances");
    }
    return new WrittenTable(
        first.table(),
        firstEmpty ? second.seed() : first.seed(),
        firstExact ? second.match() : first.match(),
        Sql.all(first.landingOf(), second.landingOf()),
        first.ofTask() || second.ofTask());
  }

  private static <T> List<T> choose(
      Map<String, T> declared, boolean all, List<String> names, String what, Obstacles obstacles) {
    for (String name : names) {
      if (!declared.containsKey(name)) {
        obstacles.add(
            "the model has no "
                + what
                + " "
                + name
                + (declared.isEmpty() ? "" : ", but " + Obstacles.some(declared.keySet())));
      }
    }
    return declared.entrySet().stream()
        .filter(entry -> all || names.contains(entry.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }
}
