package io.hubline.internal.vault;

import static org.assertj.core.api.Assertions.assertThat;

import io.hubline.ResolvedModels;
import io.hubline.internal.model.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ShapesTest {
  @Test
  void eachTableComesAfterItsParents() {
    List<String> before = new ArrayList<>();
    for (TableShape table : Shop.TABLES.values()) {
      assertThat(table.parentTables()).as(table.name()).isSubsetOf(before);
      before.add(table.name());
    }
    assertThat(before).contains("link_placed", "sat_owner");
  }

  @Test
  void aHubHasItsHashKeyItsKeyAndItsProvenance() {
    assertThat(Shop.table("hub_order").columnNames())
        .containsExactly("order_hk", "tenant", "order_id", "load_ts", "record_source", "batch_id");
  }

  @Test
  void aLinkPointsAtTheHubOfEachRole() {
    assertThat(Shop.table("link_placed").parents())
        .isEqualTo(Map.of("order_hk", "hub_order", "customer_hk", "hub_customer"));
  }

  @Test
  void aSeenTableIsItsSatelliteWithoutThePayload() {
    List<String> seen = new ArrayList<>(Shop.table("sat_contact_seen").columnNames());
    seen.add("mail");

    assertThat(Shop.table("sat_contact").columnNames()).isEqualTo(seen);
  }

  @Test
  void onlyAFullExtractHasATableOfTimes() {
    assertThat(Shop.TABLES.keySet())
        .filteredOn(name -> name.startsWith("hubline_extracts_"))
        .containsExactly("hubline_extracts_sat_listed");
  }

  @Test
  void onlyTheStatusSatelliteOfAFullExtractLearnsFromAbsence() {
    assertThat(Shop.TABLES.values())
        .filteredOn(Sightings::learnsFromAbsence)
        .containsExactly(Shop.table("sat_listed"));
  }

  @Test
  void aSatelliteOwnsTheTablesBesideIt() {
    assertThat(List.of("sat_listed", "sat_listed_seen", "hubline_extracts_sat_listed"))
        .extracting(name -> Shop.table(name).owner())
        .containsOnly("sat_listed");
  }

  @Test
  void satellitesAndPitsHaveViews() {
    assertThat(Shop.TABLES.values())
        .filteredOn(table -> table.name().matches(".*(customer|contact|daily).*"))
        .flatExtracting(TableShape::views)
        .containsExactly("sat_contact_history", "sat_contact_current", "mart_daily");
  }

  @Test
  void hubsAndLinksAreReadBackFromTheirShapes() {
    Definition model = ResolvedModels.of(Shop.YAML);
    StoredTargets stored = new StoredTargets(Shop.TABLES);

    assertThat(stored.hubs()).isEqualTo(model.hubs());
    assertThat(stored.links()).containsExactlyElementsOf(model.links().values());
  }

  @Test
  void satellitesAreReadBackFromTheirShapes() {
    assertThat(new StoredTargets(Shop.TABLES).satellitesOf("orders"))
        .isEqualTo(ResolvedModels.of(Shop.YAML).sources().get("orders").mapping().satellites());
  }
}
