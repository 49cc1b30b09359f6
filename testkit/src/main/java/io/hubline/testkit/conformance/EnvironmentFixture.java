package io.hubline.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.EngineException;
import io.hubline.Environment;
import io.hubline.EnvironmentDiff;
import io.hubline.EnvironmentRequest;
import io.hubline.Environments;
import io.hubline.Hubline;
import io.hubline.Model;
import io.hubline.RefusedException;
import io.hubline.StepListener;
import io.hubline.internal.environment.vault.DependentVaults;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.sql.run.Runner;
import io.hubline.internal.sql.run.Services;
import io.hubline.spi.Catalog;
import io.hubline.spi.Engine;
import io.hubline.spi.Session;
import io.hubline.spi.TableName;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;

/** The models and base tables that the contracts for environments share. */
abstract class EnvironmentFixture extends Contract {
  static final String MARKETING =
      """
      tasks:
        attribution:
          inputs: [$m.events]
          outputs:
            $m.scores: {seed: {column: day_of, from: 2024-01-02, to: 2024-01-03}}
            $m.totals: {}
      """;

  static final String SHOP =
      """
      vault: $shop
      hubs:
        customer: {key: [id]}
      sources:
        crm:
          columns: {id: text, tier: text, changed_at: timestamp}
          applied_at: changed_at
          keys: {customer: [id]}
          satellites:
            crm: {parent: customer, payload: [tier]}
      """;

  static final String SHOP_WITH_CITY =
      SHOP.replace("tier: text,", "tier: text, city: text,").replace("[tier]", "[tier, city]");

  static final EnvironmentRequest FIRST = EnvironmentRequest.named("hl1");
  static final EnvironmentRequest FROM_TEST = FIRST.from("hltest");

  private final Subject subject;
  private final List<Engine> engines = new ArrayList<>();

  EnvironmentFixture(Subject subject) {
    super(subject);
    this.subject = subject;
  }

  /** The registry outlives a test's schemas, so a test takes its entries out again. */
  @AfterEach
  final void dropEnvironments() {
    backend().heal();
    engines.forEach(Engine::close);
    try (Hubline hubline = Hubline.open(Model.empty(), backend())) {
      List<Environment> own = new ArrayList<>(listed(hubline.environments()));
      own.sort(
          Comparator.comparing(Environment::createdAt).thenComparing(Environment::name).reversed());
      own.forEach(environment -> hubline.environments().drop(environment.name()));
    }
  }

  /** Returns this test's environments. */
  final List<Environment> listed(Environments environments) {
    String prefix = expand("$m").substring(0, expand("$m").length() - 1);
    return environments.list().stream()
        .filter(
            environment ->
                environment.schemas().stream().anyMatch(schema -> schema.startsWith(prefix))
                    || (environment.schemas().isEmpty() && environment.name().equals(FIRST.name())))
        .toList();
  }

  /** Creates the tables of {@link #MARKETING} in the base hltest, and returns its environments. */
  final Environments marketing() {
    createTable("m_hltest", "events", "id integer", "channel text");
    createTable("m_hltest", "scores", "day_of date", "score integer");
    createTable("m_hltest", "totals", "total decimal(9,2)");
    execute(
        "insert into $m_hltest.events values (1, 'mail')",
        "insert into $m_hltest.scores values (date '2024-01-01', 1), (date '2024-01-02', 2), (date '2024-01-03', 3), (date '2024-01-04', 4)",
        "insert into $m_hltest.totals values (10)");
    return open(MARKETING).environments();
  }

  final Hubline openIn(String environment, String yaml) {
    return open(yaml, settings -> settings.environment(environment));
  }

  static UnaryOperator<Hubline.Builder> at(String time) {
    return settings -> settings.clock(Clock.fixed(Instant.parse(time), ZoneOffset.UTC));
  }

  /** Returns the means by which retract and erase reach the environments on a vault. */
  final DependentVaults dependentsOf(String vault) {
    Engine watched = backend().open();
    engines.add(watched);
    Services services =
        new Services(
            watched,
            new Sql(backend().dialect()),
            new Runner(watched, new StepListener() {}, 1),
            Clock.systemUTC(),
            Duration.ofMinutes(1));
    return new DependentVaults(services, schema(vault), null);
  }

  /** An empty schema does not count on an engine where Hubline drops none. */
  final boolean exists(String name) {
    try (Session session = engine().session()) {
      return engine().sharing().dropsHiddenObjects()
          ? !engine().catalog().list(session, schema(name)).isEmpty()
          : engine().catalog().exists(session, schema(name));
    }
  }

  /** Makes the nth write from now fail, and every later one, as if the process had died. */
  final AtomicInteger dieAtWrite(int nth) {
    AtomicInteger writes = new AtomicInteger();
    backend()
        .intercept(
            call -> {
              if (call.is("execute") && writes.incrementAndGet() >= nth) {
                throw new EngineException("the connection was lost");
              }
              return call.proceed();
            });
    return writes;
  }

  /** Returns whether work ended in a failure of the engine, which is well again afterwards. */
  final boolean fails(Runnable work) {
    try {
      work.run();
      return false;
    } catch (EngineException e) {
      return true;
    } finally {
      backend().heal();
    }
  }

  static String drifts(Environments environments, String name) {
    return environments.check(name).stream()
        .map(drift -> drift.table() + ": " + drift.description())
        .collect(Collectors.joining("\n"));
  }

  static EnvironmentDiff.TableDiff table(EnvironmentDiff diff, String name) {
    return diff.tables().stream()
        .filter(table -> table.table().endsWith("." + name))
        .findFirst()
        .orElseThrow();
  }

  /** Returns the numbers of added, removed and changed rows. */
  static List<Long> counts(EnvironmentDiff.TableDiff table) {
    return List.of(table.added(), table.removed(), table.changedRows());
  }

  static void assertRefused(Runnable work, String... words) {
    assertThatThrownBy(work::run)
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll(words);
  }

  /** Returns each table's kind, columns, rows and settings. The journal's rows hold the offsets. */
  final Map<String, List<String>> everythingIn(String... schemas) {
    Map<String, List<String>> all = new TreeMap<>();
    for (String schema : schemas) {
      tablesOf(schema)
          .forEach(
              (name, kind) -> {
                TableName table = schema(schema).table(name);
                List<String> facts = new ArrayList<>(List.of(kind.name()));
                if (kind == Catalog.Kind.TABLE) {
                  try (Session session = engine().session()) {
                    facts.add(String.valueOf(engine().catalog().columns(session, table)));
                    facts.addAll(subject.metadata(session, table));
                  }
                  query("select * from $" + schema + "." + name).stream()
                      .sorted()
                      .forEach(facts::add);
                }
                all.put(table.toString(), facts);
              });
    }
    return all;
  }
}
