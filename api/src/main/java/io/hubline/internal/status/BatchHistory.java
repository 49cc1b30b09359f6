package io.hubline.internal.status;

import io.hubline.Batch;
import io.hubline.BatchEntry;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.journal.Attempt;
import io.hubline.internal.vault.journal.BatchEvent;
import io.hubline.internal.vault.journal.BatchLog;
import io.hubline.internal.vault.journal.DecisionLog;
import io.hubline.internal.vault.journal.RetractionLog;
import io.hubline.internal.vault.journal.SourceLock;
import io.hubline.spi.Locks;
import io.hubline.spi.Session;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** Every batch of a vault, and what was decided about each, as read at one moment. */
public final class BatchHistory {
  private final Map<String, List<BatchEvent>> bySource = new TreeMap<>();
  private final List<BatchEvent> batches = new ArrayList<>();
  private final Map<Attempt, String> forced = new HashMap<>();
  private final Map<String, LocalDateTime> dismissed = new HashMap<>();
  private final Map<List<String>, BatchEvent> byId = new HashMap<>();
  private final Map<Attempt, RetractionLog.Retracted> retractions = new HashMap<>();
  private final List<BatchEvent> replaced = new ArrayList<>();
  private final Map<String, Boolean> busy = new HashMap<>();

  /** Reads the journal. A batch that started and whose source is not locked was interrupted. */
  public BatchHistory(Session session, Locks locks, Vault vault) {
    for (BatchEvent logged : new BatchLog(vault).batches(session)) {
      if (!logged.finished()) {
        busy.computeIfAbsent(logged.source(), source -> SourceLock.isHeld(locks, vault, source));
      }
      BatchEvent batch = isBusy(logged.source()) ? logged : logged.whenIdle();
      batches.add(batch);
      bySource.computeIfAbsent(batch.source(), source -> new ArrayList<>()).add(batch);
      byId.put(List.of(batch.source(), batch.batchId()), batch);
    }
    for (RetractionLog.Retracted batch : new RetractionLog(vault).all(session)) {
      retractions.put(new Attempt(batch.source(), batch.batchId(), batch.loadTs()), batch);
    }
    if (!retractions.isEmpty()) {
      replaced.addAll(new BatchLog(vault).retracted(session));
      replaced.removeIf(
          batch ->
              of(batch.attempt()).filter(now -> now.loadTs().equals(batch.loadTs())).isPresent());
    }
    for (DecisionLog.Decision decision : DecisionLog.all(session, vault)) {
      Attempt attempt = decision.attempt();
      if (decision.action().equals(DecisionLog.FORCED)) {
        forced.put(attempt, decision.detail());
      } else {
        dismissed.merge(
            attempt.source(),
            attempt.loadTs(),
            BinaryOperator.maxBy(Comparator.<LocalDateTime>naturalOrder()));
      }
    }
  }

  /** Returns every batch, oldest first, also a retracted one whose id has been used again. */
  public List<BatchEntry> entries() {
    return Sql.all(replaced, batches).stream()
        .sorted(Comparator.comparing(BatchEvent::loadTs))
        .map(this::entry)
        .toList();
  }

  private BatchEntry entry(BatchEvent batch) {
    Attempt attempt = batch.attempt();
    Optional<RetractionLog.Retracted> retraction = Optional.ofNullable(retractions.get(attempt));
    return new Listed(
        batch.source(),
        batch.batchId(),
        batch.status(),
        batch.loadTime(),
        batch.origin(),
        batch.rows(),
        batch.rejected(),
        Optional.ofNullable(forced.get(attempt)),
        retraction.map(retracted -> retracted.time().toInstant(ZoneOffset.UTC)),
        retraction.map(RetractionLog.Retracted::reason).filter(reason -> !reason.isEmpty()));
  }

  private record Listed(
      String source,
      String batchId,
      Batch.Status status,
      Instant loadTime,
      String origin,
      long rows,
      long rejected,
      Optional<String> forced,
      Optional<Instant> retractedAt,
      Optional<String> retractionReason)
      implements BatchEntry {}

  /** Returns a source's batches, oldest first. */
  List<BatchEvent> of(String source) {
    return bySource.getOrDefault(source, List.of());
  }

  /** Returns the batch that an attempt belongs to. */
  Optional<BatchEvent> of(Attempt attempt) {
    return Optional.ofNullable(byId.get(List.of(attempt.source(), attempt.batchId())));
  }

  /** Returns whether a source with an unfinished batch is being loaded now. */
  boolean isBusy(String source) {
    return busy.getOrDefault(source, false);
  }

  /** Returns the most recent batch of each source. */
  List<BatchEvent> latest() {
    return bySource.values().stream().map(all -> all.get(all.size() - 1)).toList();
  }

  /** Returns the load time of a source's last batch that passed. */
  public Optional<LocalDateTime> lastPassed(String source) {
    return of(source).stream()
        .filter(BatchEvent::passed)
        .map(BatchEvent::loadTs)
        .max(Comparator.naturalOrder());
  }

  /** Returns the batches that did not finish and have not been loaded again, oldest first. */
  List<BatchEvent> unfinished() {
    List<BatchEvent> unfinished = new ArrayList<>();
    for (BatchEvent batch : batches) {
      if (batch.loaded()) {
        unfinished.removeIf(earlier -> isRerunBy(earlier, batch));
      } else if (!batch.finished()) {
        unfinished.add(batch);
      }
    }
    return unfinished;
  }

  /**
   * A batch with no id of the caller's is loaded again as a new batch with the same rows. If the
   * journal has no fingerprint of the batch, its origin and size must do.
   */
  private static boolean isRerunBy(BatchEvent earlier, BatchEvent later) {
    return earlier.stage() == null
        && !earlier.isRetracting()
        && earlier.source().equals(later.source())
        && (earlier.appliedAt() == null || earlier.appliedAt().equals(later.appliedAt()))
        && earlier.rows() == later.rows()
        && (earlier.fingerprint() == null
            ? earlier.origin().equals(later.origin())
            : earlier.fingerprint().matches(later.fingerprint()));
  }

  /** Returns whether a later batch has given an attempt's full extract again. */
  boolean wasRestated(Attempt attempt) {
    Optional<LocalDateTime> time = of(attempt).map(BatchHistory::appliedAt);
    return time.isPresent()
        && of(attempt.source()).stream()
            .filter(later -> later.loaded() && !later.batchId().equals(attempt.batchId()))
            .anyMatch(
                later ->
                    later.loadTs().isAfter(attempt.loadTs())
                        && appliedAt(later).equals(time.get()));
  }

  static LocalDateTime appliedAt(BatchEvent batch) {
    return Objects.requireNonNullElse(batch.appliedAt(), batch.loadTs());
  }

  /** Returns the load time up to which a source's rejects are dismissed. */
  LocalDateTime dismissedUpTo(String source) {
    return dismissed.getOrDefault(source, LocalDateTime.MIN);
  }
}
