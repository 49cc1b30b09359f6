package io.hubline.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.EngineException;
import io.hubline.Environment;
import io.hubline.EnvironmentDiff;
import io.hubline.EnvironmentRequest;
import io.hubline.Environments;
import io.hubline.Hubline;
import io.hubline.Model;
import io.hubline.duckdb.DuckDbBackend;
import io.hubline.spi.Catalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The cases for environments that need no second engine, or that only DuckDB has. */
@Tag("environments")
class DuckDbEnvironmentTest extends EnvironmentFixture {
  DuckDbEnvironmentTest() {
    super(DuckDbBackend::inMemory);
  }

  @Test
  void theManualsExampleRuns() {
    execute(
        "create schema marketing_test",
        "create table marketing_test.events (id int)",
        "create table marketing_test.scores (day date)",
        "create table marketing_test.totals as select 1 as total");
    try (Hubline hubline =
        Hubline.open(Model.load(Path.of("../docs/examples/marketing/hubline.yaml")), backend())) {
      Environments environments = hubline.environments();
      environments.create(EnvironmentRequest.named("pr_42").from("test").ttl(Duration.ofDays(7)));
      String comment = environments.diff("pr_42").toMarkdown();
      environments.drop("pr_42");

      assertThat(comment).contains("| `marketing_pr_42.totals` | 0 | 1 | 0 |");
    }
  }

