package io.hubline.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.Batch;
import io.hubline.EngineException;
import io.hubline.Hubline;
import io.hubline.HublineException;
import io.hubline.LoadReport;
import io.hubline.TargetReport;
import io.hubline.VaultStatus;
import io.hubline.testkit.internal.Cells;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/**
 * A write fails, before or after it takes effect, and the call is repeated. The result is that of a
 * clean run, with no row left unchecked.
 */
public abstract class CrashContract extends ReferenceContract {
  protected CrashContract(Subject subject) {
    super(subject);
  }

  /** Fails each write in turn, or at the least effort only the one that is named. */
  private void atEveryWrite(int sample, List<Fault.Kind> kinds, Predicate<Fault> attempt) {
    for (Fault.Kind kind :
        effort().pick(kinds.subList(0, 1), kinds, List.of(Fault.Kind.values()))) {
      int first = effort().pick(sample, 1, 1);
      int last = effort().pick(sample, Integer.MAX_VALUE, Integer.MAX_VALUE);
      int ordinal = first;
      while (ordinal <= last && struck(new Fault(ordinal, kind), attempt)) {
        ordinal++;
      }
      assertThat(ordinal).as("the first write that did not fail").isGreaterThan(first);
    }
  }

  private void atEveryWrite(int sample, Predicate<Fault> attempt) {
    atEveryWrite(sample, List.of(Fault.Kind.AFTER, Fault.Kind.CRASH), attempt);
  }

  private static boolean struck(Fault fault, Predicate<Fault> attempt) {
    try {
      return attempt.test(fault);
    } catch (AssertionError | HublineException e) {
      throw new AssertionError(fault + ": " + e.getMessage(), e);
    }
  }

  /** One step at a time, so that a write's number is the same in every attempt. */
  private Hubline openInOrder(String yaml) {
    return open(yaml, settings -> settings.parallelism(1));
  }

  @Test
  void aLoadThatFailsAtAnyWriteIsFinishedByLoadingAgain() {
    List<String> all = ShopModel.SOURCES;
    Hubline hubline = openInOrder(ShopModel.yaml(false));
    ReferenceVault reference = new ReferenceVault();
    RandomBatches batches = new RandomBatches(new Random(1), false);
    AtomicInteger round = new AtomicInteger();
    for (String source : effort().pick(all.subList(0, 1), all.subList(2, 3), all)) {
      // Each batch has some of the last one's keys and positions, and some new keys.
      Supplier<Delivery> next =
          () ->
              batches.next(
                  source, new RandomBatches.Pool(2 * round.incrementAndGet(), 6, 0, 8), 30);
      Delivery first = next.get();
      reference.load(first, first.loadInto(hubline).loadTime());

      atEveryWrite(
          9,
          fault -> {
            Delivery delivery = next.get().withId(round.get() % 2 == 0 ? "b" + round : null);
            Map<String, Long> rows = hubline.status().rowCounts();
            Map<String, Long> checked = streamChecksByTable();

            boolean struck = fault.strikes(backend(), () -> delivery.loadInto(hubline));
            LoadReport report = delivery.loadInto(hubline);

            report.requirePassed();
            reference.load(delivery, report.loadTime());
            assertTables(reference, tablesOf(report));
            Map<String, Long> checkedNow = streamChecksByTable();
            for (TargetReport target : report.targets()) {
              if (target.total() > rows.getOrDefault(target.table(), 0L)) {
                assertThat(checkedNow.get(target.table()))
                    .as("stream checks of %s, which gained rows", target.table())
                    .isGreaterThan(checked.getOrDefault(target.table(), 0L));
              }
            }
            return struck;
          });
    }
    hubline.check().requirePassed();
  }

  private Map<String, Long> streamChecksByTable() {
    Map<String, Long> counts = new HashMap<>();
    values(
            """
            select table_name, count(*) as n from $vault.hubline_checks
            where check_name in ('duplicate_hash_key', 'duplicate_state') and status = 'passed'
            group by table_name
            """)
        .forEach(row -> counts.put(Cells.text(row.get(0)), Long.valueOf(Cells.text(row.get(1)))));
    return counts;
  }

