package io.hubline.internal.environment.registry;

import io.hubline.ColumnType;
import io.hubline.Environment;
import io.hubline.RefusedException;
import io.hubline.internal.environment.catalog.CachedCatalog;
import io.hubline.internal.sql.Sql;
import io.hubline.spi.JavaValues;
import io.hubline.spi.Locks;
import io.hubline.spi.Rows;
import io.hubline.spi.SchemaName;
import io.hubline.spi.TableName;
import io.hubline.spi.TableSpec;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * The environments that Hubline created, in {@code hubline_meta.environments}. Each change is one
 * new row, so it is atomic on engines that have no transactions.
 */
public final class Registry {
  public static final SchemaName SCHEMA = SchemaName.of("hubline_meta");
  public static final TableName TABLE = SCHEMA.table("environments");

  private static final long FORMAT = 1;

  /** Environments share this many locks, as some engines keep an object for each lock for good. */
  private static final int LOCKS = 64;

  private static final Map<String, ColumnType> COLUMNS = columns();

  private final CachedCatalog catalog;
  private final Sql sql;
  private final TableName table;
  private boolean present;
  private Locks.@Nullable Lease held;

  public Registry(CachedCatalog catalog) {
    this.catalog = catalog;
    this.sql = catalog.sql();
    this.table = catalog.resolve(TABLE);
  }

  private static Map<String, ColumnType> columns() {
    Map<String, ColumnType> columns = new LinkedHashMap<>();
    columns.put("name", ColumnType.TEXT);
    columns.put("base", ColumnType.TEXT);
    columns.put("revision", ColumnType.BIGINT);
    columns.put("state", ColumnType.TEXT);
    columns.put("schemas", ColumnType.TEXT);
    columns.put("created_at", ColumnType.TIMESTAMP);
    columns.put("expires_at", ColumnType.TIMESTAMP);
    columns.put("format_version", ColumnType.BIGINT);
    columns.put("inventory", ColumnType.TEXT);
    return columns;
  }

  /** Creates the registry if this is the first environment. */
  public void prepare() {
    if (present()) {
      return;
    }
    catalog.execute(catalog.ddl().prepareVault(table.schema()));
    List<TableSpec.ColumnSpec> columns =
        COLUMNS.entrySet().stream()
            .map(
                column ->
                    new TableSpec.ColumnSpec(
                        column.getKey(), catalog.syntax().type(column.getValue())))
            .toList();
    exclusively(
        () ->
            catalog.execute(
                catalog
                    .ddl()
                    .createTable(
                        new TableSpec(table, TableSpec.Purpose.JOURNAL, columns, List.of()))));
    present = true;
  }

  /** Does work once nobody else is changing an environment. */
  public <T> T locked(String environment, Supplier<T> work) {
    try (Locks.Lease lease =
        catalog.lock(
            table.schema(), "environment_" + Math.floorMod(environment.hashCode(), LOCKS))) {
      held = lease;
      return work.get();
    } finally {
      held = null;
    }
  }

  /** Returns the newest revision of every environment, by name. */
  public Map<String, Registration> all() {
    Map<String, Registration> all = new TreeMap<>();
    if (present()) {
      List<String> header =
          COLUMNS.keySet().stream().filter(column -> !column.equals("inventory")).toList();
      Rows rows = catalog.query(DSL.select(Sql.columns(header)).from(Sql.table(table)));
      for (int row = 0; row < rows.size(); row++) {
        Registration entry = read(rows, row);
        all.merge(
            entry.name(),
            entry,
            BinaryOperator.maxBy(Comparator.comparingLong(Registration::revision)));
      }
    }
    return all;
  }

  /**
   * Returns an environment's newest revision.
   *
   * @param action the start of a refusal, such as "Cannot drop environment x"
   */
  public Registration require(String name, String action) {
    Map<String, Registration> all = all();
    Registration entry = all.get(name);
    if (entry == null) {
      throw new RefusedException(
          action
              + ": Hubline has created no environment of that name"
              + (all.isEmpty() ? "" : ". There are: " + Obstacles.some(all.keySet())));
    }
    return entry;
  }

