package io.hubline.internal.environment.vault;

import io.hubline.internal.environment.catalog.CachedCatalog;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.journal.BatchLog;
import io.hubline.internal.vault.journal.JournalTable;
import io.hubline.spi.Rows;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * Tells which of a vault's rows may belong to a batch that had not finished when its tables were
 * frozen. It takes no lock. A source's batches run one after another with rising load times, and
 * each is in the journal before it writes, so reading the journal before and after is enough.
 */
final class UnfinishedBatches {
  private static final Field<Object> SOURCE = Sql.column("source");
  private static final Field<Object> LOAD_TS = Sql.column(Metadata.LOAD_TS);

  private final CachedCatalog catalog;
  private final Sql sql;
  private final Vault base;
  private final BatchLog batchLog;
  private final Map<String, LocalDateTime> lastFinished = new HashMap<>();
  private final Map<String, List<LocalDateTime>> late = new HashMap<>();
  private final Set<LocalDateTime> doubtful = new TreeSet<>();

  /** Notes each source's last finished batch. Call it before any table is frozen. */
  UnfinishedBatches(CachedCatalog catalog, Vault base) {
    this.catalog = catalog;
    this.sql = catalog.sql();
    this.base = base;
    this.batchLog = new BatchLog(base);
    Rows rows =
        catalog.query(
            DSL.select(SOURCE, DSL.max(LOAD_TS).as("last_load"))
                .from(log())
                .where(batchLog.isLoaded())
                .groupBy(SOURCE));
    for (int row = 0; row < rows.size(); row++) {
      lastFinished.put(String.valueOf(rows.text(row, 0)), time(rows, row));
    }
  }

  /** Notes the batches that may have written meanwhile, or died. Call it once all are frozen. */
  void close() {
    Condition settled =
        DSL.or(
            lastFinished.entrySet().stream()
                .map(
                    last ->
                        SOURCE
                            .eq(sql.literal(last.getKey()))
                            .and(LOAD_TS.le(sql.literal(last.getValue()))))
                .toList());
    Condition began = Sql.countIf(batchLog.isStart()).gt(Sql.number(0));
    Condition unsettled =
        lastFinished.isEmpty()
            ? DSL.noCondition()
            : Sql.countIf(batchLog.isLoaded().and(settled)).eq(Sql.number(0));
    Rows rows =
        catalog.query(
            DSL.select(SOURCE, LOAD_TS)
                .from(log())
                .groupBy(SOURCE, LOAD_TS)
                .having(began.and(unsettled)));
    for (int row = 0; row < rows.size(); row++) {
      String source = String.valueOf(rows.text(row, 0));
      LocalDateTime time = time(rows, row);
      doubtful.add(time);
      if (time.isAfter(lastFinished.getOrDefault(source, LocalDateTime.MIN))) {
        late.computeIfAbsent(source, unused -> new ArrayList<>()).add(time);
      }
    }
  }

  /**
   * Returns the condition that a row of one of a source's satellites came after its last finished
   * batch. Nothing finished relies on such a row, and its batch may be there only in part.
   */
  Optional<Condition> isLate(@Nullable String source) {
    return Optional.ofNullable(late.get(source)).map(this::loadedAt);
  }

  /**
   * Returns the condition that a row is of an unfinished batch, so its parent may be missing. If
   * the parent is there the row must stay: a later batch may have found it, and not written it
   * again.
   */
  Optional<Condition> isDoubtful() {
    return doubtful.isEmpty() ? Optional.empty() : Optional.of(loadedAt(doubtful));
  }

  private Condition loadedAt(Collection<LocalDateTime> times) {
    return LOAD_TS
        .isNotNull()
        .and(
            DSL.condition(
                "{0} in ({1})", LOAD_TS, DSL.list(times.stream().map(sql::literal).toList())));
  }

  private Table<?> log() {
    return base.read(JournalTable.BATCH_LOG.table());
  }

  private static LocalDateTime time(Rows rows, int row) {
    return (LocalDateTime) Objects.requireNonNull(rows.values().get(row).get(1));
  }
}
