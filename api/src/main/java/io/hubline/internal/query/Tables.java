package io.hubline.internal.query;

import io.hubline.ColumnType;
import io.hubline.Hasher;
import io.hubline.HistoryTable;
import io.hubline.KeyTable;
import io.hubline.RefusedException;
import io.hubline.TypedField;
import io.hubline.internal.model.Hub;
import io.hubline.internal.model.Link;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.model.Parent;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.model.draft.Spelling;
import io.hubline.internal.sql.run.Services;
import io.hubline.internal.vault.GeneratedSchema;
import io.hubline.internal.vault.StoredColumn;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.deploy.UnstoredViews;
import io.hubline.spi.ColumnInfo;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jooq.DSLContext;
import org.jooq.ExecuteListener;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Table;
import org.jspecify.annotations.Nullable;

/** The vault's tables and views, typed for jOOQ. Thread-safe. */
public final class Tables {
  private final Services services;
  private final Vault vault;
  private final Hasher hasher;
  private final Runnable admission;
  private volatile @Nullable Map<String, Table<Record>> ofModel;

  private record TypedKeys(
      Table<Record> table,
      Field<byte[]> hashKey,
      List<Field<String>> key,
      Map<String, KeyTable> roles)
      implements KeyTable {}

  /** Takes an {@code admission} that runs before each query, and throws to refuse it. */
  public Tables(Services services, Vault vault, Hasher hasher, Runnable admission) {
    this.services = services;
    this.vault = vault;
    this.hasher = hasher;
    this.admission = admission;
  }

  /** Returns a context in which generated classes name this vault's tables. */
  public DSLContext dsl() {
    return new Queries(services)
        .context(
            GeneratedSchema.mapped(vault)
                .deriveAppending(ExecuteListener.onExecuteStart(query -> admission.run())));
  }

  Hasher hasher() {
    return hasher;
  }

  public KeyTable keys(Parent parent) {
    Table<Record> table = table(parent.table());
    Map<String, KeyTable> roles = new LinkedHashMap<>();
    if (parent instanceof Link link) {
      link.roles().forEach(role -> roles.put(role.name(), keys(role.hub())));
    }
    List<String> key = parent instanceof Hub hub ? hub.key() : ((Link) parent).dependentKey();
    return new TypedKeys(
        table,
        TypedField.of(table, parent.hashKey(), byte[].class),
        key.stream().map(part -> TypedField.of(table, part, String.class)).toList(),
        Collections.unmodifiableMap(roles));
  }

  public HistoryTable history(Satellite satellite) {
    return new TypedHistory(this, vault, satellite);
  }

  /** Built on first use, as most programs only load. */
  private Map<String, Table<Record>> ofModel() {
    Map<String, Table<Record>> tables = ofModel;
    if (tables == null) {
      tables = new LinkedHashMap<>(ModelTables.of(vault.model(), vault.schema()));
      if (!services.engine().catalog().storesViews(vault.schema())) {
        inlineViews(tables);
      }
      ofModel = tables;
    }
    return tables;
  }

  private void inlineViews(Map<String, Table<Record>> tables) {
    UnstoredViews.queries(vault)
        .forEach(
            (name, query) -> {
              Table<Record> view =
                  tables.containsKey(name)
                      ? tables.get(name)
                      : described(
                          name,
                          services
                              .runner()
                              .withSession(session -> session.describe(vault.sql().render(query))));
              tables.put(name, new TypedTable(view, query));
            });
  }

  /**
   * Returns any table or view. The engine is asked only about those that the model does not
   * describe.
   */
  public Table<Record> table(String name) {
    Table<Record> known = ofModel().get(name);
    TableShape shape = vault.tables().get(name);
    if (known != null) {
      return known;
    } else if (shape != null) {
      return new TypedTable(vault.layout().read(name), shape.columns());
    }
    List<ColumnInfo> columns =
        services
            .runner()
            .withSession(
                session -> services.engine().catalog().columns(session, vault.layout().read(name)))
            .orElseThrow(
                () ->
                    new RefusedException(
                        "Cannot find "
                            + name
                            + ": vault "
                            + vault.schema()
                            + " has no such table or view"
                            + Spelling.hint(name, ofModel().keySet())));
    return described(name, columns);
  }

  private TypedTable described(String name, List<ColumnInfo> columns) {
    return new TypedTable(
        vault.layout().read(name), columns.stream().map(this::described).toList());
  }

  private StoredColumn described(ColumnInfo column) {
    boolean hash =
        (column.name().endsWith("_hk") || column.name().equals(Metadata.HASHDIFF))
            && column
                .sqlType()
                .equalsIgnoreCase(vault.sql().dialect().syntax().hashType(vault.algorithm()));
    return StoredColumn.metadata(
        column.name(), hash ? null : Objects.requireNonNullElse(column.type(), ColumnType.TEXT));
  }
}
