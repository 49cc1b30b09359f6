package io.hubline.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.AdoptOptions;
import io.hubline.AdoptReport;
import io.hubline.Hubline;
import io.hubline.RefusedException;
import io.hubline.UndoOptions;
import io.hubline.duckdb.DuckDbBackend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The peers' real vaults, and the matching, which is the same on every engine. */
class DuckDbAdoptionTest extends PeerVaultsContract {
  @TempDir Path folder;

  private AdoptOptions options;

  DuckDbAdoptionTest() {
    super(DuckDbBackend::inMemory);
  }

  @BeforeEach
  void makeASmallVault() {
    execute(
        "create schema $small",
        "create table $small.client_h as from (values ('a1', 'k1', timestamp '2024-01-05', 'S')) t(hk_client_h, id, ldts, rsrc)",
        "create table $small.client_v0_s as from (values ('a1', 'x', 'A', timestamp '2024-01-05', 'S', date '2024-01-01'),"
            + " ('a1', 'y', 'B', timestamp '2024-01-06', 'S', date '2024-01-01')) t(hk_client_h, hd_client, tier, ldts, rsrc, since)");
    options = AdoptOptions.fromDatavault4dbt(schema("small").name());
  }

  @Test
  void aDryRunMatchesAndCountsAndCreatesNothing() {
    AdoptReport report = open(Models.UNDATED).adopt(options.dryRun());

    assertThat(counts(report))
        .containsExactly("hub_customer 1 = 1 + 0 + 0 + 0", "sat_crm 2 = 2 + 0 + 0 + 0");
    assertThat(report.tables().get(1).columns()).containsEntry("applied_ts", "ldts");
    assertThat(report.unmatched()).singleElement().asString().contains("client_v0_s", "since");
    assertThat(tablesOf("vault")).isEmpty();
  }

  @Test
  void anAmbiguousMatchIsRefusedUntilTheMapSettlesIt() throws IOException {
    execute(
        "create table $small.other_s as select * exclude (tier), 'Z' as tier, tier as grade from $small.client_v0_s");
    Hubline hubline = open(Models.UNDATED);
    assertThatThrownBy(() -> hubline.adopt(options))
        .hasMessageContainingAll("sat_crm", "client_v0_s or other_s", "--map");
    assertThatThrownBy(() -> hubline.adopt(mapped("tables: {sat_crn: other_s}")))
        .hasMessageContainingAll("sat_crn", "sat_crm");
    assertThatThrownBy(
            () ->
                hubline.adopt(mapped("tables: {sat_crm: {from: other_s, columns: {tier: nope}}}")))
        .hasMessageContaining("nope");

    hubline
        .adopt(
            mapped("applied_at: since\ntables: {sat_crm: {from: other_s, columns: {tier: grade}}}"))
        .requirePassed();

    assertRows(Models.history("tier, applied_ts, s.load_ts"), "B | 2024-01-01 | 2024-01-06");
    assertRows("select reason from $vault.hubline_rejects", "superseded");
  }

  @Test
  void theManualsMapNamesTablesKeysAndColumns() {
    execute(
        "create schema $old",
        "create table $old.h_client as from $small.client_h",
        "create table $old.s_client_crm as select hk_client_h as client_hash, hd_client, 'Lyon' as town, ldts, rsrc,"
            + " since as effective_from from $small.client_v0_s where tier = 'A'");
    String model =
        """
        vault: $vault
        hubs: {customer: {key: [id]}}
        sources:
          crm:
            columns: {id: text, city: text}
            keys: {customer: [id]}
            satellites:
              customer_details: {parent: customer, payload: [city]}
              order_notes: {parent: customer, payload: [city]}
        """;

    open(model)
        .adopt(
            AdoptOptions.fromDatavault4dbt(schema("old").name())
                .map(Path.of("src/test/resources/adopt.yaml")))
        .requirePassed();

    assertRows(
        "select city, applied_ts from $vault.sat_customer_details_history", "Lyon | 2024-01-01");
    assertRows("select city from $vault.sat_order_notes_history");
  }

  @Test
  void twoKeysThatWouldBecomeOneAreRefusedBeforeAnyWrite() {
    execute("insert into $small.client_h values ('b2', 'K1', timestamp '2024-01-05', 'S')");
    Hubline hubline = open(Models.UNDATED);

    for (AdoptOptions way : List.of(options.dryRun(), options)) {
      assertThatThrownBy(() -> hubline.adopt(way))
          .isInstanceOf(RefusedException.class)
          .hasMessageContainingAll("a1 and b2", "case_sensitive");
    }
    assertThat(hubline.status().rowCounts().values()).containsOnly(0L);
    AdoptReport report =
        open(Models.UNDATED.replace("key: [id]", "key: [id], case_sensitive: true")).adopt(options);
    assertThat(report.tables().get(0).loaded()).isEqualTo(2);
  }

  @Test
  void aTableThatALoadHasWrittenToIsNotFilled() {
    Hubline hubline = open(Models.UNDATED);
    load(hubline, "crm", "id | tier\nK7 | A");

    assertThatThrownBy(() -> hubline.adopt(options))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("empty", "hub_customer");
  }

