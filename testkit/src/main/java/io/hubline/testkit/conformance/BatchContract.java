package io.hubline.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.hubline.Batch;
import io.hubline.Hubline;
import io.hubline.Input;
import io.hubline.LoadOptions;
import io.hubline.LoadReport;
import io.hubline.RefusedException;
import io.hubline.TargetReport;
import io.hubline.VaultStatus;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What makes a batch, and what becomes of rows that cannot be loaded. */
public abstract class BatchContract extends Contract {
  private static final String TIE =
      """
      id | tier     | changed_at
      K1 | secret-a | 2024-01-01
      K1 | secret-b | 2024-01-01
      K1 | C        | 2024-01-02
      K2 | A        | 2024-01-01
      K2 | A        | 2024-01-01
      """;

  protected BatchContract(Subject subject) {
    super(subject);
  }

  @Test
  void theSameRowsAreANewBatchUnlessTheirIdHasFinished() {
    // The clock stands still, and load_ts must rise all the same.
    Clock still = Clock.fixed(Instant.parse("2024-06-01T00:00:00Z"), ZoneOffset.UTC);
    Hubline hubline = open(Models.UNDATED, settings -> settings.clock(still));
    String first = "id | tier \n K1 | A \n K2 | A";
    LoadOptions monday = LoadOptions.defaults().batchId("monday");

    LoadReport original = hubline.load("crm", rows(first), monday);
    LoadReport change = load(hubline, "crm", "id | tier \n K1 | B");
    LoadReport repeat = hubline.load("crm", rows("tier | id \n A | K2 \n A | K1"), monday);
    assertThatThrownBy(() -> hubline.load("crm", rows("id | tier \n K1 | A \n K2 | C"), monday))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("monday");
    LoadReport reversion = load(hubline, "crm", first);

    assertThat(original.alreadyLoaded()).isFalse();
    assertThat(repeat.alreadyLoaded()).isTrue();
    assertThat(repeat.targets()).extracting(TargetReport::inserted).containsOnly(0L);
    assertThat(original.loadTime()).isEqualTo(still.instant()).isBefore(change.loadTime());
    assertThat(change.loadTime()).isBefore(reversion.loadTime());
    assertRows(
        Models.history("id, tier, s.batch_id, is_current") + " where applied_ts = s.load_ts",
        "K1 | A | monday | false",
        "K1 | B | " + change.batchId() + " | false",
        "K1 | A | " + reversion.batchId() + " | true",
        "K2 | A | monday | true");
    VaultStatus status = hubline.status();
    assertThat(status.rowCounts()).isEqualTo(Map.of("hub_customer", 2L, "sat_crm", 4L));
    assertThat(status.unfinishedBatches()).isEmpty();
    assertThat(status.latestBatches())
        .extracting(Batch::batchId, Batch::status, Batch::rows)
        .containsExactly(tuple(reversion.batchId(), Batch.Status.PASSED, 2L));
  }

  @Test
  void aConflictRefusesTheWholeBatchUnlessTheSourceQuarantines() {
    assertThatThrownBy(() -> open(Models.DATED).load("crm", rows(TIE)))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("crm", "sequence", "dependent_key", "multi_active")
        .hasMessageNotContaining("secret");
    assertRows("select record_source from $vault.hub_customer", "GHOST");

    LoadReport report = load(open(Models.DATED + "    on_conflict: quarantine\n"), "crm", TIE);

    assertThat(report.rejected()).isEqualTo(2);
    assertRows(
        Models.history("id, tier, applied_ts"), "K1 | C | 2024-01-02", "K2 | A | 2024-01-01");
    assertThat(query("select * from $vault.hubline_rejects where source = 'crm'"))
        .satisfiesExactlyInAnyOrder(
            reject -> assertThat(reject).contains("conflict", "secret-a"),
            reject -> assertThat(reject).contains("conflict", "secret-b"));
  }

