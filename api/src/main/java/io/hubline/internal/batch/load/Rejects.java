package io.hubline.internal.batch.load;

import io.hubline.ColumnType;
import io.hubline.internal.batch.rules.RowRules;
import io.hubline.internal.batch.stage.Stage;
import io.hubline.internal.batch.stage.Ties;
import io.hubline.internal.model.Link;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.model.SourceColumn;
import io.hubline.internal.model.Target;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.journal.Attempt;
import io.hubline.internal.vault.journal.JournalTable;
import io.hubline.internal.vault.journal.RejectKeys;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.QueryPart;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * The staged rows that a rule or a bad value rejects, or that some table could not take. Each is
 * kept once, with its first reason.
 */
public final class Rejects {
  private record Cause(Condition applies, Field<?> table, Field<?> reason) {}

  private final Load load;
  private final Sql sql;
  private final List<Cause> causes = new ArrayList<>();
  private Table<?> rows;
  private int quarantines;

  public Rejects(Load load, List<Prepared> loaders) {
    this.load = load;
    this.sql = load.vault().sql();
    this.rows = load.stage().table();
    if (load.policies().rejectsRows()) {
      causes.add(
          new Cause(
              load.stage().isRejected(),
              sql.literal(null, ColumnType.TEXT),
              Stage.column(RowRules.REASON)));
    }
    load.stage()
        .keyless()
        .forEach(
            (target, applies) -> {
              boolean driven =
                  target instanceof Satellite satellite && !satellite.drivingKey().isEmpty();
              causes.add(
                  new Cause(
                      applies,
                      sql.literal(target.table()),
                      sql.literal(driven ? "missing driving key" : "missing key")));
            });
    causes.add(
        new Cause(
            load.stage().feedsNothing(),
            sql.literal(null, ColumnType.TEXT),
            sql.literal("feeds no table")));
    if (load.profile().tied() > 0) {
      causes.add(
          new Cause(
              load.stage().isTied(), sql.literal(tableOfTies().table()), sql.literal("conflict")));
    }
    loaders.forEach(
        loader -> loader.quarantined().ifPresent(conflicts -> add(loader.target(), conflicts)));
  }

  /** Returns the first table that a tie is kept out of, or else the hub of its key. */
  private Target tableOfTies() {
    return load.mapping().satellites().stream()
        .filter(satellite -> satellite.kind().holdsFlags())
        .<Target>map(satellite -> satellite)
        .findFirst()
        .orElseGet(() -> Ties.roles(load.mapping()).get(0).hub());
  }

  private void add(Target target, Conflicts conflicts) {
    Stage stage = load.stage();
    String alias = "c" + ++quarantines;
    Map<String, Field<?>> values =
        target instanceof Satellite satellite
            ? stage.values(satellite)
            : stage.values((Link) target);
    rows =
        rows.leftJoin(conflicts.points().as(alias))
            .on(
                load.vault()
                    .same(
                        conflicts.columns(),
                        name -> Objects.requireNonNull(values.get(name)),
                        alias));
    Condition fed =
        target instanceof Satellite satellite ? stage.feeds(satellite) : DSL.noCondition();
    causes.add(
        new Cause(
            Sql.column(alias, Conflicts.STORED).isNotNull().and(fed),
            sql.literal(target.table()),
            sql.literal("conflict")));
  }

  /** Returns whether the profile has counted them all, as they only lack a key. */
  public boolean areProfiled() {
    return quarantines == 0 && load.profile().tied() == 0 && !load.policies().rejectsRows();
  }

  /** Returns the stage, with what {@link #rejected} needs. */
  public Table<?> rows() {
    return rows;
  }

  public Condition rejected() {
    return DSL.or(causes.stream().map(Cause::applies).toList());
  }

  /** Returns the statements that keep the rows, unless an earlier attempt at the batch has. */
  public List<String> inserts() {
    List<String> inserts = new ArrayList<>();
    if (load.policies().rejectsRows() && !load.mapping().fullExtract()) {
      load.mapping().satellites().stream()
          .filter(satellite -> satellite.kind().holdsSets())
          .forEach(satellite -> inserts.add(insertSets(satellite)));
    }
    inserts.add(insertRows());
    return inserts;
  }

  /** The status closes a batch's rejects once later batches have given all these sets again. */
  private String insertSets(Satellite satellite) {
    Stage stage = load.stage();
    Field<?> key =
        Objects.requireNonNull(
            stage.values(satellite).get(Objects.requireNonNull(satellite.parent()).hashKey()));
    List<Field<?>> set =
        List.of(
            sql.literal(satellite.table()),
            sql.functions().hex(load.vault().algorithm(), key),
            stage.appliedTime());
    return insert(
        JournalTable.REJECTED_SETS,
        DSL.selectDistinct(stamped(set))
            .from(stage.table())
            .where(stage.isRejected().and(stage.names(satellite)).and(isFirstTry())));
  }

  private String insertRows() {
    Map<String, Field<?>> columns = new LinkedHashMap<>();
    load.mapping().columns().forEach(column -> columns.put(column.name(), readable(column)));
    Field<?> content = sql.functions().jsonObject(columns);
    if (load.policies().rejectsBadValues()) {
      content = Sql.coalesce(Stage.column(RowRules.BAD_ROW), sql.cast(content, ColumnType.TEXT));
    }
    Field<?> keys =
        RejectKeys.of(load.vault(), load.mapping().keys().keySet(), load.stage()::hashKey);
    return insert(
        JournalTable.REJECTS,
        DSL.select(stamped(List.of(first(Cause::table), first(Cause::reason), content, keys)))
            .from(rows)
            .where(rejected().and(isFirstTry())));
  }

  private String insert(JournalTable table, Select<?> select) {
    return sql.insert(
        load.vault().layout().write(table.table()), table.shape().columnNames(), select);
  }

  private List<Field<?>> stamped(List<Field<?>> values) {
    Attempt attempt = load.attempt();
    List<Field<?>> stamp =
        List.of(
            sql.literal(attempt.source()),
            sql.literal(attempt.batchId()),
            sql.literal(attempt.loadTs()));
    return Sql.numbered(Sql.all(stamp, values));
  }

  private Condition isFirstTry() {
    return DSL.notExists(
        Sql.select(Sql.number(1))
            .from(load.vault().read(JournalTable.REJECTS.table()).as("j"))
            .where(Sql.column("j", "source").eq(sql.literal(load.attempt().source())))
            .and(Sql.column("j", Metadata.BATCH_ID).eq(sql.literal(load.attempt().batchId()))));
  }

  /** A double is kept in decimal digits, as its text for hashing cannot be loaded. */
  private Field<?> readable(SourceColumn column) {
    Field<?> value = Stage.column(column.name());
    return column.type().equals(ColumnType.DOUBLE)
        ? sql.functions().doubleText(value)
        : sql.functions().text(value, column.type());
  }

  private Field<?> first(Function<Cause, Field<?>> text) {
    List<QueryPart> branches = new ArrayList<>();
    causes.forEach(
        cause -> branches.add(DSL.sql("when {0} then {1}", cause.applies(), text.apply(cause))));
    return DSL.field(
        IntStream.range(0, branches.size())
            .mapToObj(i -> "{" + i + "}")
            .collect(Collectors.joining(" ", "case ", " end")),
        branches.toArray(new QueryPart[0]));
  }
}
