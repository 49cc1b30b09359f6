package io.hubline.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.hubline.Hubline;
import io.hubline.Model;
import io.hubline.duckdb.DuckDbBackend;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Placeholders in a user's SQL, and the statements that an environment refuses. */
@Tag("environments")
class DuckDbUserSqlTest extends EnvironmentFixture {
  DuckDbUserSqlTest() {
    super(DuckDbBackend::inMemory);
  }

  private Hubline inEnvironment() {
    marketing().create(FROM_TEST);
    return openIn("hl1", MARKETING);
  }

  /** Spells the base's schema for {@code B}, in capitals for {@code U}, and a placeholder for E. */
  private String spelt(String sql) {
    return sql.replaceAll("\\bB\\b", expand("$m_hltest"))
        .replaceAll("\\bU\\b", expand("$m_hltest").toUpperCase(Locale.ROOT))
        .replaceAll("\\bP\\b", expand("$m"))
        .replaceAll("\\bE\\b", "{" + expand("$m") + "}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "delete from B.scores",
        "DELETE FROM U . scores",
        "delete from \"B\".\"scores\"",
        "delete from memory.B/* x */.scores",
        "delete from B.scores B",
        "delete from P.scores",
        "select 1; delete from B.scores",
        "select ';' /* /* */ ' */; drop table B.scores",
        "with gone as (delete from B.scores returning *) select * from gone",
        "with x as (update B.scores set score = 0 returning *) select * from x",
        "with x as (select 1) insert into B.totals select * from x",
        "with x as (select 1) update B.totals set total = 0",
        "select * into B.more from E.scores",
        "explain analyze delete from B.scores",
        "insert into E.totals select total from B.totals",
        "create index i on B.scores (score)",
        "drop schema if exists other, B cascade",
        "alter table E.totals set schema B",
        "use memory.B",
        "set search_path = 'main,B'",
        "set schema 'B'"
      })
  void aStatementThatNamesTheBaseIsRefusedBeforeAnyRuns(String statement) {
    Hubline hubline = inEnvironment();
    List<String> statements = List.of(spelt("delete from E.scores"), spelt(statement));

    assertRefused(() -> hubline.sql(statements, rows -> {}), "not a query");
    assertRefused(() -> hubline.sqlScript(String.join(";", statements), rows -> {}), "not a query");
    assertRows("select count(*) from $m_hl1.scores", "2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from B.scores",
        "(select score as update from B.scores)",
        "with x as (select * from B.scores) from x",
        "explain select * from B.scores",
        "describe B.scores",
        "select * from B.scores; delete from E.scores",
        "delete from E.scores -- not B.scores",
        "create table E.notes as select 'B.scores' as a, $$B.scores$$ as b /* B.scores */",
        "delete from E.scores as B where B.score = 2",
        "create table E.B (B int)"
      })
  void queriesAndTextThatOnlyLooksLikeTheBaseRun(String statement) {
    inEnvironment().sql(spelt(statement));

    assertRows("select count(*) from $m_hltest.scores", "4");
  }

  @Test
  void theBaseIsKnownWithoutAModel() {
    inEnvironment();
    try (Hubline bare = Hubline.builder(Model.empty(), backend()).environment("hl1").open()) {
      assertRefused(() -> bare.sql(spelt("delete from B.scores")), "not a query");
    }
  }

  @Test
  void aPlaceholderInAStringStaysInAViewAsInAStatement() {
    String query = "select '{vault}.x' as a, count(*) as n from {VAULT}.hub_customer";
    Hubline hubline = open(SHOP + "views:\n  shown: " + query);
    hubline.deploy();

    assertRows("select * from $shop.shown", "{vault}.x | 1");
    assertThat(hubline.sql(query).orElseThrow().getValue(0, 0)).isEqualTo("{vault}.x");
  }

  @Test
  void variablesHaveTheQuotesThatSqlNeeds() {
    Model model =
        Model.builder()
            .task("t", task -> task.inputs(DSL.table(DSL.name("Raw Data", "t"))).inputs("raw.t"))
            .build();
    try (Hubline hubline = Hubline.open(model, backend())) {
      assertThat(hubline.environments().variables("pr"))
          .isEqualTo(Map.of("Raw Data", "\"Raw Data_pr\"", "raw", "raw_pr"));
    }
  }
}
