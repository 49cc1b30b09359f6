package io.hubline.internal.vault.journal;

import io.hubline.internal.vault.Layout;
import io.hubline.internal.vault.Manifest;
import io.hubline.internal.vault.StandIn;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import io.hubline.spi.Catalog;
import io.hubline.spi.ColumnInfo;
import io.hubline.spi.Ddl;
import io.hubline.spi.Session;
import io.hubline.spi.TableName;
import io.hubline.spi.TableSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lets a vault of an older stored format be read before it is migrated. */
public final class OlderFormat {
  private OlderFormat() {}

  /**
   * Gives a vault the journal's tables and columns that an erasure writes, ahead of its upgrade,
   * which needs that vault's own model. Returns the vault that reads them.
   */
  public static Vault prepareErasure(Session session, Vault vault) {
    Layout layout = vault.layout();
    Ddl ddl = vault.sql().dialect().ddl();
    Map<String, StandIn> standIns = new HashMap<>(layout.standIns());
    for (JournalTable table : List.of(JournalTable.ERASURES, JournalTable.REJECTS)) {
      StandIn partial = standIns.remove(table.table());
      if (partial != null) {
        TableName name = layout.write(table.table());
        List<TableSpec.ColumnSpec> missing =
            table.shape().columns().stream()
                .filter(column -> !partial.stored().contains(column.name()))
                .map(column -> new TableSpec.ColumnSpec(column.name(), vault.type(column)))
                .toList();
        (partial.stored().isEmpty()
                ? ddl.createTable(
                    new TableSpec(name, TableSpec.Purpose.JOURNAL, missing, List.of()))
                : missing.stream().map(column -> ddl.addColumn(name, column)).toList())
            .forEach(session::execute);
      }
    }
    Layout complete = new Layout(layout.schema(), layout.overlays(), standIns);
    return new Vault(
        vault.model(), vault.tables(), vault.sql(), vault.algorithm(), complete, vault.privacy());
  }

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