  @Test
  void aRowWithNoPlaceInTheTimelineIsRefused() {
    Hubline hubline = open(Models.DATED + "    on_late: refuse\n");
    String header = "id | tier | changed_at \n";
    load(hubline, "crm", header + "K1 | A | 2024-01-01 \n K1 | A | 2024-01-03");

    assertThatThrownBy(
            () -> load(hubline, "crm", header + "K1 | B | 2024-01-02 \n K2 | A | 2024-01-04"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("late");
    assertThatThrownBy(() -> load(hubline, "crm", header + "K2 | A | NULL"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("changed_at");

    assertRows("select id from $vault.hub_customer", "NULL", "K1");
    assertRows(Models.history("id, tier"), "K1 | A");
  }

  @Test
  void aMissingKeyPointsAtTheGhostAndLosesNoPayload() {
    Hubline hubline =
        open(
            """
            vault: $vault
            hubs:
              customer: {key: [id]}
              account: {key: [bank, account_no], scope: [bank]}
            links:
              holder: {hubs: [customer, account]}
            sources:
              holdings:
                columns: {id: text, bank: text, account_no: bigint, tier: text, balance: integer}
                keys: {customer: [id], account: [bank, account_no]}
                links: [holder]
                satellites:
                  crm: {parent: customer, payload: [tier]}
                  balance: {parent: account, payload: [balance]}
            """);

    LoadReport report =
        load(
            hubline,
            "holdings",
            """
            id     | bank | account_no | tier    | balance
            " k1 " | N    |            | A       |
            " "    | n    | 1          | no-key  | 5
            K2     |      | 2          | B       | 6
            NULL   | N    |            | no-keys | 7
            NULL   |      |            |         |
            """);

    assertThat(report.rejected()).isEqualTo(3);
    assertThat(query("select * from $vault.hubline_rejects"))
        .satisfiesExactlyInAnyOrder(
            reject -> assertThat(reject).contains("feeds no table"),
            reject -> assertThat(reject).contains("no-key").doesNotContain("no-keys"),
            reject -> assertThat(reject).contains("no-keys"));
    assertRows(
        """
        select id, bank, account_no from $vault.link_holder l
        join $vault.hub_customer c on c.customer_hk = l.customer_hk
        join $vault.hub_account a on a.account_hk = l.account_hk where l.record_source <> 'GHOST'
        """,
        "K1 | NULL | NULL",
        "NULL | N | 1",
        "K2 | NULL | 2");
    assertRows("select tier from $vault.sat_crm_current", "A", "B");
    assertRows("select balance from $vault.sat_balance_current", "5", "6");
  }

  @Test
  void anEmptyFullExtractDeletesEveryKeyOnlyOnRequest() {
    Hubline hubline =
        open(Models.UNDATED.replace("payload: [tier]", "kind: status") + "    extract: full\n");
    load(hubline, "crm", "id | tier \n K1 | A");

    assertThatThrownBy(() -> hubline.load("crm", rows("id | tier")))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("empty");
    hubline.load("crm", rows("id | tier"), LoadOptions.defaults().allowEmpty()).requirePassed();

    assertRows(
        Models.history("id, is_deleted, is_current"), "K1 | false | false", "K1 | true | true");
  }

  @Test
  void aStoredEventCannotBeRestated() {
    Hubline hubline =
        open(Models.DATED.replace("payload: [tier]", "kind: non_historized, payload: [tier]"));
    load(hubline, "crm", "id | tier | changed_at \n K1 | A | 2024-01-01 \n K1 | A | 2024-01-02");

    assertThatThrownBy(() -> load(hubline, "crm", "id | tier | changed_at \n K1 | B | 2024-01-02"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("crm");

    assertRows(Models.history("tier, applied_ts"), "A | 2024-01-01", "A | 2024-01-02");
  }

  @Test
  void aUsedBatchIdWithAnotherAppliedTimeIsRefused() {
    Hubline hubline = open(Models.UNDATED);
    LoadOptions named = LoadOptions.defaults().batchId("export");
    Input rows = rows("id | tier\nK1 | A");
    hubline.load("crm", rows, named.appliedAt(Instant.parse("2024-01-01T00:00:00Z")));

    assertThatThrownBy(
            () -> hubline.load("crm", rows, named.appliedAt(Instant.parse("2024-01-02T00:00:00Z"))))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("export", "applied time", "2024-01-01");
    assertThat(hubline.load("crm", rows, named).alreadyLoaded()).isTrue();
  }

  @Test
  void aRowThatFeedsNoTableIsARejectAndARetryIsKnownAfterAColumnIsAdded() {
    LoadOptions named = LoadOptions.defaults().batchId("export");
    LoadReport first =
        open(Models.UNDATED).load("crm", rows("id | tier\nK1 | A\nNULL | NULL"), named);
    Hubline wider = open(Models.UNDATED.replace("tier: text", "city: text, tier: text"));

    assertThat(first.rejected()).isEqualTo(1);
    assertRows("select table_name, reason from $vault.hubline_rejects", "NULL | feeds no table");
    assertThat(
            wider
                .load("crm", rows("id | city | tier\nK1 | Oslo | A\nNULL | NULL | NULL"), named)
                .alreadyLoaded())
        .isTrue();
    assertThatThrownBy(
            () ->
                wider.load(
                    "crm", rows("id | city | tier\nK1 | Oslo | B\nNULL | NULL | NULL"), named))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("different rows");
  }
}
