package io.hubline.benchmarks.load;

import io.hubline.ColumnType;
import io.hubline.benchmarks.harness.ScratchSchema;
import io.hubline.benchmarks.harness.Settings;
import io.hubline.internal.model.Column;
import io.hubline.internal.model.Link;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.model.Source;
import io.hubline.internal.model.Target;
import io.hubline.internal.sql.Sql;
import io.hubline.spi.JavaValues;
import io.hubline.spi.Syntax;
import io.hubline.spi.Verbatim;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.impl.DSL;

/**
 * The SQL that dbt-style tools generate, with no checks. The stage is a view that hashes. Hubs and
 * links keep each key's first row and anti-join the target. Satellites compare each row with the
 * one before it, and the first with the target's latest. It knows only standard satellites.
 */
final class Baseline extends SqlLoading {
  private static final String UNIQUE =
      """
      select %1$s from (
        select s.*, row_number() over (partition by %2$s order by %3$s) as n from (%4$s) s) r
      where n = 1 and not exists (select 1 from %5$s t where t.%2$s = r.%2$s)
      """;

  private static final String CHANGED =
      """
      select %1$s from (
        select s.*, lag(%6$s) over (partition by %2$s order by %7$s) as previous from (%4$s) s) r
      left join (
        select %2$s as stored_key, %6$s as stored_hashdiff from (
          select %2$s, %6$s, rank() over (partition by %2$s order by %7$s desc, %3$s desc) as n from %5$s) t
        where n = 1) latest on stored_key = r.%2$s
      where coalesce(previous, stored_hashdiff) is distinct from %6$s
      """;

  Baseline(Workload workload, Settings settings) {
    this("baseline", workload, settings, PlainHashes.Recipe.GENERATED);
  }

  private Baseline(String name, Workload workload, Settings settings, PlainHashes.Recipe recipe) {
    super(name, workload, settings, recipe);
  }

  /** Returns the same statements over the floor's cheaper hashes. */
  static Baseline lean(Workload workload, Settings settings) {
    return new Baseline("lean baseline", workload, settings, PlainHashes.Recipe.LEAN);
  }

  @Override
  void deploy() {
    ScratchSchema scratch = scratch().create();
    Syntax syntax = scratch.sql().dialect().syntax();
    String hashType = syntax.hashType(workload.definition().hash());
    for (Target target : workload.definition().targets()) {
      StringJoiner columns = new StringJoiner(", ");
      hashColumns(target)
          .forEach(name -> columns.add(literalNull(hashType) + " as " + syntax.quote(name)));
      valueColumns(target)
          .forEach(
              column ->
                  columns.add(
                      literalNull(syntax.type(column.type()))
                          + " as "
                          + syntax.quote(column.name())));
      String empty = "select * from (select " + columns + ") e where 1 = 0";
      scratch
          .session()
          .execute(
              scratch
                  .sql()
                  .dialect()
                  .ddl()
                  .createTableAs(scratch.schema().table(target.table()), empty));
    }
  }

  private static String literalNull(String type) {
    return "cast(null as " + type + ")";
  }

  private static List<String> hashColumns(Target target) {
    return Sql.all(
        VaultRows.hashes(target),
        target instanceof Satellite ? List.of(Metadata.HASHDIFF) : List.of());
  }

  private static List<Column> valueColumns(Target target) {
    return Sql.all(
        VaultRows.values(target),
        List.of(
            new Column(Metadata.LOAD_TS, ColumnType.TIMESTAMP),
            new Column(Metadata.RECORD_SOURCE, ColumnType.TEXT)));
  }

  @Override
  void write(Source source, String stage, LocalDateTime applied) {
    Sql sql = scratch().sql();
    PlainHashes hashes = hashes(source);
    Map<String, Field<?>> shared = new HashMap<>();
    shared.put(Metadata.LOAD_TS, sql.literal(JavaValues.utc(Instant.now())));
    shared.put(Metadata.RECORD_SOURCE, sql.literal(source.mapping().recordSource()));
    shared.put(
        Metadata.APPLIED_TS,
        source.mapping().appliedAt() == null
            ? sql.literal(applied)
            : Sql.column(source.mapping().appliedAt()));
    source
        .mapping()
        .keys()
        .forEach(
            (role, columns) -> {
              Map<String, Field<?>> fields = new HashMap<>(shared);
              fields.put(role.hub().hashKey(), Sql.column(role.hashKey()));
              for (int i = 0; i < columns.size(); i++) {
                fields.put(role.hub().key().get(i), hashes.treated(columns.get(i)));
              }
              insert(role.hub(), UNIQUE, stage, fields);
            });
    for (Link link : source.mapping().links()) {
      Map<String, Field<?>> fields = new HashMap<>(shared);
      link.dependentKey().forEach(column -> fields.put(column, hashes.treated(column)));
      insert(link, UNIQUE, stage, fields);
    }
    for (Satellite satellite : source.mapping().satellites()) {
      Map<String, Field<?>> fields = new HashMap<>(shared);
      fields.put(Metadata.HASHDIFF, Sql.column(PlainHashes.hashdiff(satellite)));
      insert(satellite, CHANGED, stage, fields);
    }
  }

  /**
   * Runs a template. A target's column that is not among the fields is the stage's of that name.
   */
  private void insert(Target target, String template, String stage, Map<String, Field<?>> fields) {
    Sql sql = scratch().sql();
    Syntax syntax = sql.dialect().syntax();
    List<String> names =
        Sql.all(hashColumns(target), valueColumns(target).stream().map(Column::name).toList());
    Select<?> rows =
        DSL.select(
                names.stream()
                    .map(name -> fields.getOrDefault(name, Sql.column(name)).as(name))
                    .toList())
            .from(Verbatim.table("(" + stage + ")").as("v"));
    String table = scratch().table(target.table());
    String select =
        template.formatted(
            names.stream().map(syntax::quote).collect(Collectors.joining(", ")),
            syntax.quote(names.get(0)),
            syntax.quote(Metadata.LOAD_TS),
            sql.render(rows),
            table,
            syntax.quote(Metadata.HASHDIFF),
            syntax.quote(Metadata.APPLIED_TS));
    scratch().session().execute("insert into " + table + " " + select);
  }

  @Override
  public Map<String, String> outcome() {
    return VaultRows.of(scratch(), workload, false);
  }
}