  @Test
  void aRefusalAndADryRunLeaveNotEvenARegistry() {
    Environments environments = marketing();
    List<String> schemas = query("select schema_name from duckdb_schemas() order by 1");

    environments.dryRun(FROM_TEST.pin());
    assertRefused(() -> environments.create(FIRST.from("typo")), "events", "scores", "totals");
    assertRefused(
        () -> environments.create(FROM_TEST.task("atribution")), "atribution", "attribution");
    assertRefused(() -> environments.create(FIRST.from("hl1")), "itself");
    assertRefused(() -> environments.check("hl1"), "hl1");

    assertThat(environments.gc()).isEmpty();
    assertThat(query("select schema_name from duckdb_schemas() order by 1")).isEqualTo(schemas);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "{column: nope, from: 1, to: 2}; nope",
        "{column: day_of, from: x, to: y}; no range",
        "{column: score, from: 10, to: 9}; 9",
        "{file: missing.csv}; missing.csv"
      })
  void aSeedThatDoesNotSuitItsTableIsRefused(String seed, String word) {
    marketing();

    assertRefused(
        () ->
            open("tasks: {t: {outputs: {$m.scores: {seed: " + seed + "}}}}")
                .environments()
                .create(FROM_TEST),
        word);
    assertThat(exists("m_hl1")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"n\nx\n", "n\n1\n1\n", "n\n300\n"})
  void aSeedFileThatDoesNotFitLeavesNothing(String text, @TempDir Path folder) throws IOException {
    execute("create schema $m", "create table $m.t (n tinyint primary key)");
    Path file = Files.writeString(folder.resolve("seed.csv"), text);
    Environments environments =
        open("tasks: {t: {outputs: {$m.t: {seed: {file: '" + file + "'}}}}}").environments();

    assertRefused(() -> environments.create(FIRST), "seed.csv");
    assertThat(exists("m_hl1")).isFalse();
    assertThat(environments.list()).isEmpty();
  }

  @Test
  void aRangeOfDaysOnATimestampIncludesAllOfItsLastDay() {
    execute(
        "create schema $m",
        "create table $m.t as select unnest([timestamp '2024-01-01 23:59:59', '2024-01-02', '2024-01-03 23:59:59', '2024-01-04']) as ts");

    open("tasks: {t: {outputs: {$m.t: {seed: {column: TS, from: 2024-01-02, to: 2024-01-03}}}}}")
        .environments()
        .create(FIRST);

    assertRows("select ts from $m_hl1.t", "2024-01-02", "2024-01-03 23:59:59");
  }

  @Test
  void anOutputKeepsItsConstraintsAndNeverMovesTheBasesSequence() {
    execute(
        "create schema $m",
        "create sequence ids",
        "create table $m.t (id int primary key default nextval('ids'), n int not null default 7 check (n > 0), tags text[], twice int as (n * 2))",
        "insert into $m.t (n) values (1)");
    Environments environments = open("tasks: {t: {outputs: {$m.t: {seed: all}}}}").environments();
    environments.create(FIRST);

    execute(
        "insert into $m_hl1.t (tags) values (['a'])",
        "insert into $m_hl1.t (id, n) values (1, 5) on conflict do nothing");

    assertRows("select id, n from $m_hl1.t", "1 | 1", "2 | 7");
    assertThatThrownBy(() -> execute("insert into $m_hl1.t (n) values (0)"))
        .isInstanceOf(EngineException.class);
    assertRows("select nextval('ids')", "2");
    assertThat(table(environments.diff("hl1"), "t").added()).isEqualTo(1);
    assertThat(environments.drop("hl1").warnings()).isEmpty();
  }

  @Test
  void oddNamesAndValuesStayText() {
    execute(
        "create schema $m",
        "create table $m.\"Odd'; --\" (\"a\"\"b {0} ?\" text, more int)",
        "create table $m.\"order\" as select 1 as \"select\"");
    Environments environments =
        open("tasks: {t: {inputs: [$m.ORDER], outputs: {'$m.\"Odd''; --\"': {seed: all}}}}")
            .environments();
    environments.create(FIRST);

    execute("insert into $m_hl1.\"Odd'; --\" values ('a|b `c` <img>' || chr(10) || '@all', null)");

    assertRows("select * from $m_hl1.\"order\"", "1");
    assertThat(environments.diff("hl1").toMarkdownWithSamples())
        .contains("| added | `` a\\|b `c` <img> @all `` | *NULL* |");
    assertThat(environments.drop("hl1").warnings()).isEmpty();
  }

  @Test
  void twoNamesNeverShareASchemaAcrossBaseSchemas() {
    createTable("m", "t", "n integer");
    createTable("m_eu", "t", "n integer");
    open("tasks: {t: {inputs: [$m.t]}}").environments().create(EnvironmentRequest.named("eu_1"));

    assertRefused(
        () ->
            open("tasks: {t: {inputs: [$m_eu.t]}}")
                .environments()
                .create(EnvironmentRequest.named("1")),
        "eu_1");
  }

  @Test
  void checkSaysHowASourceChanged() {
    Environments environments = marketing();
    environments.create(FROM_TEST);
    environments.create(EnvironmentRequest.named("hl2").from("hl1"));

    execute(
        "alter table $m_hltest.events rename channel to medium",
        "alter table $m_hltest.events alter id type bigint");
    assertThat(drifts(environments, "hl1"))
        .contains(
            "id changed from INTEGER to BIGINT", "channel was renamed to, or replaced by, medium");
    assertThat(drifts(environments, "hl2")).contains("events");
    environments.create(FROM_TEST);
    execute("alter table $m_hltest.events rename to clicks");
    assertThat(drifts(environments, "hl1")).contains("dropped or renamed", "clicks");

    open(MARKETING.replace("events", "clicks")).environments().create(FROM_TEST);
    assertThat(environments.check("hl1")).isEmpty();
    assertThat(tablesOf("m_hl1")).containsOnlyKeys("clicks", "scores", "totals");
  }

  @Test
  void creatingAgainKeepsPinsAndMaterializedInputsAndTheBase() {
    Environments environments = marketing();
    environments.create(FROM_TEST);
    environments.create(FROM_TEST.pin());
    execute("insert into $m_hltest.events values (2, 'ads')");
    environments.create(FROM_TEST);
    environments.materialize("hl1", "events");
    execute("update $m_hl1.events set channel = 'post'");
    environments.create(FROM_TEST.pin());

    assertRows("select * from $m_hl1.events", "1 | post");
    assertRefused(() -> environments.create(FIRST), "hltest");
    assertRefused(() -> environments.materialize("hl1", "nope"), "nope");
  }

  @Test
  void anInputThatBecomesAnOutputBecomesATable() {
    marketing().create(FROM_TEST);

    open("tasks: {t: {outputs: {$m.events: {}}}}").environments().create(FROM_TEST);

    assertThat(tablesOf("m_hl1")).containsEntry("events", Catalog.Kind.TABLE).containsKey("scores");
    assertRows("select id from $m_hltest.events", "1");
  }

  @Test
  void aMaterializeThatFailsHalfWayCanBeRunAgain() {
    Environments environments = marketing();
    boolean failed = true;
    for (int nth = 1; failed; nth += effort().pick(5, 1, 1)) {
      environments.create(FROM_TEST);
      dieAtWrite(nth);
      failed = fails(() -> environments.materialize("hl1", "events"));
      environments.materialize("hl1", "events");

      assertRows("select id from $m_hl1.events", "1");
      assertThat(environments.check("hl1")).isEmpty();
      assertThat(environments.drop("hl1").warnings()).isEmpty();
    }
  }

  @Test
  void aTableInPlaceOfAViewAndAMacroSurviveADrop() {
    Environments environments = marketing();
    environments.create(FROM_TEST);
    environments.create(EnvironmentRequest.named("hl2").from("hltest"));
    execute(
        "drop view $m_hl1.events",
        "create table $m_hl1.events as select 5 as id",
        "create macro $m_hl2.one() as 1");

    assertRefused(() -> environments.create(FROM_TEST), "events", "did not create");
    assertThat(environments.drop("hl1").warnings()).hasSize(1);
    assertThat(environments.drop("hl2").warnings()).hasSize(1);

    assertRows("select id, $m_hl2.one() from $m_hl1.events", "5 | 1");
  }

  @Test
  void diffCountsRepeatsAndNullsAndComparesRetypedColumns() {
    execute(
        "create schema $m",
        "create table $m.t (a int, b text, gone int)",
        "insert into $m.t values (1, null, 0), (1, null, 0), (2, 'x', 0)");
    Environments environments = open("tasks: {t: {outputs: {$m.t: {}}}}").environments();
    environments.create(FIRST);
    execute(
        "create or replace table $m_hl1.t (b text, a decimal(9,2))",
        "insert into $m_hl1.t values (null, 1), ('x', 2), ('x', 2), ('x', 2)");

    EnvironmentDiff.TableDiff diff = table(environments.diff("hl1"), "t");

    assertThat(List.of(diff.added(), diff.removed())).containsExactly(2L, 1L);
    assertThat(diff.columnChanges())
        .containsExactly(
            "column a changed from INTEGER to DECIMAL(9,2)", "column gone was removed");
    execute("create or replace table $m_hl1.t as select true as other");
    assertThat(table(environments.diff("hl1"), "t").removed()).isEqualTo(2);
    execute("drop table $m_hl1.t");
    assertThat(table(environments.diff("hl1"), "t").removed()).isEqualTo(3);
  }

  @Test
  void environmentsCreatedAtOnceAreAllWhole() {
    Environments environments = marketing();

    IntStream.range(0, 6)
        .mapToObj(
            i ->
                CompletableFuture.runAsync(
                    () ->
                        environments.create(EnvironmentRequest.named("hl" + i % 3).from("hltest")),
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(environments.list())
        .extracting(Environment::state)
        .containsOnly(Environment.State.READY)
        .hasSize(3);
    assertRows("select score from $m_hl1.scores", "2", "3");
  }

  @Test
  void creationRunsOneStatementForEachInput() {
    IntStream.range(0, 50).forEach(i -> createTable("m", "t" + i, "n integer"));
    Environments environments =
        open(IntStream.range(0, 50)
                .mapToObj(i -> "$m.t" + i)
                .collect(Collectors.joining(", ", "tasks: {t: {inputs: [", "]}}")))
            .environments();
    AtomicInteger statements = new AtomicInteger();
    backend()
        .intercept(
            call -> {
              statements.addAndGet(
                  call.is("execute") || call.is("query") || call.is("describe") ? 1 : 0);
              return call.proceed();
            });

    environments.create(FIRST);

    assertThat(statements.get()).isBetween(50, 50 + 25);
  }
}
