package io.hubline.internal.vault.journal;

import io.hubline.Batch;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * A batch's state at one moment. {@link SourceLog} records the change from one state to the next.
 *
 * @param appliedAt the applied time that the caller gave
 * @param fingerprint tells whether a later input is this batch again
 * @param stage the table that holds a landing batch's rows
 */
public record BatchEvent(
    String source,
    String batchId,
    LocalDateTime loadTs,
    Batch.Status status,
    String origin,
    long rows,
    long rejected,
    @Nullable LocalDateTime appliedAt,
    @Nullable Fingerprint fingerprint,
    @Nullable String stage)
    implements Batch {
  @Override
  public Instant loadTime() {
    return loadTs.toInstant(ZoneOffset.UTC);
  }

  public Attempt attempt() {
    return new Attempt(source, batchId, loadTs);
  }

  public boolean isPending() {
    return status == Status.PENDING;
  }

  public boolean isInterrupted() {
    return status == Status.INTERRUPTED;
  }

  public boolean passed() {
    return status == Status.PASSED;
  }

  public boolean failed() {
    return status == Status.FAILED;
  }

  public boolean isRetracting() {
    return status == Status.RETRACTING;
  }

  public boolean isRetracted() {
    return status == Status.RETRACTED;
  }

  /** Returns whether every loader and check has run. */
  public boolean loaded() {
    return passed() || failed();
  }

  /** Returns whether the batch needs no further work: it was loaded, skipped or retracted. */
  public boolean finished() {
    return loaded() || status == Status.SKIPPED || isRetracted();
  }

  /**
   * Returns the batch's true state if no load of its source is running: a started batch is dead.
   */
  public BatchEvent whenIdle() {
    return status == Status.STARTED ? with(Status.INTERRUPTED) : this;
  }

  BatchEvent with(Batch.Status next) {
    return new BatchEvent(
        source, batchId, loadTs, next, origin, rows, rejected, appliedAt, fingerprint, stage);
  }

  BatchEvent withoutStage() {
    return new BatchEvent(
        source, batchId, loadTs, status, origin, rows, rejected, appliedAt, fingerprint, null);
  }
}
