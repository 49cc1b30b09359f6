package io.hubline.internal.environment.diff;

import io.hubline.internal.environment.catalog.CachedCatalog;
import io.hubline.internal.environment.registry.SharedVault;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Masking;
import io.hubline.internal.vault.StoredColumn;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.impl.DSL;

/** The rows that an environment has loaded into one vault table, with business keys for hashes. */
final class AddedVaultRows {
  private final Vault vault;
  private final Masking masking;
  private final Set<String> masked = new HashSet<>();
  private final Table<?> own;
  private final Condition isOwn;
  private final List<String> names = new ArrayList<>();
  private final List<Field<?>> values = new ArrayList<>();
  private Table<?> joined;
  private int joins;

  AddedVaultRows(Vault vault, SharedVault shared, TableShape table, Masking masking) {
    this.vault = vault;
    this.masking = masking;
    this.own = Sql.table(vault.layout().write(table.name())).as("o");
    this.isOwn =
        vault
            .isReal("o")
            .and(Sql.column("o", Metadata.LOAD_TS).gt(vault.sql().literal(shared.floor())));
    this.joined = own;
    table.columns().forEach(column -> add(table, "o", "", column));
  }

  List<String> columns() {
    return List.copyOf(names);
  }

  boolean isMasked(String column) {
    return masked.contains(column);
  }

  RowSample sample(CachedCatalog catalog) {
    long count = catalog.query(DSL.selectCount().from(own).where(isOwn)).number(0, 0);
    return RowSample.of(catalog, count, values, joined, isOwn);
  }

  /**
   * Adds a column, or the business key of the parent that it points at. Other hashes say nothing.
   */
  private void add(TableShape table, String alias, String prefix, StoredColumn column) {
    String parentName = table.parents().get(column.name());
    if (parentName != null) {
      TableShape parent = vault.shape(parentName);
      String next = "p" + joins++;
      joined =
          joined
              .leftJoin(vault.read(parentName).as(next))
              .on(
                  Sql.column(next, parent.key().get(0).name())
                      .eq(Sql.column(alias, column.name())));
      // A link may have one hub in several roles, so its keys are named for the role.
      String role = table.isList() ? column.name().replaceFirst("hk$", "") : "";
      parent.columns(StoredColumn.Use.IDENTITY).forEach(part -> add(parent, next, role, part));
    } else if (column.type() != null) {
      names.add(prefix + column.name());
      if (masking.columns(table.name()).contains(column.name())) {
        masked.add(prefix + column.name());
      }
      values.add(Sql.column(alias, column.name()));
    }
  }
}
