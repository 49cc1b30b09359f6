package io.hubline.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.Hubline;
import io.hubline.UndoOptions;
import io.hubline.duckdb.DuckDbBackend;
import io.hubline.testkit.conformance.Contract;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Erasures in a vault whose revisions, like those of format 2, record no whole model. */
class UpgradedErasureTest extends Contract {
  private static final String WEB =
      """
      vault: $vault
      hubs: {c: {key: [id]}}
      sources:
        web: {columns: {id: text}, keys: {c: [id]}}
      """;
  private static final String CRM =
      WEB
          + """
            crm:
              columns: {id: text, mail: text, country: text}
              keys: {c: [id]}
              satellites:
          """;
  private static final String MIXED = CRM + "      both: {parent: c, payload: [mail, country]}\n";
  private static final String SPLIT =
      CRM
          + "      contact: {parent: c, payload: [mail, country], personal: true}\n"
          + "      geo: {parent: c, payload: [country]}\n";
  private static final String ANN = "id | mail | country \n K1 | secret | FI";

  UpgradedErasureTest() {
    super(DuckDbBackend::inMemory);
  }

  private void storeAsFormat2() {
    execute(
        "update $vault.hubline_vault set format_version = 2,"
            + " model = json_merge_patch(model, '{\"declared\": null, \"sources\": null, \"personal\": null}')",
        "alter table $vault.hubline_erasures drop column personal");
  }

  private static void erase(Hubline hubline) {
    hubline.erase("c", List.of("K1"), UndoOptions.defaults());
  }

  @Test
  void anEarlierErasureKeepsNoValueOutOfATableThatIsNotPersonal() {
    load(open(SPLIT), "crm", ANN);
    erase(open(SPLIT));
    storeAsFormat2();

    load(open(SPLIT), "crm", ANN.replace("FI", "DE"));

    assertRows("select country from $vault.sat_geo_history", "FI", "DE");
    assertRows("select mail from $vault.sat_contact_history");
  }

  @Test
  void aModelThatLacksASourceCannotEraseFromItUntilADeploy() {
    load(open(SPLIT), "crm", ANN);
    storeAsFormat2();
    load(open(WEB), "web", "id \n K2");

    assertThatThrownBy(() -> erase(open(WEB))).hasMessageContainingAll("crm", "hubline deploy");
    erase(open(SPLIT));

    assertRows("select country from $vault.sat_geo_history", "FI");
    assertRows("select mail from $vault.sat_contact_history");
  }

  @Test
  void anEarlierModelThatUpgradesTheVaultDoesNotTakeItOver() {
    load(open(MIXED), "crm", ANN);
    open(SPLIT).deploy();
    storeAsFormat2();

    assertThatThrownBy(() -> load(open(MIXED), "crm", ANN))
        .hasMessageContainingAll("sat_contact", "--rollback");
    load(open(MIXED), "web", "id \n K2");
    erase(open(SPLIT));

    assertRows("select mail from $vault.sat_both_history");
  }
}
