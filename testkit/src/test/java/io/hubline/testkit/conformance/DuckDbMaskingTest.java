package io.hubline.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.hubline.EnvironmentDiff;
import io.hubline.Environments;
import io.hubline.Hubline;
import io.hubline.LoadOptions;
import io.hubline.Model;
import io.hubline.duckdb.DuckDbBackend;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The ways by which a personal value could reach a diff or the report. */
@Tag("environments")
class DuckDbMaskingTest extends EnvironmentFixture {
  private static final String MODEL =
      """
      vault: $shop
      hubs:
        customer: {key: [id]}
      sources:
        crm:
          on_bad_value: reject
          columns: {id: text, email: text, spend: integer}
          keys: {customer: [id]}
          satellites:
            contact: {parent: customer, payload: [email], personal: true}
            spend: {parent: customer, payload: [spend]}
      """;
  private static final String ROWS = "id | email | spend\nK1 | secret | 77";

  DuckDbMaskingTest() {
    super(DuckDbBackend::inMemory);
  }

  /** Compares with no model, as the command line does, and requires that nothing leaks. */
  private EnvironmentDiff diff() {
    try (Hubline bare = Hubline.open(Model.empty(), backend())) {
      EnvironmentDiff diff = bare.environments().diff("hl1");
      assertThat(diff.toString()).doesNotContainIgnoringCase("secret");
      return diff;
    }
  }

  private Hubline loadedEnvironment(String model) {
    Hubline hubline = openIn("hl1", model);
    hubline.environments().create(FIRST);
    load(hubline, "crm", ROWS);
    return hubline;
  }

  @Test
  void onlyTheViewsThatReadAPersonalTableLoseTheirSamples() {
    String model =
        MODEL
            + """
            pits:
              wide: {parent: customer, satellites: [contact, spend], every: month, from: 2024-01-01}
              narrow: {parent: customer, satellites: [spend], every: month, from: 2024-01-01}
            views:
              by_mart: select contact_email as x from {vault}.mart_wide
              by_comma: select email as x from {vault}.hub_customer, {vault}."SAT_CONTACT"
              by_string: select email as x from query_table('$shop_hl1.sat_contact')
              failing: select cast(email as integer) as x from {vault}.sat_contact_current
              plain: select spend_spend as x, 'sat_contact' as y from {vault}.mart_narrow
            """;
    open(MODEL).deploy();
    Hubline hubline = openIn("hl1", model);
    hubline.environments().create(FIRST);
    hubline.load("crm", rows(ROWS), LoadOptions.defaults().appliedAt(Instant.EPOCH));
    hubline.refresh(Instant.parse("2024-01-01T00:00:00Z"));

    assertThat(diff().views())
        .filteredOn(view -> !view.addedSample().isEmpty())
        .singleElement()
        .satisfies(view -> assertThat(view.addedSample().get(0)).startsWith("77"));
  }

  @Test
  void aValueThatMovesToAnotherSatelliteStaysMasked() {
    open(MODEL).deploy();
    loadedEnvironment(MODEL.replace("contact:", "mail:").replace(", personal: true", ""));

    assertThat(table(diff(), "sat_mail").maskedColumns()).containsExactly("email");
  }

  @Test
  void aFlagThatTheBaseGainsLaterCounts() {
    String careless = MODEL.replace(", personal: true", "");
    open(careless).deploy();
    loadedEnvironment(careless);
    open(MODEL).deploy();

    assertThat(table(diff(), "sat_contact").addedSample().get(0)).startsWith("K1").endsWith("***");
  }

  @Test
  void outputsFollowTheInputsOfTheirTasks() {
    open(MODEL).deploy();
    execute("create schema $m");
    loadedEnvironment(
        MODEL
            + """
            tasks:
              a: {inputs: [$m.first], outputs: [$m.second]}
              b: {inputs: [$shop.sat_contact_current], outputs: [$m.first]}
              c: {inputs: [$shop.sat_spend_current], outputs: [$m.totals]}
              d: {outputs: [$m.unknown]}
            """);
    for (String output : List.of("first", "second", "unknown")) {
      execute("create table $m_hl1." + output + " as select 'secret' as x");
    }
    execute("create table $m_hl1.totals as select 77 as x, 'secret' as email");

    EnvironmentDiff diff = diff();

    assertThat(table(diff, "second").added()).isEqualTo(1);
    assertThat(table(diff, "totals").addedSample()).containsExactly(List.of("77", "***"));
  }

  @Test
  void aModelOfTasksAloneStillGoesByTheVaultThatItReads() {
    load(open(MODEL), "crm", ROWS);
    Environments environments =
        open("tasks: {t: {inputs: [$shop.sat_contact], outputs: [$m.t]}}").environments();
    environments.create(FIRST);
    environments.materialize("hl1", expand("$shop.sat_contact"));
    execute(
        "create table $m_hl1.t as select email as x from $shop_hl1.sat_contact",
        "delete from $shop_hl1.sat_contact");

    assertThat(diff().tables()).hasSize(2).allMatch(EnvironmentDiff.TableDiff::countsOnly);
  }

  @Test
  void aLandingTableShowsOnlyWhatTablesThatAreNotPersonalHold() {
    String model = MODEL.replace("on_bad_value: reject", "table: $land.crm");
    createTable("land", "crm", "id text", "email text", "spend integer", "note text");
    open(model).deploy();
    open(model).environments().create(FIRST);
    execute("insert into $land_hl1.crm values ('K1', 'secret', 77, 'secret')");

    assertThat(table(diff(), "crm").addedSample())
        .containsExactly(List.of("K1", "***", "77", "***"));
  }

  @Test
  void theReportMasksRejectsAndTheKeysOfFailedChecks() {
    Hubline hubline = open(MODEL.replace("key: [id]}", "key: [id], personal: true}"));
    load(hubline, "crm", "id | email | spend\nsecret1 | secret2 | 7\nsecret3 | x | secret4");
    execute(
        "insert into $shop.hub_customer select * replace (cast(md5('x') as uuid) as customer_hk) from $shop.hub_customer where id is not null");
    assertThat(hubline.check().failures().toString()).containsIgnoringCase("secret1");

    assertThat(open(MODEL.replace(", personal: true", "")).report())
        .contains("duplicate_business_key", "bad value in spend", "***")
        .doesNotContainIgnoringCase("secret");
  }
}