  @Test
  void aDrainThatFailsAtAnyWriteIsResumedBeforeNewRowsAreRead() {
    createTable("landing", "customers", "id text", "tier text");
    Hubline hubline = openInOrder(Models.UNDATED + "    table: $landing.customers\n");
    hubline.deploy();
    Set<String> deployed = tablesOf("vault").keySet();
    List<String> history = new ArrayList<>();

    atEveryWrite(
        5,
        fault -> {
          String tier = "T" + history.size();
          history.add("K | " + tier);
          history.add(tier + " | new");
          execute("insert into $landing.customers values ('K', '" + tier + "')");

          boolean struck = fault.strikes(backend(), () -> hubline.drain("crm"));
          execute("insert into $landing.customers values ('" + tier + "', 'new')");
          hubline.drain("crm").forEach(LoadReport::requirePassed);

          assertLines("sat_crm", query(Models.history("id, tier")), history);
          assertRows(Models.history("tier") + " where id = 'K' and is_current", tier);
          assertRows(
              "select sum(row_count) as n from $vault.hubline_batches",
              String.valueOf(history.size()));
          assertThat(hubline.status().unfinishedBatches()).isEmpty();
          return struck;
        });

    assertThat(tablesOf("vault").keySet())
        .as("tables, with no stage left")
        .filteredOn(
            table -> !table.startsWith("hubline_kept_") && !table.equals("hubline_held_crm"))
        .containsExactlyInAnyOrderElementsOf(deployed);
  }

  @Test
  void aDeployThatFailsAtAnyWriteIsFinishedByTheNextLoad() {
    atEveryWrite(
        9,
        fault -> {
          useFreshSchemas();
          // Closed in each round, as a server has only so many connections.
          try (Hubline failing = openInOrder(Models.UNDATED);
              Hubline next = open(Models.UNDATED)) {
            boolean struck = fault.strikes(backend(), failing::deploy);

            load(next, "crm", "id | tier \n K1 | A");

            assertRows("select id from $vault.hub_customer", "NULL", "K1");
            assertRows("select tier from $vault.sat_crm", "NULL", "A");
            assertRows(Models.history("id, tier"), "K1 | A");
            return struck;
          }
        });
  }

  @Test
  void aRefreshThatFailsAtAnyWriteIsFinishedByTheNext() {
    Hubline hubline =
        openInOrder(
            Models.DATED
                + "pits: {daily: {parent: customer, satellites: [crm], every: day, from: 2024-01-01}}");
    hubline.deploy();
    AtomicInteger round = new AtomicInteger();

    atEveryWrite(
        2,
        fault -> {
          int days = 2 + round.incrementAndGet();
          Instant until = ShopModel.START.plusDays(days - 1).toInstant(ZoneOffset.UTC);
          load(hubline, "crm", "id | tier | changed_at \n K1 | T" + round + " | 2024-01-01");

          boolean struck = fault.strikes(backend(), () -> hubline.refresh(until));
          hubline.refresh(until);

          assertRows(
              "select crm_tier, count(*) as n from $vault.mart_daily group by crm_tier",
              "T" + round + " | " + days);
          return struck;
        });
  }

  @Test
  void aFailingLoaderDoesNotStopItsSiblings() {
    Hubline hubline = openInOrder(Models.HOLDINGS);
    hubline.deploy();
    backend()
        .intercept(
            call -> {
              if (call.insertsInto("hub_customer")) {
                throw new EngineException("The disk is full");
              }
              return call.proceed();
            });

    assertThatThrownBy(() -> load(hubline, "holdings", "id | account_no | tier \n K1 | N1 | A"))
        .isInstanceOf(EngineException.class)
        .hasMessageContainingAll("hub_customer", "The disk is full");

    VaultStatus status = hubline.status();
    assertThat(status.rowCounts())
        .isEqualTo(Map.of("hub_customer", 0L, "hub_account", 1L, "link_holder", 1L, "sat_crm", 1L));
    assertThat(status.unfinishedBatches())
        .extracting(Batch::status)
        .containsExactly(Batch.Status.INTERRUPTED);
  }
}
