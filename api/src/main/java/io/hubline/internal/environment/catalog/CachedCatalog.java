package io.hubline.internal.environment.catalog;

import io.hubline.EngineException;
import io.hubline.internal.model.TableNaming;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.sql.run.Services;
import io.hubline.spi.Catalog;
import io.hubline.spi.ColumnInfo;
import io.hubline.spi.Ddl;
import io.hubline.spi.Engine;
import io.hubline.spi.Locks;
import io.hubline.spi.Rows;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Session;
import io.hubline.spi.Sharing;
import io.hubline.spi.Syntax;
import io.hubline.spi.TableName;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jooq.Select;

/**
 * The engine and its catalog, for one operation on one thread. Each schema and table is looked up
 * once, so use {@link #afresh} after creating or dropping something.
 */
public final class CachedCatalog {
  private final Services services;
  private final Map<SchemaName, SchemaName> resolved = new HashMap<>();
  private final Map<List<String>, Boolean> existing = new HashMap<>();
  private final Map<List<String>, Map<String, TableOrView>> listed = new HashMap<>();
  private final Map<List<String>, List<ColumnInfo>> described = new HashMap<>();

  /** A table or view that exists, by the name to use in SQL. */
  public record TableOrView(TableName name, Catalog.Kind kind) {}

  public CachedCatalog(Services services) {
    this.services = services;
  }

  /** Returns what a name is compared by. Every engine matches unquoted names in any case. */
  public static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public static List<String> key(SchemaName schema) {
    return schema.parts().stream().map(CachedCatalog::key).toList();
  }

  public static List<String> key(TableName table) {
    return table.parts().stream().map(CachedCatalog::key).toList();
  }

  public static List<String> names(List<ColumnInfo> columns) {
    return columns.stream().map(ColumnInfo::name).toList();
  }

  public static Optional<ColumnInfo> column(List<ColumnInfo> columns, String name) {
    return columns.stream()
        .filter(column -> column.name().equals(name))
        .findFirst()
        .or(
            () ->
                columns.stream()
                    .filter(column -> column.name().equalsIgnoreCase(name))
                    .findFirst());
  }

  public CachedCatalog afresh() {
    return new CachedCatalog(services);
  }

  public Services services() {
    return services;
  }

  public Sql sql() {
    return services.sql();
  }

  public Syntax syntax() {
    return sql().dialect().syntax();
  }

  public Ddl ddl() {
    return sql().dialect().ddl();
  }

  public Engine engine() {
    return services.engine();
  }

  public Sharing sharing() {
    return engine().sharing();
  }

  public Instant now() {
    return services.clock().instant().truncatedTo(ChronoUnit.MICROS);
  }

  public Locks.Lease lock(SchemaName schema, String name) {
    return services.lock(schema, name);
  }

  public SchemaName resolve(SchemaName schema) {
    return resolved.computeIfAbsent(schema, engine().catalog()::resolve);
  }

  public TableName resolve(TableName table) {
    return resolve(table.schema()).table(table.name());
  }

  public boolean exists(SchemaName schema) {
    SchemaName name = resolve(schema);
    return existing.computeIfAbsent(
        name.parts(), unused -> call(session -> engine().catalog().exists(session, name)));
  }

  public Collection<TableOrView> list(SchemaName schema) {
    return listing(schema).values();
  }

  /** Returns the names of a schema's tables and views, without broken views and Hubline's own. */
  public List<String> readable(SchemaName schema) {
    List<TableOrView> all =
        list(schema).stream()
            .filter(found -> !key(found.name().name()).startsWith(TableNaming.RESERVED))
            .toList();
    prefetch(all.stream().map(found -> schema.table(found.name().name())).toList());
    return all.stream()
        .filter(found -> !columns(found).isEmpty())
        .map(found -> found.name().name())
        .toList();
  }

  public Optional<TableOrView> find(TableName table) {
    Map<String, TableOrView> tables = listing(table.schema());
    return Optional.ofNullable(tables.get(table.name()))
        .or(
            () ->
                tables.values().stream()
                    .filter(found -> found.name().name().equalsIgnoreCase(table.name()))
                    .findFirst());
  }

