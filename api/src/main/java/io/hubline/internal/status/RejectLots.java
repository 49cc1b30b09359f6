package io.hubline.internal.status;

import io.hubline.internal.model.Satellite;
import io.hubline.internal.model.Source;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.journal.Attempt;
import io.hubline.internal.vault.journal.RejectLog;
import io.hubline.spi.Session;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Works out which rejects are still open. It only reads. */
final class RejectLots {
  private final Vault vault;
  private final RejectLog log;
  private final Map<RejectLog.Lot, Long> counts;
  private final BatchHistory history;

  RejectLots(Session session, Vault vault, BatchHistory history) {
    this.vault = vault;
    this.log = new RejectLog(session, vault);
    this.counts = log.counts();
    this.history = history;
  }

  /** Returns whether a row of the source means the same without the rest of its batch. */
  static boolean loadAlone(Source source) {
    return !source.mapping().fullExtract() && sets(source).isEmpty();
  }

  private static List<Satellite> sets(Source source) {
    return source.mapping().satellites().stream()
        .filter(table -> table.kind().holdsSets())
        .toList();
  }

  /** Returns how many rows each of a source's open lots has. */
  Map<RejectLog.Lot, Long> open(Source source) {
    LocalDateTime dismissed = history.dismissedUpTo(source.name());
    Map<RejectLog.Lot, Long> open = new HashMap<>(counts);
    open.keySet()
        .removeIf(
            lot ->
                !lot.attempt().source().equals(source.name())
                    || !lot.attempt().loadTs().isAfter(dismissed));
    if (source.mapping().fullExtract()) {
      open.keySet().removeIf(lot -> history.wasRestated(lot.attempt()));
    } else if (!sets(source).isEmpty() && open.keySet().stream().anyMatch(RejectLog.Lot::whole)) {
      List<Set<Attempt>> mended =
          sets(source).stream()
              .filter(table -> vault.tables().containsKey(table.table()))
              .map(log::withSetsGivenAgain)
              .toList();
      open.keySet()
          .removeIf(
              lot ->
                  lot.whole()
                      && !mended.isEmpty()
                      && mended.stream().allMatch(attempts -> attempts.contains(lot.attempt())));
    }
    return open;
  }

  /** Returns the rows of a source's open lots, oldest first. */
  List<RejectLog.Kept> rows(Source source) {
    Set<RejectLog.Lot> open = open(source).keySet();
    return open.stream()
        .map(lot -> lot.attempt().loadTs())
        .min(Comparator.naturalOrder())
        .map(first -> log.since(source.name(), first))
        .orElse(List.of())
        .stream()
        .filter(row -> open.contains(row.lot()))
        .toList();
  }
}
