package io.hubline.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.LoadReport;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LandingTest extends OnAFile {
  private static final String TIERS =
      """
      vault: v
      hubs: {c: {key: [id]}}
      sources:
        s:
          table: main.landed
          columns: {id: integer, tier: text}
          keys: {c: [id]}
          satellites: {c: {parent: c, payload: [tier]}}
      """;
  private static final String ROSTER =
      TIERS.replace("payload: [tier]}}", "kind: status}}\n    extract: full");

  @BeforeEach
  void createTable() {
    sql("create table landed (id integer, tier text)");
  }

  private List<LoadReport> drain(String model) {
    return with(model, hubline -> hubline.drain("s"));
  }

  private List<String> deleted() {
    return sql("select id from v.sat_c_current join v.hub_c using (c_hk) where is_deleted");
  }

  @Test
  void aFileBetweenTwoDrainsDisturbsNeither() {
    sql("insert into landed values (1, 'a')");
    drain(TIERS);
    load(TIERS, "select 1 as id, 'b' as tier");
    sql("insert into landed values (2, 'c')");

    assertThat(drain(TIERS)).extracting(LoadReport::rows).containsExactly(1L);
    assertThat(sql("select tier from v.sat_c_current")).containsExactlyInAnyOrder("b", "c");
  }

  @Test
  void aFileDoesNotOvertakeAPendingBatch() {
    sql("insert into landed values (1, 'old'), (1, 'wrong')");
    assertThatThrownBy(() -> drain(TIERS)).hasMessageContaining("conflict");
    assertThatThrownBy(() -> load(TIERS, "select 1 as id, 'new' as tier"))
        .hasMessageContaining("stays pending");
    sql("delete from v.hubline_stage_s where tier = 'wrong'");

    LoadReport report = load(TIERS, "select 1 as id, 'new' as tier");

    assertThat(report.warnings()).singleElement().asString().contains("was loaded first");
    assertThat(sql("select tier from v.sat_c_history order by applied_ts"))
        .containsExactly("old", "new");
  }

  @Test
  void aFileFailsIfThePendingBatchBeforeItFailsACheck() {
    sql("insert into landed values (1, 'old'), (1, 'wrong')");
    assertThatThrownBy(() -> drain(TIERS)).hasMessageContaining("conflict");
    sql("delete from v.hubline_stage_s where tier = 'wrong'");
    sql("insert into v.hub_c select uuid(), '1', load_ts, 'other', 'other' from v.hub_c");

    LoadReport report = load(TIERS, "select 2 as id, 'new' as tier");

    assertThat(report.failures())
        .extracting(failure -> failure.table() + " " + failure.check())
        .containsExactly("hub_c duplicate_business_key");
  }

  @Test
  void theEndOfARefilledExtractIsNotTakenForAllOfIt() {
    sql("insert into landed values (1, 'a'), (2, 'a')");
    drain(ROSTER);
    sql("truncate landed");
    sql("insert into landed values (1, 'a'), (2, 'a'), (3, 'a')");

    assertThat(drain(ROSTER)).extracting(LoadReport::rows).containsExactly(3L);
    assertThat(deleted()).isEmpty();
  }

  @Test
  void anExtractThatReplacesItsTableIsLoadedThoughItRepeatsRows() {
    sql("insert into landed values (1, 'a'), (2, 'a')");
    drain(ROSTER);
    sql("create or replace table landed as from (values (1, 'a'), (3, 'a')) t(id, tier)");

    assertThat(drain(ROSTER)).extracting(LoadReport::rows).containsExactly(2L);
    assertThat(deleted()).containsExactly("2");
  }

  @Test
  void anAppendedExtractStandsAlone() {
    sql("insert into landed values (1, 'a'), (2, 'a')");
    drain(ROSTER);
    sql("insert into landed values (1, 'b'), (3, 'a')");

    drain(ROSTER);

    assertThat(deleted()).containsExactly("2");
  }

  @Test
  void aQuarantinedKeyIsNotAbsentFromItsExtract() {
    String model =
        ROSTER.replace("tier: text", "gone: boolean")
            + "    deleted_when: gone\n    on_conflict: quarantine\n";
    load(model, "from (values (1, false), (2, false)) t(id, gone)");

    LoadReport report = load(model, "from (values (1, false), (1, true)) t(id, gone)");

    assertThat(report.failures()).isEmpty();
    assertThat(report.rejected()).isEqualTo(2);
    assertThat(deleted()).containsExactly("2");
  }
}
