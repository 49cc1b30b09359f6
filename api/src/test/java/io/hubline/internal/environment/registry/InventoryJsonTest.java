package io.hubline.internal.environment.registry;

import static org.assertj.core.api.Assertions.assertThat;

import io.hubline.internal.environment.catalog.RecordedColumn;
import io.hubline.spi.SchemaName;
import java.time.LocalDateTime;
import org.junit.jupiter.api.Test;

class InventoryJsonTest {
  private static final String FORMAT_1 =
      """
      {"vaults":[{"floor":"2024-01-02T03:04","names":["hub_a"],"written":["hub_a"],"ready":"true",
        "schema":["lake","v"],"tables":[{"form":"OVERLAY","table":"hub_a","columns":[["id","VARCHAR"]],
        "anchors":[{"point":"2/2:7","table":["lake","v","hub_a"]}]}]}],
       "members":[{"table":["m","a.b"],"use":"INPUT","form":"SNAPSHOT","ready":"false",
        "columns":[["n","INT"]],"pin":{"point":"9","select":"select 1","source":["m","a.b"]}},
        {"table":["m","out"],"use":"OUTPUT","form":"TABLE","ready":"true","columns":[],
        "range":{"to":"3","column":"n","from":"1"}}]}
      """;

  @Test
  void theFirstReleasesInventoryIsReadWholeAndSurvivesWriting() {
    Inventory read = InventoryJson.parse(Inventory.class, FORMAT_1);

    Member input = read.members().get(0);
    assertThat(input.ready()).isFalse();
    assertThat(input.columns()).containsExactly(new RecordedColumn("n", "INT"));
    assertThat(input.pin())
        .isEqualTo(new Member.Pin(SchemaName.of("m").table("a.b"), "select 1", "9"));
    assertThat(read.members().get(1).ready()).isTrue();
    SharedVault vault = read.vault(new SchemaName("lake", "v")).orElseThrow();
    assertThat(vault.floor()).isEqualTo(LocalDateTime.of(2024, 1, 2, 3, 4));
    assertThat(vault.tables().get(0).anchors())
        .containsExactly(new SharedVault.Anchor(vault.schema().table("hub_a"), "2/2:7"));
    assertThat(InventoryJson.parse(Inventory.class, InventoryJson.print(read))).isEqualTo(read);
  }
}
