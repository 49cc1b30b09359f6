package io.hubline.internal.undo.retract;

import io.hubline.RefusedException;
import io.hubline.internal.vault.journal.BatchEvent;
import io.hubline.internal.vault.journal.SourceState;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;

/**
 * The batches that a retraction takes back: those that the caller names, and any whose retraction
 * was interrupted.
 *
 * @param notes tell the caller how these differ from the batches that were named
 */
record RetractionScope(List<BatchEvent> batches, List<String> notes) {
  /**
   * Finds the batches in a source's log.
   *
   * @param unknown makes the refusal for an id that the source has never had
   */
  static RetractionScope of(
      SourceState state, List<String> batchIds, Function<String, RefusedException> unknown) {
    List<BatchEvent> batches = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    for (String id : new LinkedHashSet<>(batchIds)) {
      BatchEvent batch = state.latest(id).orElseThrow(() -> unknown.apply(id));
      if (batch.isRetracted()) {
        notes.add("Batch " + id + " was retracted before.");
      } else {
        batches.add(batch);
      }
    }
    for (BatchEvent other : state.retracting()) {
      if (!batchIds.contains(other.batchId())) {
        batches.add(other);
        notes.add("The interrupted retraction of batch " + other.batchId() + " is included.");
      }
    }
    return new RetractionScope(batches, notes);
  }
}
