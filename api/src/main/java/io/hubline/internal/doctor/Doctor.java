package io.hubline.internal.doctor;

import io.hubline.CheckStatus;
import io.hubline.ChecksFailedException;
import io.hubline.ColumnType;
import io.hubline.Diagnosis;
import io.hubline.EngineException;
import io.hubline.HashAlgorithm;
import io.hubline.Hasher;
import io.hubline.Hubline;
import io.hubline.Input;
import io.hubline.LoadReport;
import io.hubline.Model;
import io.hubline.RefusedException;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.sql.Sql;
import io.hubline.spi.Backend;
import io.hubline.spi.Catalog;
import io.hubline.spi.Ddl;
import io.hubline.spi.Engine;
import io.hubline.spi.Locks;
import io.hubline.spi.Probe;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Session;
import io.hubline.spi.StatementException;
import io.hubline.spi.TableName;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * Tries all that Hubline needs of an engine, with the real loaders and checks, in a scratch schema
 * that it removes.
 */
public final class Doctor {
  private static final String MODEL =
      """
      vault: %1$s
      keep_batches: 0d
      hubs:
        item: {key: [id]}
      sources:
        sent:
          columns: {id: text, label: text, amount: "decimal(12,2)", ratio: double, due: date, seen: timestamp, flag: boolean, raw: binary}
          keys: {item: [id]}
          satellites:
            sent: {parent: item, payload: [label, amount, ratio, due, seen, flag, raw]}
        landed: {table: %1$s.landing, columns: {id: text}, keys: {item: [id]}}
      """;

  private static final List<String> COLUMNS =
      List.of("id", "label", "amount", "ratio", "due", "seen", "flag", "raw");
  private static final String AWKWARD = "it's \\n \"${x}\" | ß😀";

  /** This time does not exist in New York, where the clocks went forward. */
  private static final LocalDateTime SKIPPED_HOUR =
      LocalDateTime.parse("2024-03-10T02:30:00.000001");

  /** Values whose text or case differs between engines and their settings. */
  private static final List<List<Object>> ROWS =
      List.of(
          List.of(
              " straße|é\t",
              AWKWARD,
              new BigDecimal("0.50"),
              1e7,
              LocalDate.of(1582, 10, 10),
              SKIPPED_HOUR,
              true,
              new byte[] {0, -1}),
          List.of(
              "\u00a0ÿж\\",
              "",
              new BigDecimal("-1000.00"),
              0.0,
              LocalDate.of(1, 1, 1),
              LocalDateTime.of(9999, 1, 1, 0, 0),
              false,
              new byte[0]));

  private record Finding(String name, String purpose, CheckStatus status, List<String> advice)
      implements Diagnosis {}

  private final Backend backend;
  private final Sql sql;
  private final String scratch = "hubline_doctor_" + UUID.randomUUID().toString().substring(0, 8);
  private final Model model = Model.parse(MODEL.formatted(scratch));
  private final Map<Probe, Diagnosis> found = new EnumMap<>(Probe.class);

  private Doctor(Backend backend) {
    this.backend = backend;
    this.sql = new Sql(backend.dialect());
  }

  /**
   * Returns a diagnosis for each thing tried. A failure of the engine is one of them, and is not
   * thrown.
   */
  public static List<Diagnosis> examine(Backend backend) {
    Doctor doctor = new Doctor(backend);
    doctor.attempt(Probe.LOGIN, Probe.LOGIN, doctor::connect);
    return Stream.of(Probe.values())
        .map(
            probe ->
                doctor.found.getOrDefault(probe, finding(probe, CheckStatus.SKIPPED, List.of())))
        .toList();
  }

  private static Diagnosis finding(Probe probe, CheckStatus status, List<String> advice) {
    return new Finding(probe.name().toLowerCase(Locale.ROOT), probe.purpose(), status, advice);
  }

  private void attempt(Probe probe, Probe needs, Runnable work) {
    Diagnosis needed = found.get(needs);
    if (probe != needs && (needed == null || needed.status() != CheckStatus.PASSED)) {
      return;
    }
    found.put(probe, finding(probe, CheckStatus.PASSED, List.of()));
    try {
      work.run();
    } catch (EngineException | RefusedException | ChecksFailedException e) {
      // A backend that refuses a server says what to do, and no grant would help.
      boolean refusedServer = probe == Probe.LOGIN && e instanceof RefusedException;
      List<String> remedy = refusedServer ? List.of() : backend.dialect().remedy(probe);
      found.put(
          probe,
          finding(
              probe, CheckStatus.FAILED, Sql.all(List.of(String.valueOf(e.getMessage())), remedy)));
    }
  }

  private void connect() {
    try (Engine engine = backend.open();
        Hubline hubline =
            Hubline.builder(model, backend).lockTimeout(Duration.ofSeconds(30)).open()) {
      query(engine, "select 1");
      SchemaName schema = engine.catalog().resolve(SchemaName.of(scratch));
      attempt(
          Probe.SCHEMA,
          Probe.LOGIN,
          () -> execute(engine, sql.dialect().ddl().createSchema(schema)));
      try {
        attempt(Probe.TABLES, Probe.SCHEMA, hubline::deploy);
        attempt(Probe.SETTINGS, Probe.LOGIN, () -> settings(engine));
        attempt(Probe.LOCK, Probe.TABLES, () -> lock(engine, schema));
        attempt(Probe.LOAD, Probe.LOCK, () -> hubline.load("sent", rows()).requirePassed());
        attempt(Probe.HASHES, Probe.LOAD, () -> hashes(engine, schema));
        attempt(Probe.STREAM, Probe.LOCK, () -> stream(engine, hubline, schema.table("landing")));
        attempt(Probe.CLONE, Probe.LOAD, () -> share(engine, schema));
      } finally {
        attempt(Probe.CLEAN_UP, Probe.SCHEMA, () -> cleanUp(engine, schema));
      }
    }
  }

