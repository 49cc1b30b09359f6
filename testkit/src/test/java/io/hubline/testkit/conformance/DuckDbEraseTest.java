package io.hubline.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.Hubline;
import io.hubline.Input;
import io.hubline.LoadReport;
import io.hubline.RefusedException;
import io.hubline.RemovalReport;
import io.hubline.UndoOptions;
import io.hubline.duckdb.DuckDbBackend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DuckDbEraseTest extends EraseContract {
  private static final String CONTACTS =
      """
      vault: $vault
      hubs: {customer: {key: [id]}}
      sources:
        crm:
          columns: {id: integer, tier: text, mail: {type: text, header: E-Mail}, age: integer}
          keys: {customer: [id]}
          satellites:
            crm: {parent: customer, payload: [tier]}
            contact: {parent: customer, payload: [mail, age], personal: true}
      """;
  private static final String COLUMNS = "id | tier | mail | age \n";

  DuckDbEraseTest() {
    super(DuckDbBackend::inMemory);
  }

  private static RemovalReport erase(Hubline hubline, String hub, Object key) {
    return hubline.erase(hub, List.of(key), UndoOptions.defaults());
  }

  private void assertNowhere() {
    assertThat(holders(schema("vault"), SECRET)).isEmpty();
  }

  @Test
  void whatCannotBeErasedIsRefusedByName() {
    Hubline hubline = open(PEOPLE);
    load(hubline, "people", BOTH);

    assertThatThrownBy(() -> erase(hubline, "person", "secret"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("key SECRET of hub person", "no such key");
    assertThatThrownBy(() -> erase(hubline, "person", " ")).hasMessageContaining("blank");
    assertThatThrownBy(
            () -> hubline.liftErasure("person", List.of("other"), UndoOptions.defaults()))
        .hasMessageContaining("has not been erased");
    assertRows("select * from $vault.hubline_erasures");

    useFreshSchemas();
    Hubline plain = open(Models.UNDATED);
    load(plain, "crm", "id | tier \n K1 | A");
    assertThatThrownBy(() -> erase(plain, "customer", "K1")).hasMessageContaining("personal: true");
  }

  @Test
  void aDryRunCountsAndWritesNothing() {
    Hubline hubline = open(PEOPLE);
    load(hubline, "people", BOTH);
    List<RemovalReport> planned = new ArrayList<>();
    Runnable dryRun =
        () ->
            planned.add(
                hubline.erase("person", List.of("secret1"), UndoOptions.defaults().dryRun()));

    assertThat(new Fault(1, Fault.Kind.BEFORE).strikes(backend(), dryRun)).isFalse();
    assertThat(erase(hubline, "person", "secret1").rows()).isEqualTo(planned.get(0).rows());
    assertThat(erase(hubline, "person", "secret1").rows()).isEmpty();
  }

  @Test
  void anErasureThatFailsAtAnyWriteIsFinishedByRunningItAgain() {
    for (Fault.Kind kind : List.of(Fault.Kind.AFTER, Fault.Kind.CRASH)) {
      boolean struck = true;
      for (int write = 1; struck; write += effort().pick(5, 1, 1)) {
        useFreshSchemas();
        Hubline hubline = open(PEOPLE, settings -> settings.parallelism(1));
        load(hubline, "people", BOTH);
        hubline.refresh(Instant.parse("2024-01-02T00:00:00Z"));

        struck =
            new Fault(write, kind).strikes(backend(), () -> erase(hubline, "person", "secret1"));
        load(hubline, "people", BOTH);
        erase(hubline, "person", "secret1");

        assertNowhere();
        assertRows("select count(*) from $vault.pit_daily where contact_hk = person_hk", "1");
        hubline.check().requirePassed();
      }
    }
  }

  @Test
  void whatWasLoadedBeforeItWasPersonalOrHasLeftTheModelIsErased() {
    String open = CONTACTS.replace(", personal: true", "");
    RetractContract.loadAs(open(open), "crm", "bad", COLUMNS + "8 | A | other | 1");
    load(open(open), "crm", COLUMNS + "7 | A | secret | 30 \n 70 | A | other | 40");
    open(CONTACTS).deploy();
    Hubline hubline = open(CONTACTS.replaceAll(" *contact: .*\n", ""));
    hubline.deploy();

    erase(hubline, "customer", 7);
    RetractContract.retract(hubline, "crm", "bad");

    assertNowhere();
    assertRows("select mail, age from $vault.sat_contact_history", "other | 40");
    assertRows(Models.history("id"), "7", "70");
  }

  @Test
  void aRejectWithABadValueLosesItsValuesAndRulesStillSeeThem(@TempDir Path folder)
      throws IOException {
    Hubline hubline =
        open(
            CONTACTS
                + "    on_bad_value: reject\n    expect: {rules: {reachable: {sql: mail is not null}}}\n");
    Path file = folder.resolve("crm.csv");
    Files.writeString(
        file, "id,tier,E-Mail,age\n007,A,secret,secret age\n7,A,secret,1\n17,B,other,old\n");
    hubline.load("crm", Input.file(file));

    erase(hubline, "customer", "7");
    assertNowhere();
    hubline.load("crm", Input.file(file)).requirePassed();

    assertNowhere();
    assertRows("select count(*) from $vault.hubline_rejects where content like '%other%'", "2");
  }

  @Test
  void aPendingBatchLosesTheValuesAndStillLoads() {
    createTable(
        "landing", "customers", "id text", "tier text", "e_mail text", "age integer", "note text");
    String model = CONTACTS + "    table: $landing.customers\n";
    Hubline hubline = open(model);
    execute(
        "insert into $landing.customers values (' 07', 'A', 'secret', 1, 'secret'),"
            + " ('8', 'A', 'other', 1, null), ('8', 'B', 'other', 1, null)");
    assertThatThrownBy(() -> hubline.drain("crm")).hasMessageContaining("stays pending");

    assertThat(erase(hubline, "customer", 7).rows()).containsEntry("hubline_stage_crm", 1L);

    assertNowhere();
    open(model + "    on_conflict: quarantine\n").drain("crm").forEach(LoadReport::requirePassed);
    assertRows(Models.history("id, tier"), "7 | A");
    assertRows("select mail from $vault.sat_contact_history", "other");
  }

  @Test
  void aFailedChecksSampleLosesAPersonalKey() {
    Hubline hubline = open(PEOPLE);
    load(hubline, "people", BOTH);
    execute(
        "insert into $vault.hub_person select * from $vault.hub_person where login = 'SECRET1'");
    assertThat(hubline.check().passed()).isFalse();
    assertThat(holders(schema("vault"), SECRET)).contains("hubline_checks");

    erase(hubline, "person", "secret1");

    assertNowhere();
  }

  @Test
  void anErasedKeyOfAFullExtractIsNeitherSightedNorDeletedElsewhere() {
    Hubline hubline =
        open(CONTACTS + "      listed: {parent: customer, kind: status}\n    extract: full\n");
    String extract = COLUMNS + "7 | A | secret | 30 \n 8 | A | other | 40";
    load(hubline, "crm", extract);
    erase(hubline, "customer", 7);

    load(hubline, "crm", extract);

    assertNowhere();
    assertRows("select is_deleted from $vault.sat_listed_history", "false", "false");
    assertRows(
        "select count(*) from $vault.sat_contact_seen join $vault.hub_customer using (customer_hk) where id = '7'",
        "0");
    hubline.check().requirePassed();
  }

  @Test
  void aMoveToAnErasedKeyStillEndsTheOtherRelationship() {
    String owner =
        "{owner: {parent: placed, kind: effectivity, driving_key: [order], personal: true}}";
    Hubline hubline =
        open(
            RetractContract.SHOP.replace(
                "[placed]\n", "[placed]\n    satellites: " + owner + "\n"));
    load(hubline, "orders", "order_id | id \n O1 | K2 \n O2 | K1");
    erase(hubline, "customer", "K1");

    load(hubline, "orders", "order_id | id \n O1 | K1");

    assertRows(
        "select is_active, is_current from $vault.sat_owner_history",
        "true | false",
        "false | true");
  }
}