  public List<ColumnInfo> columns(TableOrView table) {
    return described.computeIfAbsent(
        table.name().parts(), unused -> call(session -> describe(session, table)));
  }

  /** Asks for the columns of many tables with as few round trips as the engine allows. */
  public void prefetch(List<TableName> tables) {
    List<TableOrView> wanted =
        tables.stream().flatMap(table -> find(table).stream()).distinct().toList();
    for (SchemaName schema :
        undescribed(wanted).stream().map(found -> found.name().schema()).distinct().toList()) {
      call(session -> sharing().allColumns(session, schema))
          .ifPresent(
              all ->
                  all.forEach(
                      (table, columns) -> described.put(schema.table(table).parts(), columns)));
    }
    sideBySide(
            undescribed(wanted),
            (session, table) -> Map.entry(table.name().parts(), describe(session, table)))
        .forEach(entry -> described.put(entry.getKey(), entry.getValue()));
  }

  /** Returns why a snapshot of a table no longer gives its rows, or empty if it does. */
  public Optional<String> lostSnapshot(TableName table, String point) {
    if (find(table).isEmpty()) {
      return Optional.of("its source " + table + " was dropped or renamed");
    }
    return call(session -> sharing().verify(session, table, point))
        .map(reason -> "the frozen rows of " + table + " are lost: " + reason);
  }

  /** Returns the statement that drops a table or view. */
  public String drop(TableOrView found) {
    return found.kind() == Catalog.Kind.VIEW
        ? ddl().dropView(found.name())
        : ddl().dropTable(found.name());
  }

  /** Drops the views, and then the tables. */
  public void dropAll(Collection<TableOrView> all) {
    for (Catalog.Kind kind : List.of(Catalog.Kind.VIEW, Catalog.Kind.TABLE)) {
      define(
          all.stream()
              .filter(found -> found.kind() == kind)
              .map(found -> List.of(drop(found)))
              .toList());
    }
  }

  /** Runs groups of DDL statements that do not depend on each other. */
  public void define(List<List<String>> groups) {
    if (groups.isEmpty()) {
      return;
    }
    if (sharing().transactionalDdl()) {
      for (int first = 0; first < groups.size(); first += Sharing.TABLES_PER_TRANSACTION) {
        List<List<String>> some =
            groups.subList(first, Math.min(groups.size(), first + Sharing.TABLES_PER_TRANSACTION));
        run(
            session ->
                session.inTransaction(
                    () -> some.forEach(group -> group.forEach(session::execute))));
      }
    } else {
      sideBySide(
          groups,
          (session, group) -> {
            group.forEach(session::execute);
            return group;
          });
    }
  }

  public void execute(List<String> statements) {
    if (!statements.isEmpty()) {
      run(session -> statements.forEach(session::execute));
    }
  }

  public Rows query(Select<?> select) {
    return call(session -> session.query(sql().render(select)));
  }

  public void run(Consumer<Session> work) {
    call(
        session -> {
          work.accept(session);
          return true;
        });
  }

  public <T> T call(Function<Session, T> work) {
    return services.runner().call("environment", work);
  }

  /**
   * Returns the results in order. The work gets a session of its own, and may not use the caches.
   */
  public <T, R> List<R> sideBySide(List<T> items, BiFunction<Session, T, R> work) {
    return services.runner().map("environment", items, work);
  }

  private List<TableOrView> undescribed(List<TableOrView> tables) {
    return tables.stream().filter(found -> !described.containsKey(found.name().parts())).toList();
  }

  private List<ColumnInfo> describe(Session session, TableOrView table) {
    return engine()
        .catalog()
        .columns(session, table.name())
        .orElseThrow(
            () -> new EngineException(table.name() + " was dropped while it was being read"));
  }

  private Map<String, TableOrView> listing(SchemaName schema) {
    SchemaName name = resolve(schema);
    return listed.computeIfAbsent(
        name.parts(),
        unused -> {
          Map<String, TableOrView> tables = new TreeMap<>();
          call(session -> engine().catalog().list(session, name))
              .forEach(
                  (table, kind) -> tables.put(table, new TableOrView(name.table(table), kind)));
          return tables;
        });
  }
}
