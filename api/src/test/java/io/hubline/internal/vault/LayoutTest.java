package io.hubline.internal.vault;

import static org.assertj.core.api.Assertions.assertThat;

import io.hubline.spi.SchemaName;
import io.hubline.spi.StreamName;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LayoutTest {
  private static final SchemaName SHOP = SchemaName.of("shop");
  private static final Layout LAYOUT =
      new Layout(SHOP, Map.of("link_placed", new Overlay("select 1", List.of())));

  @Test
  void aPlainTableIsReadWhereItIsWritten() {
    assertThat(List.of(LAYOUT.read("hub_order"), LAYOUT.write("hub_order")))
        .containsOnly(SHOP.table("hub_order"));
  }

  @Test
  void aTableWithAnOverlayIsWrittenBesideItsView() {
    assertThat(LAYOUT.read("link_placed")).isEqualTo(SHOP.table("link_placed"));
    assertThat(LAYOUT.write("link_placed")).isEqualTo(SHOP.table("link_placed__own"));
  }

  @Test
  void aTableHasAStreamForItselfAndOneForEachParent() {
    assertThat(LAYOUT.streams(Shop.table("link_placed")))
        .extracting(stream -> stream.name().name())
        .containsExactly(
            "hubline_stream_link_placed",
            "hubline_stream_link_placed__hub_order",
            "hubline_stream_link_placed__hub_customer");
  }

  @Test
  void streamsFollowOnlyAnEnvironmentsOwnRows() {
    assertThat(LAYOUT.streams(Shop.table("link_placed")))
        .extracting(StreamName::table)
        .containsOnly(SHOP.table("link_placed__own"));
  }

  @Test
  void seenTablesAndPitsHaveNoStream() {
    assertThat(List.of(Shop.table("sat_contact_seen"), Shop.table("pit_daily")))
        .flatExtracting(LAYOUT::streams)
        .isEmpty();
  }
}