  @Test
  void adoptingAgainBringsNoErasedValueBack() throws IOException {
    Hubline hubline =
        open(Models.UNDATED.replace("payload: [tier]", "payload: [tier], personal: true"));
    AdoptOptions effective = mapped("applied_at: since");
    hubline.adopt(effective).requirePassed();
    assertRows("select count(*) from $vault.hubline_rejects where content like '%\"A\"%'", "1");
    hubline.erase("customer", List.of("k1"), UndoOptions.defaults());

    hubline.adopt(effective).requirePassed();

    assertRows("select record_source from $vault.sat_crm", "GHOST");
    assertRows(
        "select count(*) from $vault.hubline_rejects where content similar to '.*\"[AB]\".*'", "0");
  }

  @Test
  void retractingALaterBatchLeavesTheAdoptedRows() {
    Hubline hubline = open(Models.UNDATED);
    hubline.adopt(options).requirePassed();
    String batch = load(hubline, "crm", "id | tier\nK1 | C\nK2 | D").batchId();

    hubline.retract("crm", List.of(batch), UndoOptions.defaults());

    assertRows(Models.history("id, tier"), "K1 | A", "K1 | B");
    assertRows("select id from $vault.hub_customer where id is not null", "K1");
    hubline.check().requirePassed();
  }

  @Test
  void aDryRunCountsConflictsAndTheMapCanOrderThemInEitherTypeOfSequence() throws IOException {
    execute(
        "insert into $small.client_v0_s values ('a1', 'z', 'C', timestamp '2024-01-06', 'S', date '2024-01-02')");
    Hubline hubline =
        open(Models.DATED.replace("tier: text", "tier: text, lsn: text") + "    sequence: lsn\n");

    assertThat(counts(hubline.adopt(options.dryRun()))).contains("sat_crm 3 = 1 + 0 + 0 + 2");
    AdoptOptions ordered = mapped("sequence: since");
    assertThat(counts(hubline.adopt(ordered.dryRun()))).contains("sat_crm 3 = 3 + 0 + 0 + 0");
    hubline.adopt(ordered).requirePassed();
    load(hubline, "crm", "id | tier | changed_at | lsn\nK1 | D | 2024-01-07 | 1");

    assertThat(query(Models.history("tier") + " order by applied_ts, applied_seq"))
        .containsExactly("A", "B", "C", "D");
  }

  @Test
  void aSatelliteWithOneColumnAndNoHashdiffIsTakenForNoOtherTable() {
    String oneColumn =
        "create table $small.%s as select hk_client_h, rsrc, ldts, %s from $small.client_h";
    execute(
        oneColumn.formatted("crm_v0_s", "'own' as tier"),
        oneColumn.formatted("customer_v0_s", "'alias' as id"),
        oneColumn.formatted("consent_v0_s", "false as is_active"),
        oneColumn.formatted("term_v0_s", "date '2030-01-01' as end_date"));
    String model =
        """
        vault: $vault
        hubs: {customer: {key: [id]}}
        sources:
          crm:
            extract: full
            columns: {id: text, tier: text, is_on: {type: boolean, header: is_active}, end_date: date}
            keys: {customer: [id]}
            satellites:
              crm: {parent: customer, payload: [tier]}
              agreed: {parent: customer, payload: [is_on]}
              ends: {parent: customer, payload: [end_date]}
              listed: {parent: customer, kind: status}
        """;

    AdoptReport report = open(model).adopt(options);

    assertThat(report.tables().stream().map(table -> table.table() + " " + table.from()))
        .containsExactlyInAnyOrder(
            "hub_customer client_h",
            "sat_crm crm_v0_s",
            "sat_agreed consent_v0_s",
            "sat_ends term_v0_s");
    assertRows(Models.history("id, tier"), "K1 | own");
  }

  @Test
  void aLinkWithTwoPayloadsForAKeyIsRefusedBeforeAnyWrite() {
    execute(
        "create table $small.visit_nl as select 'c3' as hk_visit_nl, hk_client_h, 1 as visit_no, tier, ldts, rsrc from $small.client_v0_s");
    Hubline hubline =
        open(
            """
            vault: $vault
            hubs: {customer: {key: [id]}}
            links: {visit: {hubs: [customer], dependent_key: [visit_no], payload: [tier]}}
            sources:
              crm: {columns: {id: text, visit_no: integer, tier: text}, keys: {customer: [id]}, links: [visit]}
            """);

    for (AdoptOptions way : List.of(options.dryRun(), options)) {
      assertThatThrownBy(() -> hubline.adopt(way))
          .hasMessageContainingAll("link_visit", "dependent_key");
    }
    assertThat(hubline.status().rowCounts().values()).containsOnly(0L);
  }

  private AdoptOptions mapped(String yaml) throws IOException {
    return options.map(Files.writeString(folder.resolve("map.yaml"), yaml));
  }
}