  private static void execute(Engine engine, String... statements) {
    try (Session session = engine.session()) {
      Stream.of(statements).forEach(session::execute);
    }
  }

  private static List<List<@Nullable Object>> query(Engine engine, String select) {
    try (Session session = engine.session()) {
      return session.query(select).values();
    }
  }

  private static void require(String what, Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new EngineException(what + " should be " + expected + ", but is " + actual);
    }
  }

  private void settings(Engine engine) {
    List<Object> given = List.of(AWKWARD, SKIPPED_HOUR);
    require(
        "A text and a time",
        List.of(given),
        query(
            engine,
            sql.render(DSL.select(Sql.numbered(given.stream().map(sql::literal).toList())))));
    List<List<@Nullable Object>> cast;
    try {
      cast =
          query(engine, sql.render(DSL.select(sql.cast(sql.literal("many"), ColumnType.INTEGER))));
    } catch (StatementException expected) {
      return;
    }
    throw new EngineException("Casting 'many' to an integer should fail, but gives " + cast);
  }

  private static void lock(Engine engine, SchemaName schema) {
    try (Locks.Lease lease = engine.locks().acquire(schema, "doctor", Duration.ofSeconds(30))) {
      lease.verify();
      require("Whether a taken lock is held", true, engine.locks().isHeld(schema, "doctor"));
    }
    require("Whether a freed lock is held", false, engine.locks().isHeld(schema, "doctor"));
  }

  private static Input rows() {
    return Input.rows(
        ROWS.stream()
            .map(
                row ->
                    COLUMNS.stream()
                        .collect(
                            Collectors.toMap(name -> name, name -> row.get(COLUMNS.indexOf(name)))))
            .toList());
  }

  private void hashes(Engine engine, SchemaName schema) {
    Hasher hasher = model.hasher();
    Set<List<String>> expected = new HashSet<>();
    for (List<Object> row : ROWS) {
      expected.add(
          Stream.of(hasher.key(row.get(0)), hasher.hashdiff(row.subList(1, row.size()).toArray()))
              .map(HexFormat.of()::formatHex)
              .toList());
    }
    List<Field<?>> stored =
        Stream.of("item_hk", "hashdiff")
            .<Field<?>>map(name -> sql.functions().hex(HashAlgorithm.MD5, Sql.column(name)))
            .toList();
    Select<?> select =
        DSL.select(Sql.numbered(stored))
            .from(Sql.table(schema.table("sat_sent")))
            .where(Sql.column(Metadata.RECORD_SOURCE).ne(sql.literal(Metadata.GHOST)));
    require(
        "The hash keys and hashdiffs", expected, new HashSet<>(query(engine, sql.render(select))));
  }

  private void stream(Engine engine, Hubline hubline, TableName landing) {
    Select<?> first = DSL.select(sql.cast(sql.literal("first"), ColumnType.TEXT).as("id"));
    execute(engine, sql.dialect().ddl().createTableAs(landing, sql.render(first)));
    List<LoadReport> reports = new ArrayList<>(hubline.drain("landed"));
    execute(
        engine, sql.insertValues(landing, List.of("id"), List.of(List.of(sql.literal("second")))));
    reports.addAll(hubline.drain("landed"));
    reports.forEach(LoadReport::requirePassed);
    require(
        "The rows of two drains", List.of(1L, 1L), reports.stream().map(LoadReport::rows).toList());
  }

  private void share(Engine engine, SchemaName schema) {
    TableName hub = schema.table("hub_item");
    TableName shared = schema.table("shared");
    try (Session session = engine.session()) {
      List<String> clone = engine.sharing().cloneTable(session, hub, shared);
      if (clone.isEmpty()) {
        session.execute(
            sql.dialect()
                .ddl()
                .createView(shared, engine.sharing().freeze(session, hub, List.of("id")).select()));
      }
      clone.forEach(session::execute);
    }
    require(
        "The shared table's rows",
        query(engine, sql.render(Sql.count(Sql.table(hub)))),
        query(engine, sql.render(Sql.count(Sql.table(shared)))));
  }

  private void cleanUp(Engine engine, SchemaName schema) {
    Ddl ddl = sql.dialect().ddl();
    try (Session session = engine.session()) {
      engine.sharing().releaseVault(session, schema);
      // Views go first, and a current view before the history view that it may read.
      engine.catalog().list(session, schema).entrySet().stream()
          .sorted(
              Map.Entry.<String, Catalog.Kind>comparingByValue()
                  .reversed()
                  .thenComparing(Map.Entry.comparingByKey()))
          .forEach(
              entry -> {
                TableName name = schema.table(entry.getKey());
                session.execute(
                    entry.getValue() == Catalog.Kind.VIEW
                        ? ddl.dropView(name)
                        : ddl.dropTable(name));
              });
      require(
          "Whether " + schema + " is gone",
          true,
          engine.sharing().dropSchemaIfEmpty(session, schema));
    }
  }
}
