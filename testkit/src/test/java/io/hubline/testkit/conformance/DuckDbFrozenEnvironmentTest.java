package io.hubline.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.hubline.EnvironmentRequest;
import io.hubline.Environments;
import io.hubline.Hubline;
import io.hubline.duckdb.DuckDbBackend;
import io.hubline.internal.vault.Overlays;
import io.hubline.internal.vault.Vault;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an environment's frozen rows are, and what becomes of them when the base changes. */
@Tag("environments")
class DuckDbFrozenEnvironmentTest extends EnvironmentFixture {
  private static final String K1 = "id | tier | changed_at\nK1 | A | 2024-01-01";
  private static final String REMEDY = "Drop the environment and create it again";
  private static final EnvironmentRequest SECOND = EnvironmentRequest.named("hl2").from("hl1");

  DuckDbFrozenEnvironmentTest() {
    super(DuckDbBackend::inMemory);
  }

  @ParameterizedTest
  @CsvSource({"tier: text,tier: date", "vault:,'hash: sha256\nvault:'", "key: [id],key: [code]"})
  void anyRemakingOfAnEmptyTableIsNoticed(String before, String after) {
    open(SHOP).deploy();
    Environments environments = open(SHOP).environments();
    environments.create(FIRST);

    open(SHOP.replace(before, after)).deploy();

    assertThat(drifts(environments, "hl1")).contains(REMEDY);
    assertRefused(() -> environments.create(FIRST), REMEDY);
  }

  @Test
  void aRemadeTableIsNoticedTwoEnvironmentsAway() {
    open(SHOP).deploy();
    Environments environments = open(SHOP).environments();
    environments.create(FIRST);
    environments.create(SECOND);

    open(SHOP.replace("tier", "grade")).deploy();

    assertRefused(() -> load(openIn("hl2", SHOP), "crm", K1), REMEDY);
  }

  @Test
  void aColumnThatTheBaseWidensBreaksNothing() {
    String model = SHOP.replace("tier: text", "tier: integer");
    load(open(model), "crm", K1.replace("A", "7"));
    open(model).environments().create(FIRST);

    open(model.replace("integer", "bigint")).deploy();

    assertThat(open(model).environments().check("hl1")).isEmpty();
    assertRows("select tier from $shop_hl1.sat_crm_current", "7");
  }

  @Test
  void aKeyThatALaterBatchWroteStaysIfAnEarlierRowPointsAtIt() {
    String model = SHOP + "  web: {columns: {id: text}, keys: {customer: [id]}}";
    load(open(model, at("2024-01-05T00:00:00Z")), "web", "id\nK1\nK2");
    load(open(model, at("2024-01-02T00:00:00Z")), "crm", K1);

    open(model).environments().create(FIRST.asKnownAt(Instant.parse("2024-01-03T00:00:00Z")));

    assertRows("select id from $shop_hl1.hub_customer", "NULL", "K1");
    openIn("hl1", model).check().requirePassed();
    assertThat(open(model).environments().drop("hl1").warnings()).isEmpty();
  }

  @Test
  void aFutureTimeMeansNowAndATimeBeforeEveryBatchLeavesTheGhosts() {
    load(open(SHOP), "crm", K1);
    Environments environments = open(SHOP).environments();

    environments.create(FIRST.asKnownAt(Instant.MAX));
    environments.create(EnvironmentRequest.named("hl2").asKnownAt(Instant.MIN));
    load(open(SHOP), "crm", K1.replace("K1", "K2"));
    load(openIn("hl2", SHOP), "crm", K1.replace("K1", "K3"));

    assertRows("select id from $shop_hl1.hub_customer", "NULL", "K1");
    assertRows("select id from $shop_hl2.hub_customer", "NULL", "K3");
    assertRefused(
        () ->
            marketing()
                .create(EnvironmentRequest.named("hl3").from("hltest").asKnownAt(Instant.EPOCH)),
        "no source");
  }

  @Test
  void aRetractionOutdatesOnlyTheEnvironmentsThatFrozeItsBatch() {
    Hubline base = open(SHOP, at("2024-01-02T00:00:00Z"));
    load(base, "crm", K1);
    Environments environments = base.environments();
    environments.create(FIRST);
    load(open(SHOP, at("2024-01-05T00:00:00Z")), "crm", K1.replace("K1", "K2"));
    load(openIn("hl1", SHOP), "crm", K1.replace("K1", "K3"));
    environments.create(SECOND);
    environments.create(EnvironmentRequest.named("hl3"));
    environments.create(EnvironmentRequest.named("hl4").from("hl3"));

    List<String> outdated =
        dependentsOf("shop")
            .retracted(LocalDateTime.of(2024, 1, 5, 0, 0), Set.of(), "the retraction of b2");

    assertThat(outdated).containsExactly("hl3", "hl4");
    assertThat(environments.check("hl2")).isEmpty();
    assertThat(drifts(environments, "hl4")).contains("b2", REMEDY);
    assertRefused(() -> environments.create(EnvironmentRequest.named("hl3")), REMEDY);
    assertRefused(() -> load(openIn("hl3", SHOP), "crm", K1), REMEDY);
  }

  @Test
  void unsharingThatDiesAtAnyWriteCanBeRunAgainAndSurvivesAConversion() {
    String model = SHOP.replace("tier: text", "tier: integer");
    load(open(model), "crm", K1.replace("A", "7"));
    Environments environments = open(model).environments();
    boolean failed = true;
    for (int nth = 1; failed; nth += effort().pick(5, 1, 1)) {
      environments.create(FIRST);
      dieAtWrite(nth);
      failed = fails(this::unshare);
      unshare();
      openIn("hl1", SHOP).deploy();

      assertThat(Overlays.stores(unshare().get(0), "sat_crm")).hasSize(2);
      assertRows("select tier from $shop_hl1.sat_crm_current", "7");
      assertThat(environments.drop("hl1").warnings()).isEmpty();
    }
  }

  @Test
  void unsharingEmptiesABrokenEnvironmentAndDropsPinsOfTheVault() {
    String model = SHOP + "tasks: {report: {inputs: [$shop.hub_customer]}}";
    Hubline base = open(model);
    base.deploy();
    Environments environments = base.environments();
    EnvironmentRequest pinned = EnvironmentRequest.named("hl2").task("report").pin();
    environments.create(FIRST);
    environments.create(pinned);
    load(open(SHOP.replace("tier", "grade")), "crm", K1.replace("tier", "grade"));

    unshare();

    assertRows("select tier from $shop_hl1.sat_crm");
    assertThat(drifts(environments, "hl1")).contains(REMEDY);
    assertThat(tablesOf("shop_hl2")).isEmpty();
    environments.create(pinned);
    assertRows("select id from $shop_hl2.hub_customer", "NULL", "K1");
  }

  private List<Vault> unshare() {
    return dependentsOf("shop").unshare(vault -> List.of("sat_crm"));
  }
}
