package io.hubline.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.EnvironmentRequest;
import io.hubline.Hubline;
import io.hubline.Input;
import io.hubline.LoadOptions;
import io.hubline.LoadReport;
import io.hubline.Model;
import io.hubline.RefusedException;
import io.hubline.RemovalReport;
import io.hubline.UndoOptions;
import io.hubline.duckdb.DuckDbBackend;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
  void aBatchThatLandsAfterTheErasureAndIsRefusedHoldsNoErasedValue() {
    createTable(
        "landing", "customers", "id text", "tier text", "e_mail text", "age integer", "note text");
    String model = CONTACTS + "    table: $landing.customers\n";
    Hubline hubline = open(model);
    execute("insert into $landing.customers values ('7', 'A', 'secret', 1, null)");
    hubline.drain("crm");
    erase(hubline, "customer", 7);
    execute(
        "insert into $landing.customers values ('7', 'B', 'secret2', 1, 'secret'), ('8', 'A', 'other', 1, null), ('8', 'B', 'other', 1, null)");

    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(() -> hubline.drain("crm"))
          .hasMessageContaining("stays pending")
          .hasNoSuppressedExceptions();
      assertNowhere();
    }

    open(model + "    on_conflict: quarantine\n").drain("crm").forEach(LoadReport::requirePassed);
    assertRows(Models.history("id, tier"), "7 | A", "7 | B");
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

  @Test
  void aRemovedSourceLosesThePersonWithAModelThatLacksEvenTheHub() {
    load(open(SPLIT), "crm", SPENDING + "1-2 | secret too | many \n 3-4 | other too | many");
    Hubline poorer =
        open(
            "vault: $vault\nhubs: {shop: {key: [id]}}\nsources: {shops: {columns: {id: text}, keys: {shop: [id]}}}");
    poorer.deploy();

    assertThat(erase(poorer, "account", "12").rows()).containsEntry("hubline_rejects", 1L);

    assertNowhere();
    assertThat(holders(schema("vault"), "other too")).contains("hubline_rejects");
    assertRows("select spend from $vault.sat_spend_history", "5", "7");
  }

  @Test
  void aPoorerModelDeploysNothingAndStillRepairsSnapshots() {
    String bridged =
        PEOPLE.replace(
                "    nick: {",
                "    active: {parent: member, kind: effectivity, driving_key: [person], personal: true}\n      nick: {")
            + "bridges: {members: {path: [member], every: day, from: 2024-01-02, keep: 36500d}}\n";
    Hubline hubline = open(bridged);
    load(hubline, "people", BOTH);
    hubline.refresh(Instant.parse("2024-01-02T00:00:00Z"));
    List<String> revisions = query("select revision from $vault.hubline_vault");

    erase(
        open(PEOPLE.substring(0, PEOPLE.indexOf("pits:")).replace(", personal: true", "")),
        "person",
        "secret1");

    assertNowhere();
    assertThat(query("select revision from $vault.hubline_vault")).isEqualTo(revisions);
    assertRows("select count(*) from $vault.pit_daily where contact_hk = person_hk", "1");
    assertRows("select count(*) from $vault.bridge_members", "1");
    assertThat(hubline.refresh(Instant.parse("2024-01-02T00:00:00Z")).values()).containsOnly(0L);
  }

  @Test
  void aNewFlagCountsInADryRunAndIsDeployedByTheErasure() {
    load(open(CONTACTS.replace(", personal: true", "")), "crm", COLUMNS + "7 | A | secret | 30");
    Hubline hubline = open(CONTACTS);

    RemovalReport planned = hubline.erase("customer", List.of(7), UndoOptions.defaults().dryRun());

    assertThat(erase(hubline, "customer", 7).rows())
        .containsEntry("sat_contact", 1L)
        .isEqualTo(planned.rows());
    assertNowhere();
  }

  @Test
  void aNewFlagThatCannotBeDeployedRefusesTheErasure() {
    load(open(MIXED), "crm", SPENDING);

    assertThatThrownBy(() -> erase(open(SPLIT), "account", "12"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("hubline deploy");
  }

  @Test
  void aColumnThatAPresentTableHoldsOpenlyIsNotPersonal() {
    String open = SPLIT.replace("[spend]", "[spend, mail]");
    load(open(MIXED), "crm", SPENDING);
    open(open).deploy();
    load(open(open), "crm", SPENDING);

    assertThat(erase(open(open), "account", "12").rows())
        .containsKey("sat_contact")
        .doesNotContainKeys("sat_both", "sat_spend");
    load(open(open), "crm", "raw | mail | spend \n 12 | new | 6");

    assertRows("select mail from $vault.sat_spend_current", "new", "other");
  }

  @Test
  void anEnvironmentWithAnOlderModelLosesTheValuesAndLoadsNoneAgain() {
    load(open(MIXED), "crm", SPENDING);
    open(MIXED).environments().create(EnvironmentRequest.named("test"));
    Hubline environment = open(MIXED, settings -> settings.environment("test"));
    load(environment, "crm", "raw | mail | spend \n 12 | secret 2 | 6");
    open(SPLIT).deploy();

    erase(open(SPLIT), "account", "12");
    load(environment, "crm", SPENDING + "12 | secret 3 | many");

    assertThat(holders(schema("vault_test"), SECRET)).isEmpty();
    assertRows("select mail from $vault_test.sat_both_history", "other");
    environment.check().requirePassed();
  }

  @Test
  void aColumnThatNoTableReadsAnyLongerIsStillKeptOut() {
    load(open(SPLIT), "crm", SPENDING);
    Hubline hubline =
        open(ACCOUNTS.replace("SATELLITES", "{spend: {parent: account, payload: [spend]}}"));
    hubline.deploy();
    erase(hubline, "account", "12");

    load(hubline, "crm", SPENDING + "12 | secret 3 | many");

    assertNowhere();
    assertRows("select spend from $vault.sat_spend_history", "5", "7");
  }

  @Test
  void aDroppedFlagStaysForAnErasedKeyOnlyUntilItIsLifted() {
    load(open(SPLIT), "crm", SPENDING);
    erase(open(SPLIT), "account", "12");
    Hubline hubline = open(SPLIT.replace(", personal: true", ""));
    hubline.deploy();
    assertThatThrownBy(() -> erase(hubline, "account", "34"))
        .hasMessageContaining("nothing of that hub is personal");

    load(hubline, "crm", SPENDING);
    assertNowhere();
    hubline.liftErasure("account", List.of("12"), UndoOptions.defaults());
    load(hubline, "crm", SPENDING);

    assertRows("select mail from $vault.sat_contact_history", "secret", "other");
  }

  @Test
  void aRetiredLinkLosesAPersonalPayload() {
    String hubs = "vault: $vault\nhubs: {customer: {key: [id]}, call: {key: [call]}}\n";
    String source =
        "sources: {calls: {columns: {id: text, call: text, phone: text, cost: integer}, keys: {customer: [id], call: [call]}, ";
    load(
        open(
            hubs
                + "links: {made: {hubs: [customer, call], payload: [phone, cost]}}\n"
                + source
                + "links: [made]}}"),
        "calls",
        "id | call | phone | cost \n K1 | 1 | secret | 2 \n K2 | 2 | other | 3");
    Hubline hubline =
        open(
            hubs
                + source
                + "satellites: {phone: {parent: customer, payload: [phone], personal: true}}}}");
    hubline.deploy();

    erase(hubline, "customer", "K1");

    assertNowhere();
    assertRows("select phone, cost from $vault.link_made where cost > 0", "NULL | 2", "other | 3");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRejectIsFoundByAFormattedOrDerivedKey(boolean olderFormat, @TempDir Path folder)
      throws IOException {
    Hubline hubline =
        open(
            SPLIT
                    .replace("raw: text", "raw: {type: integer, format: '1.234,5', header: Nr}")
                    .replace("replace(raw, '-', '')", "'K' || raw")
                + "    expect: {rules: {modest: {sql: spend < 9, on_fail: reject}}}\n");
    Path file = folder.resolve("crm.csv");
    Files.writeString(
        file,
        "Nr;mail;spend\n12.345;secret;many\n12.345;secret;10\n12.346;other;many\n12.346;other;10\n");
    hubline.load("crm", Input.file(file));
    if (olderFormat) {
      execute("update $vault.hubline_rejects set hash_keys = null");
    }

    assertThat(erase(hubline, "account", "k12345").rows()).containsEntry("hubline_rejects", 2L);

    assertNowhere();
    assertRows("select count(*) from $vault.hubline_rejects where content like '%other%'", "2");
  }

  @Test
  void aValueThatTwoPeopleShareGoesWithTheSecond() {
    createTable("landing", "chats", "a text", "b text", "said text");
    Hubline hubline =
        open(
            """
        vault: $vault
        hubs: {person: {key: [id]}}
        links: {chat: {hubs: {sender: person, reader: person}}}
        sources:
          chats:
            table: $landing.chats
            columns: {a: text, b: text, said: text}
            expect: {rows: {max: 2}, rules: {short: {sql: length(said) < 9, on_fail: reject}}}
            keys: {sender: [a], reader: [b]}
            links: [chat]
            satellites:
              sent: {parent: sender, payload: [said], personal: true}
              read: {parent: reader, payload: [said], personal: true}
        """);
    execute(
        "insert into $landing.chats values ('1', '2', 'secret'), ('1', '2', 'secret and long')");
    hubline.drain("chats");
    execute(
        "insert into $landing.chats values ('1', '2', 'secret 2'), ('1', '2', 'secret and longer'), ('3', '4', 'hi')");
    assertThatThrownBy(() -> hubline.drain("chats")).hasMessageContaining("stays pending");

    erase(hubline, "person", "1");
    assertThat(holders(schema("vault"), SECRET))
        .contains("sat_read", "hubline_rejects", "hubline_stage_chats")
        .doesNotContain("sat_sent");
    erase(hubline, "person", "2");
    assertNowhere();

    assertThat(erase(hubline, "person", "2").rows()).isEmpty();
    assertThatThrownBy(() -> hubline.liftErasure("person", List.of("1"), UndoOptions.defaults()))
        .hasMessageContaining("pending batch");
    hubline.drain("chats", LoadOptions.defaults().force()).forEach(LoadReport::requirePassed);
    assertRows("select reason from $vault.hubline_rejects", "rule short", "rule short");
    assertRows("select said from $vault.sat_read_history", "hi");
  }

  @Test
  void aPendingBatchOfNestedRowsLoadsWithItsHashKeysAfterAFailedErasure() {
    String model =
        """
        vault: $vault
        hubs: {person: {key: [login], personal: true}, club: {key: [club]}}
        links: {member: {hubs: [person, club]}}
        sources:
          events:
            table: $landing.events
            columns:
              login: {type: text, path: body.login}
              club: {type: text, path: body.club}
              fee: {type: integer, path: body.fee}
              seen: {type: date, path: body.seen}
            applied_at: seen
            on_bad_value: reject
            expect: {rows: {max: 1}}
            keys: {person: [login], club: [club]}
            links: [member]
            satellites: {fee: {parent: member, payload: [fee]}}
        """;
    boolean struck = true;
    for (int write = 1; struck; write += effort().pick(11, 5, 1)) {
      useFreshSchemas();
      createTable("landing", "events", "body text");
      String row =
          "('{\"login\": \"secret\", \"club\": \"C1\", \"fee\": %s, \"seen\": \"2024-01-01\"}')";
      execute(
          "insert into $landing.events values "
              + String.join(", ", row.formatted(5), row.formatted(5), row.formatted("\"x\"")));
      Hubline hubline = open(model, settings -> settings.parallelism(1));
      assertThatThrownBy(() -> hubline.drain("events")).hasMessageContaining("stays pending");

      struck =
          new Fault(write, Fault.Kind.AFTER)
              .strikes(backend(), () -> erase(hubline, "person", "secret"));
      erase(hubline, "person", "secret");
      assertNowhere();
      hubline.drain("events", LoadOptions.defaults().force()).forEach(LoadReport::requirePassed);
      assertNowhere();

      assertRows("select reason from $vault.hubline_rejects", "bad value in fee");
      hubline.liftErasure("person", List.of("secret"), UndoOptions.defaults());
      load(
          hubline,
          "events",
          "login | club | fee | seen | _reject \n secret | C1 | 5 | 2024-01-02 | x");
      assertRows("select fee from $vault.sat_fee_history", "5");
      hubline.check().requirePassed();
    }
  }

  @Test
  void aPendingBatchWithNoKeyColumnRefusesTheErasure() {
    createTable("landing", "customers", "nr text", "tier text", "e_mail text", "age integer");
    Hubline hubline = open(CONTACTS + "    table: $landing.customers\n");
    execute("insert into $landing.customers values ('7', 'A', 'secret', 1)");
    assertThatThrownBy(() -> hubline.drain("crm")).hasMessageContaining("stays pending");

    assertThatThrownBy(() -> erase(hubline, "customer", 7))
        .hasMessageContainingAll("pending batch", "--skip");
  }

  @Test
  void followingTheAdviceLeavesNoValueInTheFile(@TempDir Path folder) throws IOException {
    Path old = folder.resolve("old.duckdb");
    Path copy = Files.createDirectory(folder.resolve("new")).resolve("old.duckdb");
    Model model = model(PEOPLE.replace("$vault", "shop"));
    try (Hubline hubline = Hubline.open(model, DuckDbBackend.file(old))) {
      load(hubline, "people", BOTH);
      hubline.environments().create(EnvironmentRequest.named("test"));
    }
    assertThat(bytesOf(old).contains(SECRET)).isTrue();
    try (Hubline hubline = Hubline.open(model, DuckDbBackend.file(old))) {
      assertThat(erase(hubline, "person", "secret1").notes())
          .anyMatch(note -> note.contains("COPY FROM DATABASE"));
      hubline.dsl().execute("attach '" + copy + "' as fresh");
      hubline.dsl().execute("copy from database old to fresh");
      hubline.dsl().execute("detach fresh");
    }

    assertThat(bytesOf(copy).contains(SECRET)).isFalse();
    try (Hubline hubline =
        Hubline.builder(model, DuckDbBackend.file(copy)).environment("test").open()) {
      hubline.check().requirePassed();
    }
  }

  private static String bytesOf(Path file) throws IOException {
    return Files.readString(file, StandardCharsets.ISO_8859_1).toLowerCase(Locale.ROOT);
  }
}
