package io.hubline.snowflake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.CheckStatus;
import io.hubline.EngineException;
import io.hubline.Hubline;
import io.hubline.LoadReport;
import io.hubline.snowflake.standin.OnStandIn;
import io.hubline.snowflake.standin.StandIn;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Whole loads that meet what only Snowflake does: stale streams, false positives and locks. */
class LoadFaultsTest extends OnStandIn {

  private Hubline hubline;

  @BeforeEach
  void loadOneCustomer() {
    // Quoted lower-case names, as many loading tools make them.
    execute("create table vault.landed (\"id\" text, \"Tier\" text)");
    hubline =
        Hubline.builder(LANDED_CUSTOMERS, backend()).lockTimeout(Duration.ofMillis(100)).open();
    load("K1", "A").requirePassed();
  }

  @AfterEach
  void close() {
    hubline.close();
  }

  @Test
  void aStaleCheckStreamMeansAWholeTableCheck() {
    execute("insert into vault.hub_customer select * from vault.hub_customer where id = 'K1'");
    standIn.expireStreams(VAULT.table("hub_customer"));

    assertThat(duplicateCheck(load("K1", "B"))).isEqualTo(CheckStatus.FAILED);
    assertThat(duplicateCheck(load("K1", "C"))).isEqualTo(CheckStatus.SKIPPED);
  }

  @Test
  void aFalsePositiveIsConsumedAndRaisesNoAlarm() {
    standIn.raiseFalsePositive(VAULT.table("hub_customer"));
    standIn.raiseFalsePositive(VAULT.table("landed"));

    assertThat(hubline.drain("crm")).isEmpty();
    load("K1", "B").requirePassed();
    assertThat(duplicateCheck(load("K1", "C"))).isEqualTo(CheckStatus.SKIPPED);
  }

  @Test
  void aStaleLandingStreamIsNeverTakenForNoChanges() {
    land("K2", "A");
    standIn.expireStreams(VAULT.table("landed"));

    List<LoadReport> reports = hubline.drain("crm");

    assertThat(reports).extracting(LoadReport::rows).containsExactly(1L);
    assertThat(reports.get(0).warnings()).anyMatch(warning -> warning.endsWith("is stale"));
    assertThat(column("select tier from vault.sat_crm_current")).containsExactly("A", "A");
  }

  @Test
  void aBatchWhoseHubLockTimesOutIsFinishedByTheNextRun() {
    land("K2", "A");
    standIn.timeOutLocks(table -> table.endsWith("LOCK_HUB_CUSTOMER"));
    assertThatThrownBy(() -> hubline.drain("crm"))
        .isInstanceOf(EngineException.class)
        .hasMessageContaining("hub_customer");

    standIn.timeOutLocks(table -> false);
    hubline.drain("crm").forEach(LoadReport::requirePassed);

    assertThat(column("select id from vault.hub_customer where id is not null"))
        .containsExactly("K1", "K2");
  }

  @Test
  void aStreamIsConsumedOnlyInTheTransactionThatRecordsItsResult() {
    history();
    load("K2", "A");

    List<StandIn.Query> queries = standIn.takeHistory();
    assertThat(queries)
        .filteredOn(query -> query.sql().contains("HUBLINE_STREAM_SINK"))
        .isNotEmpty()
        .allMatch(StandIn.Query::inTransaction);
    assertThat(queries)
        .filteredOn(query -> query.sql().startsWith("insert into \"VAULT\".\"HUBLINE_CHECKS\""))
        .isNotEmpty()
        .allMatch(StandIn.Query::inTransaction);
  }

  @Test
  void aLoadersStatementsAreTaggedWithItsBatchAndStep() {
    history();
    LoadReport report = load("K2", "A");

    assertThat(standIn.takeHistory())
        .filteredOn(query -> query.sql().startsWith("merge"))
        .singleElement()
        .satisfies(merge -> assertThat(merge.tag()).contains(report.batchId(), "hub_customer"));
  }

  @Test
  void aDrainWithNothingNewRunsNoDml() {
    history();

    assertThat(hubline.drain("crm")).isEmpty();

    assertThat(history()).isNotEmpty().allMatch(sql -> sql.matches("(?s)\\(*(select|show) .*"));
  }

  private void land(String id, String tier) {
    execute("insert into vault.landed values ('" + id + "', '" + tier + "')");
  }

  private LoadReport load(String id, String tier) {
    land(id, tier);
    List<LoadReport> reports = hubline.drain("crm");
    assertThat(reports).hasSize(1);
    return reports.get(0);
  }

  private static CheckStatus duplicateCheck(LoadReport report) {
    return report.checks().stream()
        .filter(
            check ->
                check.table().equals("hub_customer") && check.check().equals("duplicate_hash_key"))
        .findAny()
        .orElseThrow()
        .status();
  }
}
