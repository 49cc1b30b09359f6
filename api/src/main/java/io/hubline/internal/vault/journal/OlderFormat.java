package io.hubline.internal.vault.journal;

import io.hubline.internal.vault.Manifest;
import io.hubline.internal.vault.StandIn;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import io.hubline.spi.Catalog;
import io.hubline.spi.ColumnInfo;
import io.hubline.spi.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lets a vault of an older stored format be read before it is migrated. */
final class OlderFormat {
  private OlderFormat() {}

  /** Returns a stand-in for each table that a migration would create, or add columns to. */
  static Map<String, StandIn> standIns(
      Session session, Catalog catalog, Vault model, Manifest recorded) {
    Map<String, StandIn> standIns = new HashMap<>();
    for (JournalTable table : JournalTable.values()) {
      List<String> stored =
          catalog.columns(session, model.layout().read(table.table())).orElse(List.of()).stream()
              .map(ColumnInfo::name)
              .toList();
      if (!stored.containsAll(table.shape().columnNames())) {
        standIns.put(table.table(), new StandIn(table.shape(), stored));
      }
    }
    for (TableShape table : model.tables().values()) {
      if (!recorded.tables().containsKey(table.name())) {
        standIns.put(table.name(), new StandIn(table, List.of()));
      }
    }
    return standIns;
  }
}
