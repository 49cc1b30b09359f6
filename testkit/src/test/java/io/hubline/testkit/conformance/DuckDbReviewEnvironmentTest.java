package io.hubline.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.hubline.EnvironmentDiff;
import io.hubline.EnvironmentRequest;
import io.hubline.Environments;
import io.hubline.Hubline;
import io.hubline.duckdb.DuckDbBackend;
import io.hubline.spi.Catalog;
import io.hubline.spi.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The edges of new outputs, seeds, the diff and scripts, which need no second engine. */
@Tag("environments")
class DuckDbReviewEnvironmentTest extends EnvironmentFixture {
  DuckDbReviewEnvironmentTest() {
    super(DuckDbBackend::inMemory);
  }

  private Environments withOutput(String settings) {
    return open("tasks: {t: {outputs: {$m.t: " + settings + "}}}").environments();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        // settings; the base's rows; the environment's rows; added, removed and changed
        "{key: k}; (1, 1), (2, 2), (3, 3); (1, 1), (2, 9), (4, 4); [1, 1, 1]",
        "{key: K}; (null, 1), (2, null), (3, 3); (null, 2), (2, 2), (3, null); [0, 0, 3]",
        "{key: k}; (1, 1), (1, 1), (1, 2); (1, 1), (1, 3), (1, 3), (1, 3); [1, 0, 2]",
        "{key: [k, v]}; (1, 1); (1, 2); [1, 1, 0]",
        "{key: nope}; (1, 1); (1, 2); [1, 1, 0]",
        "{key: k, tolerance: 0.01}; (1, 100), (2, 0), (3, -100); (1, 100.9), (2, 1e-30), (3, -102); [0, 0, 2]",
        "{key: k, tolerance: 0.5}; (1, 'nan'), (2, 'inf'), (3, 'nan'), (4, 1e308), (5, null); (1, 1), (2, 1), (3, 'nan'), (4, -1e308), (5, 0); [0, 0, 4]",
        "{tolerance: 0.01}; (1, 99.9), (1, 100.1), (2, 5); (1, 100), (1, 100), (2, 6); [1, 1, 0]",
        "{key: k, seed: {where: k > 1}}; (0, 0), (1, 1), (2, 2); (1, 9); [0, 1, 1]",
        "{seed: {where: k > 1}}; (1, 1), (2, 2), (2, 2); (1, 1), (1, 1), (2, 2); [1, 1, 0]"
      })
  void rowsArePairedByKeyAndTolerance(String settings, String base, String own, String expected) {
    createTable("m", "t", "k integer", "v double");
    execute("insert into $m.t values " + base);
    Environments environments = withOutput(settings);
    environments.create(FIRST);
    execute("delete from $m_hl1.t", "insert into $m_hl1.t values " + own);

    assertThat(counts(table(environments.diff("hl1"), "t"))).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          3                        | cast(3 as float8)                | 0
          3                        | cast(3.5 as float8)              | 1
          cast(3 as bigint)        | cast(3 as float8)                | 0
          9007199254740993         | cast(9007199254740993 as float8) | 1
          cast(3 as bigint)        | cast('NaN' as float8)            | 1
          cast(0.1 as real)        | cast(0.1 as float8)              | 0
          cast(0.1 as real)        | cast(1e300 as float8)            | 1
          cast(0.1 as real)        | cast(0.1 as decimal(5,2))        | 0
          sum(cast(3 as bigint))   | cast(3 as float8)                | 0
          sum(cast(3 as bigint))   | cast(3 as decimal(5,2))          | 0
          cast(30.0 as numeric)    | 30                               | 0
          cast(30 as decimal(5,2)) | cast('30' as text)               | 0
          cast('007' as text)      | 7                                | 1
          cast('007' as text)      | cast(7 as float8)                | 1
          cast('x' as text)        | cast(7 as float8)                | 1
          true                     | 1                                | 0
          cast(null as boolean)    | 0                                | 1
          true                     | cast('true' as text)             | 0
          date '2024-01-01'        | timestamp '2024-01-01 00:00:01'  | 1
          cast('2024-01-01' as text) | timestamp '2024-01-01 00:00:00' | 0
          """)
  void valuesOfTwoTypesDifferOnlyIfTheyMeanSomethingElse(String one, String other, long differing) {
    execute("create schema $m", "create table $m.t as select " + one + " as v, " + other + " as w");
    Environments environments = withOutput("{}");
    environments.create(FIRST);
    execute("drop table $m_hl1.t", "create table $m_hl1.t as select w as v, v as w from $m.t");

    assertThat(counts(table(environments.diff("hl1"), "t")))
        .containsExactly(differing, differing, 0L);
  }

  @Test
  void onlySamplesAreFetchedHoweverManyRowsDiffer() {
    execute("create schema $m", "create table $m.t as select range as k, 0 as v from range(1000)");
    Environments environments = withOutput("{key: k, seed: all}");
    environments.create(FIRST);
    execute("update $m_hl1.t set v = 1");
    AtomicInteger most = new AtomicInteger();
    backend()
        .intercept(
            call -> {
              Object result = call.proceed();
              most.accumulateAndGet(result instanceof Rows rows ? rows.size() : 0, Math::max);
              return result;
            });

    EnvironmentDiff.TableDiff diff = table(environments.diff("hl1"), "t");

    assertThat(diff.changedRows()).isEqualTo(1000);
    assertThat(diff.changedSample().get(0).before()).containsExactly("0", "0");
    assertThat(most.get()).isBetween(5, 10);
  }

  @ParameterizedTest
  @CsvSource({
    "timestamp, 36h, 2",
    "timestamptz, 1d, 1",
    "date, 36h, 2",
    "date, 1d, 1",
    "date, 1s, 1"
  })
  void lastTakesWhatIsLaterThanTheNewestLessItsLength(String type, String last, String rows) {
    execute(
        "create schema $m",
        "create table $m.t (d " + type + ")",
        "insert into $m.t values ('2024-01-01'), ('2024-01-02'), ('2024-01-03'), (null)");

    withOutput("{seed: {column: d, last: " + last + "}}").create(FIRST);

    assertRows("select count(*) from $m_hl1.t", rows);
  }

  @Test
  void aSeedKeepsItsBoundWhenTheBaseMovesOnAndAnEmptyBaseGivesNoRows() {
    createTable("m", "t", "d date");
    Environments environments = withOutput("{seed: {column: d, last: 1d}}");
    environments.create(EnvironmentRequest.named("hl2"));
    execute("insert into $m.t values ('2024-01-01'), ('2024-01-02')");
    environments.create(FIRST);
    execute(
        "insert into $m.t values ('2024-01-09')",
        "alter table $m.t add column n int",
        "alter table $m_hl1.t add column n int",
        "delete from $m_hl1.t");

    assertRows("select d from $m_hl2.t");
    assertThat(table(environments.diff("hl1"), "t").removed()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{seed: {column: k, last: 1d}} | needs a date or a timestamp",
        "{seed: {column: k, last: 0d}} | from 1s",
        "{seed: {column: k, last: soon}} | 7d",
        "{seed: {column: k, last: 1d, where: x}} | either",
        "{seed: {where: nope = 1}} | nope",
        "{seed: {where: 'true; drop table $m.t'}} | one condition",
        "{seed: {where: {spark: 'true'}}} | no SQL for duckdb",
        "{tolerance: 1} | relative",
        "{key: [k, k]} | repeated"
      })
  void badSettingsAreRefusedBeforeAnythingIsCreated(String settings, String words) {
    createTable("m", "t", "k integer");

    assertRefused(() -> withOutput(settings).create(FIRST), words);
    assertThat(exists("m_hl1")).isFalse();
  }

  @Test
  void aNewOutputIsTheEnvironmentsOwnEvenIfItWasMadeFirstOrIsAView() {
    marketing().create(FROM_TEST);
    execute("create view $m_hl1.t as select id from $m_hl1.events");
    Environments environments = withOutput("{seed: all}");

    environments.create(FROM_TEST);

    assertThat(table(environments.diff("hl1"), "t").added()).isEqualTo(1);
    assertThat(environments.drop("hl1").warnings()).isEmpty();
    assertRefused(
        () -> environments.create(FIRST.from("typo")), "typo", "none of the model's schemas");
  }

  @Test
  void aWholeSchemaLeavesOutOutputsAndFollowsTheBaseWhenCreatedAgain() {
    marketing();
    execute(
        "create view $m_hltest.broken as select * from $m_hltest.totals",
        "drop table $m_hltest.totals");
    Environments environments =
        open("tasks: {t: {inputs: [$m.*], outputs: [$m.scores]}}").environments();
    environments.create(FROM_TEST);
    assertThat(tablesOf("m_hl1"))
        .isEqualTo(Map.of("events", Catalog.Kind.VIEW, "scores", Catalog.Kind.TABLE));

    execute("create view $m_hltest.later as select 1 as n", "drop table $m_hltest.events");
    assertThat(drifts(environments, "hl1")).contains("later is new", "events was dropped");
    environments.create(FROM_TEST);

    assertThat(tablesOf("m_hl1")).containsOnlyKeys("later", "scores");
    assertThat(environments.check("hl1")).isEmpty();
    assertRefused(
        () ->
            open("tasks: {t: {inputs: [$typo.*]}}")
                .environments()
                .create(EnvironmentRequest.named("hl2")),
        "no schema");
    assertRefused(() -> model("tasks: {t: {outputs: [$m.*]}}"), "one table");
  }

  @Test
  void aLinksRowsShowTheKeysOfEachRoleAndTheModelsRemovalsAreNamed() {
    String model =
        SHOP.replace(
            "sources:",
            """
            links:
              refers: {hubs: {from_one: customer, to_one: customer}}
            sources:
              web:
                columns: {a: text, b: text, note: text}
                keys: {from_one: [a], to_one: [b]}
                links: [refers]
                satellites: {refers: {parent: refers, payload: [note]}}""");
    open(SHOP + "views: {old: select 1 as n}").deploy();
    Hubline changed = openIn("hl1", model.replace("crm: {parent", "tiers: {parent"));
    changed.environments().create(FIRST);
    load(changed, "web", "a | b | note\nK1 | K2 | x");

    EnvironmentDiff diff = changed.environments().diff("hl1");

    for (String name : List.of("link_refers", "sat_refers")) {
      assertThat(table(diff, name).columns()).startsWith("from_one_id", "to_one_id");
      assertThat(table(diff, name).addedSample().get(0)).startsWith("K1", "K2");
    }
    assertThat(diff.modelChanges())
        .contains(
            "table link_refers is new",
            "table sat_crm is not in the model",
            "source web is new",
            "view old is not in the model");
  }

  @Test
  void aScriptIsSplitOnlyOutsideQuotesAndComments() {
    Hubline hubline = openIn("hl1", SHOP);
    List<Object> values = new ArrayList<>();

    hubline.sqlScript(
        """
        /* a; {nope}.x */ create schema {VAULT};; -- b; '
        create table {vault}."a;b" as select 'it''s; {vault}\\' as t;
        select t from {vault}."a;b"; select $q$;'$q$; select e'\\';'; select {'k': 1}.k -- the end
        """,
        rows -> values.add(rows.getValue(0, 0)));

    assertThat(values).containsExactly("it's; {vault}\\", ";'", "';", 1);
    assertThat(tablesOf("shop_hl1")).containsOnlyKeys("a;b");
  }

  @Test
  void aScriptThatCannotBeReadRunsNothingAndAFailureNamesItsLine() {
    Hubline hubline = open(SHOP);
    String first = "create schema {vault};\n\n";

    assertRefused(
        () -> hubline.sqlScript(first + "select * from {valt}.t", rows -> {}),
        "{valt} at line 3",
        "vault");
    assertRefused(
        () -> hubline.sqlScript(first + "select 'open", rows -> {}), "line 3", "never closed");
    assertThat(exists("shop")).isFalse();
    assertRefused(() -> hubline.sqlScript(first + "select\nnope", rows -> {}), "line 3", "nope");
  }
}
