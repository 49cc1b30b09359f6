package io.hubline.internal.model;

import io.hubline.OnFail;
import java.time.Duration;

/**
 * What a source does with rows that are doubtful, and how long it keeps its batches.
 *
 * @param keepBatches how long a batch is kept for retractions; zero keeps none
 */
public record Policies(
    boolean quarantinesConflicts,
    boolean refusesLate,
    boolean rejectsBadValues,
    Expectations expectations,
    Duration keepBatches) {
  /** Returns the policies for rows that are stored already, which expect and keep nothing. */
  public static Policies ofStoredRows(boolean quarantinesConflicts, boolean rejectsBadValues) {
    return new Policies(
        quarantinesConflicts, false, rejectsBadValues, Expectations.NONE, Duration.ZERO);
  }

  /** Returns whether a rule or a bad value can reject a row. */
  public boolean rejectsRows() {
    return rejectsBadValues
        || expectations.rules().stream().anyMatch(rule -> rule.onFail() == OnFail.REJECT);
  }
}