  public Inventory inventory(Registration entry) {
    return InventoryJson.parse(Inventory.class, inventoryJson(entry));
  }

  /** Returns an inventory as it is stored. */
  public String inventoryJson(Registration entry) {
    Rows rows =
        catalog.query(
            DSL.select(Sql.column("inventory"))
                .from(Sql.table(table))
                .where(named(entry.name()))
                .and(Sql.column("revision").eq(sql.literal(entry.revision()))));
    if (rows.size() == 0) {
      throw new RefusedException(
          "Cannot read environment " + entry.name() + ": it has just been dropped");
    }
    return String.valueOf(rows.text(0, 0));
  }

  /** Returns every environment with its inventory, as of one moment. */
  public Map<Registration, Inventory> inventories() {
    Map<Registration, Inventory> all = new LinkedHashMap<>();
    if (present()) {
      exclusively(() -> all().values().forEach(entry -> all.put(entry, inventory(entry))));
    }
    return all;
  }

  public void write(Registration entry, Inventory inventory) {
    exclusively(() -> append(entry, inventory));
  }

  /** Writes a revision if a test of all environments, which none can change meanwhile, passes. */
  public void write(
      Registration entry, Inventory inventory, Consumer<Map<String, Registration>> test) {
    exclusively(
        () -> {
          test.accept(all());
          append(entry, inventory);
        });
  }

  public void remove(String name) {
    exclusively(
        () ->
            catalog.execute(
                List.of(
                    "delete from "
                        + catalog.syntax().name(table)
                        + " where "
                        + sql.render(named(name)))));
  }

  private void append(Registration entry, Inventory inventory) {
    Instant expiry = entry.expiry();
    List<Field<?>> row =
        List.of(
            sql.literal(entry.name()),
            sql.literal(entry.baseName(), ColumnType.TEXT),
            sql.literal(entry.revision()),
            sql.literal(entry.state().name().toLowerCase(Locale.ROOT)),
            sql.literal(InventoryJson.print(entry.owned())),
            sql.literal(JavaValues.utc(entry.createdAt())),
            sql.literal(expiry == null ? null : JavaValues.utc(expiry), ColumnType.TIMESTAMP),
            sql.literal(FORMAT),
            sql.literal(InventoryJson.print(inventory)));
    catalog.execute(List.of(sql.insertValues(table, List.copyOf(COLUMNS.keySet()), List.of(row))));
  }

  private static Registration read(Rows rows, int row) {
    String name = String.valueOf(rows.text(row, 0));
    if (rows.number(row, 7) > FORMAT) {
      throw new RefusedException(
          "Cannot read environment " + name + ": a newer release of Hubline wrote it");
    }
    List<@Nullable Object> cells = rows.values().get(row);
    return new Registration(
        name,
        rows.text(row, 1),
        rows.number(row, 2),
        Environment.State.valueOf(String.valueOf(rows.text(row, 3)).toUpperCase(Locale.ROOT)),
        List.of(InventoryJson.parse(SchemaName[].class, String.valueOf(rows.text(row, 4)))),
        Objects.requireNonNull(instant(cells.get(5))),
        instant(cells.get(6)));
  }

  private static @Nullable Instant instant(@Nullable Object cell) {
    return cell instanceof LocalDateTime time ? time.toInstant(ZoneOffset.UTC) : null;
  }

  private Condition named(String name) {
    return Sql.column("name").eq(sql.literal(name));
  }

  public boolean present() {
    present =
        present
            || catalog.call(
                session -> catalog.engine().catalog().columns(session, table).isPresent());
    return present;
  }

  private void exclusively(Runnable work) {
    try (Locks.Lease lease = catalog.lock(table.schema(), "registry")) {
      lease.verify();
      if (held != null) {
        held.verify();
      }
      work.run();
    }
  }
}
