package io.hubline.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.AdoptOptions;
import io.hubline.AdoptReport;
import io.hubline.EngineException;
import io.hubline.Hubline;
import java.time.LocalDateTime;
import org.junit.jupiter.api.Test;

/** Taking over a vault that a dbt package built. */
public abstract class AdoptContract extends Contract {
  protected AdoptContract(Subject subject) {
    super(subject);
  }

  @Test
  void everyRowIsAccountedForAndKeepsItsLoadTimeThoughTheFirstAttemptFails() {
    createTable(
        "peer",
        "hub_customer",
        "customer_hk binary",
        "id text",
        "load_datetime timestamp",
        "record_source text");
    createTable(
        "peer",
        "sat_crm",
        "customer_hk binary",
        "hashdiff binary",
        "tier text",
        "load_datetime timestamp",
        "record_source text");
    execute(
        "insert into $peer.hub_customer values "
            + String.join(
                ", ",
                row(1, "' k1'", 1),
                row(1, "'K1'", 2),
                row(2, "'K2'", 2),
                row(0, "'(unknown)'", 1)),
        "insert into $peer.sat_crm values "
            + String.join(
                ", ",
                state(1, "A", 1),
                state(1, "A", 1),
                state(1, "B", 2),
                state(1, "B", 3),
                state(2, "X", 2),
                state(2, "Y", 2),
                state(9, "A", 1),
                state(0, "-", 1)));
    Hubline hubline = open(Models.UNDATED);
    AdoptOptions options = AdoptOptions.fromAutomateDv(schema("peer").name());
    assertThat(PeerVaultsContract.counts(hubline.adopt(options.dryRun())))
        .contains("sat_crm 8 = 4 + 1 + 0 + 3");
    hubline.deploy();
    backend()
        .intercept(
            call -> {
              if (call.insertsInto("sat_crm_seen")) {
                throw new EngineException("Injected failure");
              }
              return call.proceed();
            });
    assertThatThrownBy(() -> hubline.adopt(options)).isInstanceOf(EngineException.class);
    backend().heal();

    AdoptReport report = hubline.adopt(options);

    report.requirePassed();
    assertThat(PeerVaultsContract.counts(report))
        .containsExactly("hub_customer 4 = 2 + 1 + 1 + 0", "sat_crm 8 = 2 + 1 + 2 + 3");
    assertRows(
        Models.history("id, tier, applied_ts, s.load_ts, s.record_source, h.load_ts as first_ts"),
        "K1 | A | 2024-01-01 | 2024-01-01 | day 1 | 2024-01-01",
        "K1 | B | 2024-01-02 | 2024-01-02 | day 2 | 2024-01-01");
    assertRows("select reason from $vault.hubline_rejects", "orphan", "conflict", "conflict");
    assertRows(
        "select old_hk, id from $vault.hubline_adopted_keys join $vault.hub_customer on customer_hk = new_hk",
        "01 | K1",
        "02 | K2");
  }

  @Test
  void severalChangesOfOneLoadAreKeptInTheirOrder() {
    String provenance = "load_datetime timestamp";
    createTable(
        "peer", "hub_customer", "customer_hk binary", "id text", provenance, "record_source text");
    createTable(
        "peer",
        "sat_crm",
        "customer_hk binary",
        "hashdiff binary",
        "tier text",
        "effective_from timestamp",
        provenance,
        "record_source text");
    execute(
        "insert into $peer.hub_customer values " + row(1, "'K1'", 9),
        "insert into $peer.sat_crm values "
            + String.join(", ", change("A", 3), change("A", 1), change("B", 2)));

    AdoptReport report =
        open(Models.UNDATED).adopt(AdoptOptions.fromAutomateDv(schema("peer").name()));

    report.requirePassed();
    assertRows(
        Models.history("tier, applied_ts, applied_seq, is_current"),
        "A | 2024-01-09 | 0 | false",
        "B | 2024-01-09 | 1 | false",
        "A | 2024-01-09 | 2 | true");
  }

  private String change(String tier, int effectiveDay) {
    String effective = literal(LocalDateTime.of(2024, 1, effectiveDay, 0, 0));
    return row(1, literal(new byte[] {1}) + ", '" + tier + "', " + effective, 9);
  }

  private String row(int key, String values, int day) {
    return "(%s, %s, %s, 'day %s')"
        .formatted(
            literal(new byte[] {(byte) key}),
            values,
            literal(LocalDateTime.of(2024, 1, day, 0, 0)),
            day);
  }

  private String state(int key, String tier, int day) {
    return row(key, literal(new byte[] {1}) + ", '" + tier + "'", day);
  }
}
