package io.hubline.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.hubline.HistoryTable;
import io.hubline.Hubline;
import io.hubline.Input;
import io.hubline.KeyTable;
import io.hubline.Model;
import io.hubline.duckdb.DuckDbBackend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.jooq.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of docs/guides/java.md. */
class JavaManualTest {
  @TempDir Path folder;

  @Test
  void whatOneInstanceLoadsAnotherReads() throws IOException {
    Files.writeString(
        folder.resolve("hubline.yaml"),
        """
        vault: shop
        hubs: {customer: {key: [id]}}
        sources:
          crm:
            columns: {id: text, tier: text, changed_at: timestamp}
            applied_at: changed_at
            keys: {customer: [id]}
            satellites: {crm: {parent: customer, payload: [tier]}}
        """);
    Files.writeString(
        folder.resolve("crm.csv"), "id,tier,changed_at\nK1,new,2024-01-01\nK1,gold,2024-02-01\n");
    Path database = folder.resolve("vault.duckdb");

    Model model = Model.load(folder.resolve("hubline.yaml"));
    try (Hubline hubline = Hubline.open(model, DuckDbBackend.file(database))) {
      hubline.load("crm", Input.file(folder.resolve("crm.csv"))).requirePassed();
    }

    try (Hubline hubline = Hubline.open(model, DuckDbBackend.file(database))) {
      read(hubline);
    }
  }

  private static void read(Hubline hubline) {
    record State(String tier, LocalDateTime appliedTs, boolean isCurrent) {}

    HistoryTable crm = hubline.satellite("crm");
    List<State> states = crm.historyOf("K1").fetchInto(State.class);

    KeyTable customer = hubline.hub("customer");
    Field<String> id = customer.field("id", String.class);
    Field<String> tier = crm.field("tier", String.class);
    var current = crm.current().join(customer.table()).onKey();
    Map<String, String> tiers = hubline.dsl().select(id, tier).from(current).fetchMap(id, tier);

    assertThat(states)
        .containsExactly(
            new State("new", LocalDateTime.of(2024, 1, 1, 0, 0), false),
            new State("gold", LocalDateTime.of(2024, 2, 1, 0, 0), true));
    assertThat(tiers).isEqualTo(Map.of("K1", "gold"));
  }
}
