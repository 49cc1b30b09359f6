package io.hubline.internal.vault.journal;

import io.hubline.Batch;
import io.hubline.internal.sql.Sql;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** What a source's log says now: its unfinished batches, its pending batch and its bookmark. */
public final class SourceState {
  /**
   * Where a source stands in a landing table.
   *
   * @param origin the table's name
   */
  public record Place(String origin, Bookmark bookmark) {}

  private final List<LogRow> rows;

  /** Takes the rows that {@link BatchLog#state} selects, oldest first. */
  SourceState(List<LogRow> rows) {
    this.rows = List.copyOf(rows);
  }

  SourceState plus(LogRow row) {
    return new SourceState(Sql.all(rows, List.of(row)));
  }

  /** Returns a batch's latest state, if the batch is unfinished or its id was asked for. */
  public Optional<BatchEvent> latest(String batchId) {
    return last(event -> event.batchId().equals(batchId));
  }

  /** Returns the batch that holds an id. A retraction frees the id. */
  public Optional<BatchEvent> holderOf(String batchId) {
    return latest(batchId).filter(batch -> !batch.isRetracted());
  }

  /** Returns the last batch whose loaders and checks have all run. */
  public Optional<BatchEvent> lastLoaded() {
    return last(BatchEvent::loaded);
  }

  /** Returns the landing batch that has not finished. A source has at most one. */
  public Optional<BatchEvent> pending() {
    return last(event -> event.stage() != null).filter(batch -> !batch.finished());
  }

  /** Returns the batches whose retraction has begun and not ended, oldest first. */
  public List<BatchEvent> retracting() {
    return inStatus(Batch.Status.RETRACTING);
  }

  /** Returns the load times of the attempts that were interrupted since a batch was last loaded. */
  public List<LocalDateTime> unsettled() {
    Set<LocalDateTime> times = new LinkedHashSet<>();
    for (BatchEvent event : events()) {
      if (event.loaded()) {
        times.clear();
      } else if (event.isInterrupted()) {
        times.add(event.loadTs());
      }
    }
    return List.copyOf(times);
  }

  /** Returns the last recorded bookmark, or empty if no landing table has been read. */
  public Optional<Place> place() {
    return rows.stream()
        .flatMap(row -> row.bookmark().map(bookmark -> new Place(row.origin(), bookmark)).stream())
        .reduce((earlier, later) -> later);
  }

  List<BatchEvent> inStatus(Batch.Status status) {
    Map<String, BatchEvent> latest = new LinkedHashMap<>();
    events().forEach(event -> latest.put(event.batchId(), event));
    return latest.values().stream().filter(batch -> batch.status() == status).toList();
  }

  private Optional<BatchEvent> last(Predicate<BatchEvent> wanted) {
    return events().stream().filter(wanted).reduce((earlier, later) -> later);
  }

  private List<BatchEvent> events() {
    return rows.stream().flatMap(row -> row.batch().stream()).toList();
  }
}
