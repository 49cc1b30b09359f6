package io.hubline.testkit.conformance;

import static io.hubline.ColumnType.INTEGER;
import static io.hubline.ColumnType.TEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.DeployOptions;
import io.hubline.EnvironmentRequest;
import io.hubline.Hubline;
import io.hubline.LoadOptions;
import io.hubline.Model;
import io.hubline.RefusedException;
import io.hubline.UndoOptions;
import io.hubline.duckdb.DuckDbBackend;
import java.time.Instant;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who may change a vault, in the cases that are too many for a slow engine. */
@Tag("deploy")
class DuckDbStaleModelTest extends Contract {
  private static final String OLD =
      """
      vault: $vault
      hubs: {customer: {key: [id]}}
      sources:
        web: {columns: {id: text}, keys: {customer: [id]}}
        crm:
          columns: {id: text, tier: text, score: integer}
          keys: {customer: [id]}
          satellites: {crm: {parent: customer, payload: [tier]}}
      """;
  private static final String ROW = "id | tier | score \n K1 | A | 1";
  private static final String VIEW = "views: {answer: 'select 1 as n'}\n";
  private static final String PIT =
      "pits: {p: {parent: customer, satellites: [crm], every: month, from: 2024-01-01}}\n";
  private static final Instant MARCH = Instant.parse("2024-03-01T00:00:00Z");
  private static final LoadOptions EARLIER = LoadOptions.defaults().appliedAt(Instant.EPOCH);

  DuckDbStaleModelTest() {
    super(DuckDbBackend::inMemory);
  }

  private static void assertRefused(ThrowingCallable call, String... words) {
    assertThatThrownBy(call).isInstanceOf(RefusedException.class).hasMessageContainingAll(words);
  }

