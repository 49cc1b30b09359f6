package io.hubline.internal.vault.refresh;

import io.hubline.RefusedException;
import io.hubline.Step;
import io.hubline.internal.sql.run.Job;
import io.hubline.internal.sql.run.PlannedStep;
import io.hubline.internal.sql.run.Services;
import io.hubline.internal.vault.Manifest;
import io.hubline.internal.vault.Shapes;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.deploy.Deployer;
import io.hubline.spi.Locks;
import io.hubline.spi.Session;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;

/** Keeps the point-in-time tables and bridges of a vault, side by side. */
public final class Refresher {
  private Refresher() {}

  /** Fills and repairs every table, and returns how many snapshots of each were written. */
  public static Map<String, Long> run(
      Services services, Deployer deployer, Vault model, LocalDateTime until) {
    tables(model).forEach(table -> requireWithinLimit(table, until, services.now()));
    Manifest manifest = deployer.current().manifest();
    Set<String> names = new LinkedHashSet<>();
    tables(model).forEach(table -> names.add(table.table()));
    // Rows cannot be deleted from a base, so an environment builds these tables for itself.
    if (!Collections.disjoint(names, manifest.overlays().keySet())) {
      manifest = deployer.detach(names).manifest();
    }
    Vault vault = model.withOverlays(manifest.overlays());
    return each(
        services, vault, tables(vault), (refresh, lease) -> refresh.until(until, null, lease));
  }

  private static void requireWithinLimit(Derived table, LocalDateTime until, LocalDateTime now) {
    long snapshots = table.schedule().count(until, now);
    if (snapshots > Schedule.MAX_SNAPSHOTS) {
      throw new RefusedException(
          "Cannot refresh %s until %s: that means %s snapshots, and the limit is %s."
                  .formatted(table.table(), until.toLocalDate(), snapshots, Schedule.MAX_SNAPSHOTS)
              + " Give an earlier --until, or give the table a later from, or a keep");
    }
  }

  /** Rebuilds the existing snapshots of the tables that read rows which are gone. It adds none. */
  public static Map<String, Long> repair(Services services, Vault vault, Loss loss) {
    return each(
        services,
        vault,
        reading(vault, loss.tables()),
        (refresh, lease) -> refresh.until(null, loss, lease));
  }

  /** Returns the tables that {@link #repair} rebuilds when some tables lose rows. */
  public static List<String> readers(Vault vault, Set<String> tables) {
    return reading(vault, tables).stream().map(Derived::table).toList();
  }

  private static List<Derived> reading(Vault vault, Set<String> tables) {
    return own(vault).stream()
        .filter(table -> !Collections.disjoint(table.inputTables(), tables))
        .toList();
  }

  /** Deletes the snapshots that are past their table's {@code keep}, and returns their numbers. */
  public static Map<String, Long> expire(Services services, Vault vault) {
    List<Derived> limited =
        own(vault).stream().filter(table -> table.schedule().keep() != null).toList();
    return each(services, vault, limited, Refresh::expire);
  }

  /**
   * Returns the tables with a built snapshot that a load has since changed. It only reads, and
   * takes no lock.
   *
   * @param vault as its manifest describes it
   */
  public static List<String> outdated(Session session, Vault vault, LocalDateTime now) {
    return own(vault).stream()
        .filter(table -> new Refresh(vault, table, session, now).isOutdated())
        .map(Derived::table)
        .toList();
  }

  private static Map<String, Long> each(
      Services services,
      Vault vault,
      List<Derived> tables,
      BiFunction<Refresh, Locks.Lease, Long> work) {
    Map<String, Long> results = Collections.synchronizedMap(new LinkedHashMap<>());
    List<Job> jobs = new ArrayList<>();
    for (Derived table : tables) {
      results.put(table.table(), 0L);
      jobs.add(
          new Job(
              PlannedStep.of("refresh " + table.table(), Step.Phase.REFRESH),
              session -> {
                try (Locks.Lease lease =
                    services.lock(vault.schema(), "refresh_" + table.table())) {
                  Refresh refresh = new Refresh(vault, table, session, services.now());
                  results.put(table.table(), work.apply(refresh, lease));
                }
              }));
    }
    services.runner().run("", jobs);
    return Collections.unmodifiableMap(results);
  }

  /** Returns the tables that are deployed as the model has them, and not shared with a base. */
  private static List<Derived> own(Vault vault) {
    Map<String, TableShape> declared = Shapes.of(vault.model());
    return tables(vault).stream()
        .filter(table -> !vault.layout().hasOverlay(table.table()))
        .filter(table -> vault.tables().keySet().containsAll(table.inputTables()))
        .filter(
            table -> Objects.equals(declared.get(table.table()), vault.tables().get(table.table())))
        .toList();
  }

  private static List<Derived> tables(Vault vault) {
    List<Derived> tables = new ArrayList<>();
    vault.model().pits().forEach(pit -> tables.add(new PitRows(vault, pit)));
    vault.model().bridges().forEach(bridge -> tables.add(new BridgeRows(vault, bridge)));
    return tables;
  }
}
