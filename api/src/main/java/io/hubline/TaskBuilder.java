package io.hubline;

import io.hubline.internal.model.Seed;
import io.hubline.internal.model.SqlText;
import io.hubline.internal.model.Task;
import io.hubline.internal.model.draft.Cursor;
import io.hubline.internal.model.draft.Draft.OutputDraft;
import io.hubline.internal.model.draft.Draft.TaskDraft;
import io.hubline.internal.model.draft.Word;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Named;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.UniqueKey;

/**
 * Declares any pipeline by the tables that it reads and writes, so that an environment can cover
 * it. A table is named {@code [catalog.]schema.table}, as it is outside any environment.
 */
public final class TaskBuilder {
  private final Cursor cursor;
  private final TaskDraft task;

  TaskBuilder(Cursor cursor, TaskDraft task) {
    this.cursor = cursor;
    this.task = task;
  }

  /** Adds tables that it reads. {@code schema.*} stands for every table and view of a schema. */
  public TaskBuilder inputs(String... tables) {
    task.inputs.addAll(cursor.words(tables));
    return this;
  }

  /** Adds jOOQ tables that it reads. Each must have a schema. */
  public TaskBuilder inputs(Table<?> first, Table<?>... more) {
    return inputs(
        Stream.concat(Stream.of(first), Stream.of(more))
            .map(TaskBuilder::name)
            .toArray(String[]::new));
  }

  /**
   * Adds a table that it writes. It starts empty; if the base lacks it, the pipeline creates it.
   */
  public TaskBuilder output(String table) {
    return output(table, output -> {});
  }

  /** Adds a table that it writes, with its seed and the way in which it is compared. */
  public TaskBuilder output(String table, Consumer<OutputSettings> settings) {
    Word name = cursor.word(table);
    OutputSettings output = new OutputSettings();
    settings.accept(output);
    task.outputs.add(
        new OutputDraft(
            name, new Task.Output(output.seed, new Task.RowMatch(output.key, output.tolerance))));
    return this;
  }

  /** Adds a jOOQ table that it writes. Its primary key, if it has one, is the output's key. */
  public TaskBuilder output(Table<?> table) {
    return output(table, output -> {});
  }

  /** Adds a jOOQ table that it writes, with settings. The key defaults to its primary key. */
  public TaskBuilder output(Table<?> table, Consumer<OutputSettings> settings) {
    UniqueKey<?> key = table.getPrimaryKey();
    return output(
        name(table),
        output -> {
          output.key =
              key == null ? List.of() : key.getFields().stream().map(Field::getName).toList();
          settings.accept(output);
        });
  }

  /** Returns a table's name as a model spells it, with every part quoted. */
  private static String name(Table<?> table) {
    return Stream.of(table.getCatalog(), table.getSchema(), table)
        .filter(part -> part != null && !part.getName().isEmpty())
        .map(Named::getName)
        .map(part -> part.contains("\"") ? "`" + part + "`" : "\"" + part + "\"")
        .collect(Collectors.joining("."));
  }

  /** The settings of an output. It has one seed, so a later one replaces an earlier one. */
  public static final class OutputSettings {
    private Seed seed = new Seed.Empty();
    private List<String> key = List.of();
    private double tolerance;

    private OutputSettings() {}

    /** Sets the columns by which a diff pairs rows, so that it can show which ones changed. */
    public OutputSettings key(String... columns) {
      key = List.of(columns);
      return this;
    }

    /** Sets the key as jOOQ fields. */
    public OutputSettings key(Field<?> first, Field<?>... more) {
      return key(
          Stream.concat(Stream.of(first), Stream.of(more))
              .map(Field::getName)
              .toArray(String[]::new));
    }

    /**
     * Sets the relative difference, from 0 to below 1, up to which a diff takes doubles as equal.
     */
    public OutputSettings tolerance(double relative) {
      tolerance = relative;
      return this;
    }

    /** Starts with all of the base's rows. */
    public OutputSettings seedAll() {
      return seed(new Seed.All());
    }

    /**
     * Starts with the base's rows whose column lies in a range. Both ends are included, and are in
     * plain notation, such as {@code 2024-01-31} or {@code 42}.
     */
    public OutputSettings seedRange(String column, String from, String to) {
      return seed(
          new Seed.Range(
              Objects.requireNonNull(column),
              Objects.requireNonNull(from),
              Objects.requireNonNull(to)));
    }

    /** Starts with the base's rows whose date or time is later than its newest less a length. */
    public OutputSettings seedLast(String column, Duration length) {
      return seed(new Seed.Last(Objects.requireNonNull(column), Objects.requireNonNull(length)));
    }

    /** Does {@link #seedLast(String, Duration)} on a jOOQ field. */
    public OutputSettings seedLast(Field<?> column, Duration length) {
      return seedLast(column.getName(), length);
    }

    /**
     * Starts with the base's rows that meet a condition. The model's schemas stand for the base's.
     */
    public OutputSettings seedWhere(Condition condition) {
      return seed(new Seed.Where(SqlText.of(Objects.requireNonNull(condition))));
    }

    /** Starts with the base's rows that meet a condition in SQL text. */
    public OutputSettings seedWhere(String condition) {
      return seedWhere(SqlText.DEFAULT, condition);
    }

    /** Sets other SQL text of the condition for one backend, such as {@code snowflake}. */
    public OutputSettings seedWhere(String backend, String condition) {
      Map<String, String> variants =
          new TreeMap<>(
              seed instanceof Seed.Where where ? where.condition().byBackend() : Map.of());
      variants.put(backend, Objects.requireNonNull(condition));
      return seed(new Seed.Where(new SqlText(variants, null)));
    }

    /**
     * Starts with a query's rows, matched to the table's columns by name. The model's schemas stand
     * for the base's. If the base lacks the table, it gets the query's columns.
     */
    public OutputSettings seedQuery(Select<?> query) {
      return seed(new Seed.FromQuery(SqlText.of(Objects.requireNonNull(query))));
    }

    /** Starts with a file's rows. */
    public OutputSettings seedFile(Path file) {
      return seed(new Seed.FromFile(Objects.requireNonNull(file)));
    }

    private OutputSettings seed(Seed next) {
      seed = next;
      return this;
    }
  }
}