  private void assertSupersededBy(String next, String difference) {
    Hubline worker = open(OLD);
    load(worker, "crm", ROW);

    assertThat(open(next).deploy()).isNotEmpty();

    for (Hubline old : List.of(worker, open(OLD))) {
      assertRefused(() -> load(old, "crm", ROW), difference, "--rollback");
      load(old, "web", "id \n K2");
    }
    assertThat(open(next).deploy()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          where: score > 0                         | where
          table: landing.crm                       | table
          query: select 1                          | query
          record_source: sap                       | record_source
          record_source: {column: tier}            | record_source
          extract: full                            | extract
          sequence: score                          | sequence
          on_conflict: quarantine                  | on_conflict
          on_late: refuse                          | on_late
          on_bad_value: reject                     | on_bad_value
          keep_batches: 1d                         | keep_batches
          file: {encoding: cp1250}                 | file.encoding
          file: {header: false}                    | order of fields
          file: {null_values: [NA]}                | file.null_values
          expect: {rows: {min: 1}}                 | expect.rows.min
          expect: {max_rejected: 5%}               | expect.max_rejected
          expect: {rules: {positive: score > 0}}   | rule positive
          """)
  void aSettingOfASourceIsNotRolledBack(String setting, String difference) {
    assertSupersededBy(OLD + "    " + setting + "\n", difference);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tier: text | tier: {type: text, sql: upper(id)} | sql of tier
          tier: text | tier: {type: text, header: Class}  | header of tier
          tier: text | tier: {type: text, path: a.b}      | path of tier
          tier: text | tier: {type: text, optional: true} | optional of tier
          [tier]     | [tier, score]                      | payload
          [tier]     | [tier], personal: true             | personal
          """)
  void aColumnOrASatelliteIsNotRolledBack(String from, String to, String difference) {
    assertSupersededBy(OLD.replace(from, to), difference);
  }

  @Test
  void aModelIsTheSameInAnyLayoutAndInJava() {
    open(OLD + "    where: score > 0\nviews: {ids: 'select id from {vault}.hub_customer'}")
        .deploy();
    Hubline reordered =
        open(
            """
            views:
              ids: |
                select id -- all of them
                from {vault}.hub_customer
            sources:
              crm:
                satellites: {crm: {payload: [tier], parent: customer}}
                where: {duckdb: score>0, default: "false"}
                on_late: repair
                keys: {customer: [id]}
                columns: {score: integer, tier: {type: text}, id: text}
              web: {columns: {id: text}, keys: {customer: [id]}}
            hubs: {customer: {key: [id]}}
            vault: $vault
            """);
    Model inJava =
        Model.builder()
            .vault(schema("vault").name())
            .hub("customer", hub -> hub.key("id"))
            .source("web", web -> web.column("id", TEXT).key("customer", "id"))
            .source(
                "crm",
                crm ->
                    crm.column("id", TEXT)
                        .column("tier", TEXT)
                        .column("score", INTEGER)
                        .where(DSL.field(DSL.name("score"), Integer.class).gt(0))
                        .key("customer", "id")
                        .satellite("crm", sat -> sat.parent("customer").payload("tier")))
            .view("ids", DSL.select(DSL.field(DSL.name("id"))).from(Model.table("hub_customer")))
            .build();

    load(reordered, "crm", ROW);
    try (Hubline hubline = Hubline.open(inJava, backend())) {
      load(hubline, "crm", ROW);
    }

    assertRows("select count(*) from $vault.hubline_vault", "1");
  }

  @Test
  void aRollbackSupersedesTheLaterModelAndLetsARefusedWorkerLoadAgain() {
    Hubline old = open(OLD);
    Hubline next = open(OLD + "    where: score > 1\n");
    load(old, "crm", ROW);
    load(next, "crm", ROW);
    load(old, "web", "id \n K2");
    assertRefused(() -> load(old, "crm", ROW), "score>1");
    assertRefused(() -> old.deployWith(DeployOptions.defaults().dryRun()), "--rollback");

    assertThat(open(OLD).deployWith(DeployOptions.defaults().rollback()))
        .containsExactly("source crm: changed where");

    load(old, "crm", ROW);
    assertRefused(() -> load(next, "crm", ROW), "--rollback");
  }

  @Test
  void otherCommandsOfASupersededModelRunOnlyOnWhatHasNotChanged() {
    Hubline old = open(OLD + PIT + VIEW);
    old.load("crm", rows(ROW), LoadOptions.defaults().batchId("x"));
    open(OLD + PIT + VIEW.replace("1", "2")).deploy();
    old.refresh(MARCH);
    old.maintain();

    open(OLD + PIT.replace("01}", "01, keep: 400d}") + VIEW.replace("1", "2")).deploy();

    assertRefused(() -> old.refresh(MARCH), "pit_p", "keep", "--rollback");
    assertRefused(old::maintain, "pit_p", "--rollback");
    assertRefused(() -> old.retract("crm", List.of("x"), UndoOptions.defaults()), "--rollback");
    assertRows("select n from $vault.answer", "2");
  }

  @Test
  void onlyADeployRemovesASourceATableOrAPersonalFlag() {
    String personal = OLD.replace("[tier]", "[tier], personal: true");
    open(personal + PIT).deploy();

    assertRefused(() -> open(personal).refresh(), "pit_p", "hubline deploy");
    assertRefused(() -> load(open(OLD + PIT), "web", "id \n K1"), "sat_crm", "personal");
    Hubline noWeb = open(personal.replaceFirst("  web:.*\n", "") + PIT);
    assertRefused(() -> load(noWeb, "crm", ROW), "source web", "hubline deploy");

    assertThat(noWeb.deploy()).containsExactly("source web left the model, and its rows stay");
    load(noWeb, "crm", ROW);
    assertRefused(() -> load(open(personal + PIT), "web", "id \n K1"), "source web", "--rollback");
  }

  @Test
  void anEnvironmentKnowsTheModelsThatItsBaseHasSuperseded() {
    String old = OLD + VIEW;
    String next = OLD + "    where: score > 1\n" + VIEW.replace("1", "2");
    load(open(old), "crm", ROW);
    open(next).deploy();
    open(next).environments().create(EnvironmentRequest.named("pr"));
    Hubline worker = open(old, settings -> settings.environment("pr"));

    load(worker, "web", "id \n K2");
    assertRefused(() -> load(worker, "crm", ROW), "where", "--rollback");
    assertRefused(
        () -> open(old).environments().create(EnvironmentRequest.named("pr")), "--rollback");

    assertRows("select n from " + schema("vault").name() + "_pr.answer", "2");
  }

  @Test
  void aNewEnvironmentCanTryARollback() {
    open(OLD + VIEW).deploy();
    open(OLD + VIEW.replace("1", "2")).deploy();

    open(OLD + VIEW).environments().create(EnvironmentRequest.named("undo"));

    assertRows("select n from " + schema("vault").name() + "_undo.answer", "1");
    assertRows("select n from $vault.answer", "2");
  }

  @Test
  void aViewThatAnotherReadsIsNotDropped() {
    String reader = "reader: 'select n from $vault.answer'";
    open(OLD + "views: {answer: 'select 1 as n', " + reader + "}").deploy();

    assertRefused(open(OLD + "views: {" + reader + "}")::deploy, "answer", "reader");
  }

  @Test
  void aDryRunReadsNamesAsTheViewWould() {
    open(OLD).deploy();
    Hubline next =
        open(
            OLD.replace("[tier]", "[tier, score]")
                + PIT
                + """
                views:
                  bare: select h.id, score from hub_customer h join sat_crm s using (customer_hk);
                  named: select crm_score from $vault.mart_p -- the mart is new
                  own: with sat_crm as (select 1 as n) select n from sat_crm
                  journal: select count(*) as n from {vault}.hubline_batches
                """);

    assertThat(next.deployWith(DeployOptions.defaults().dryRun())).isEqualTo(next.deploy());
  }

  @Test
  void aChangedPitKeepsItsSnapshotsInAnEnvironment() {
    open(OLD + PIT).load("crm", rows(ROW), EARLIER);
    open(OLD + PIT).refresh(MARCH);

    open(OLD + PIT.replace("01-01", "02-01")).environments().create(EnvironmentRequest.named("pr"));

    assertRows("select count(*) from " + schema("vault").name() + "_pr.pit_p", "2");
    assertRows("select count(*) from $vault.pit_p", "3");
  }

  @Test
  void aBridgeIsRebuiltWhenOnlyItsInputsChange() {
    String model =
        """
        vault: $vault
        hubs: {a: {key: [x]}, b: {key: [y]}}
        links: {ab: {hubs: [a, b]}}
        bridges: {walks: {path: [ab], every: month, from: 2024-01-01}}
        sources:
          s:
            columns: {x: text, y: text}
            keys: {a: [x], b: [y]}
            links: [ab]
        """;
    load(open(model), "s", "x | y \n 1 | 2");
    open(model).refresh(MARCH);
    Hubline dated =
        open(model + "    satellites: {e: {parent: ab, kind: effectivity, driving_key: [a]}}");

    dated.load("s", rows("x | y \n 1 | 2"), LoadOptions.defaults().appliedAt(MARCH));

    assertRows("select count(*) from $vault.bridge_walks", "0");
    assertThat(dated.status().attention()).singleElement().asString().contains("bridge_walks");
    dated.refresh(MARCH);
    assertRows("select count(*) from $vault.bridge_walks", "1");
  }

  @Test
  void anEmptiedPitNeedsAttention() {
    Hubline hubline = open(OLD + PIT);
    hubline.load("crm", rows(ROW), EARLIER);
    hubline.refresh(MARCH);

    execute("delete from $vault.pit_p");

    assertThat(hubline.status().attention()).singleElement().asString().contains("pit_p");
    hubline.refresh(MARCH);
    assertThat(hubline.status().attention()).isEmpty();
  }

  @Test
  void aPitThatWouldNeedTooManySnapshotsIsRefusedBeforeItIsEmptied() {
    open(OLD + PIT).load("crm", rows(ROW), EARLIER);
    open(OLD + PIT).refresh(Instant.parse("2200-01-01T00:00:00Z"));

    assertRefused(open(OLD + PIT.replace("month", "day"))::deploy, "pit_p", "50000");

    assertRows("select count(*) from $vault.pit_p", "2113");
  }
}
