package io.hubline.internal.batch.check;

import io.hubline.CheckStatus;
import io.hubline.ColumnType;
import io.hubline.internal.batch.stage.Fact;
import io.hubline.internal.batch.stage.Facts;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.sql.Measures;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Positions;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.journal.BatchEvent;
import io.hubline.internal.vault.journal.BatchLog;
import io.hubline.internal.vault.journal.SourceLock;
import io.hubline.internal.vault.journal.Verdict;
import io.hubline.spi.Locks;
import io.hubline.spi.Rows;
import io.hubline.spi.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Adds the screens of one table to a statement, and then runs the checks that they suspect. */
final class Screening {
  private final Vault vault;
  private final TableShape table;
  private final Map<String, TableChecks> byParent = new HashMap<>();
  private final Measures measures;
  private final List<Map.Entry<Screen, LongSupplier>> screens = new ArrayList<>();
  private final Set<String> waiting = new HashSet<>();

  Screening(Vault vault, TableShape table, Measures measures) {
    this.vault = vault;
    this.table = table;

    this.measures = measures;
  }

  void addOrphans(String parent, TableChecks checks, Screen screen) {
    byParent.put(parent, checks);
    add(screen);
  }

  void add(Screen screen) {
    screens.add(Map.entry(screen, screen.suspects().apply(measures)));
  }

  /** Returns whether some orphans must be looked at again, whatever the verdict on others. */
  boolean waits() {
    return !waiting.isEmpty();
  }

  /**
   * Returns the verdicts, once the measures have been taken.
   *
   * @param source the source whose batch is being checked, if any
   */
  List<Verdict> judge(Session session, Locks locks, @Nullable String source, Facts facts) {
    List<Verdict> verdicts = new ArrayList<>();
    for (Map.Entry<Screen, LongSupplier> screen : screens) {
      for (Check check : screen.getKey().checks()) {
        String parent = check.parent();
        if (facts.get(Fact.SUSPECTS, screen.getValue().getAsLong()) == 0) {
          verdicts.add(check.verdict(table.name(), CheckStatus.PASSED));
        } else if (parent == null) {
          verdicts.add(check.run(session, vault, table.name()));
        } else {
          verdicts.add(orphans(session, locks, source, check, parent));
        }
      }
    }
    return verdicts;
  }

  /**
   * Loaders run side by side, so a running batch's child row can come before its parent. The order
   * here matters: an attempt that had an orphan, and then was not running, has written all that it
   * ever will, so what is an orphan after that is a real one.
   */
  private Verdict orphans(
      Session session, Locks locks, @Nullable String source, Check check, String parent) {
    TableChecks checks = Objects.requireNonNull(byParent.get(parent));
    Field<Object> batchId = Sql.column(Metadata.BATCH_ID);
    Rows attempts =
        session.query(
            vault
                .sql()
                .render(
                    DSL.selectDistinct(batchId, Positions.LOAD_TIME)
                        .from(checks.orphanRows(parent).asTable("r"))));
    Set<List<Object>> running = new HashSet<>();
    for (BatchEvent batch : new BatchLog(vault).started(session)) {
      if (!batch.source().equals(source) && SourceLock.isHeld(locks, vault, batch.source())) {
        running.add(List.of(batch.batchId(), batch.loadTs()));
      }
    }
    Set<Field<?>> ids = new LinkedHashSet<>();
    Set<Field<?>> times = new LinkedHashSet<>();
    for (List<@Nullable Object> attempt : attempts.values()) {
      if (running.contains(attempt)) {
        waiting.add(parent);
      } else {
        ids.add(vault.sql().literal(attempt.get(0), ColumnType.TEXT));
        times.add(vault.sql().literal(attempt.get(1), ColumnType.TIMESTAMP));
      }
    }
    Verdict verdict = check.verdict(table.name(), CheckStatus.PASSED);
    if (!ids.isEmpty()) {
      Condition ended =
          batchId
              .isNull()
              .or(Positions.LOAD_TIME.isNull())
              .or(batchId.in(ids).and(Positions.LOAD_TIME.in(times)));
      verdict = checks.orphansAmong(parent, ended).run(session, vault, table.name());
    }
    return verdict.status() == CheckStatus.PASSED && waiting.contains(parent)
        ? check.verdict(table.name(), CheckStatus.PENDING)
        : verdict;
  }
}
