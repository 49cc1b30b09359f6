package io.hubline.internal.model;

import io.hubline.OnFail;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;

/**
 * What a source does with rows that are doubtful, and how long it keeps its batches.
 *
 * @param keepBatches how long a batch is kept for retractions; zero keeps none
 */
public record Policies(Set<Choice> choices, Expectations expectations, Duration keepBatches) {
  /**
   * The other value of a setting that has two, in place of its default. A vault records each by its
   * key and value.
   */
  public enum Choice {
    QUARANTINE_CONFLICTS("on_conflict", "quarantine"),
    REFUSE_LATE("on_late", "refuse"),
    REJECT_BAD_VALUES("on_bad_value", "reject");

    private final String key;
    private final String value;

    Choice(String key, String value) {
      this.key = key;
      this.value = value;
    }

    public String key() {
      return key;
    }

    public String value() {
      return value;
    }
  }

  public Policies {
    choices = Set.copyOf(choices);
  }

  /** Returns the policies for rows that are stored already, which expect and keep nothing. */
  public static Policies ofStoredRows(boolean quarantinesConflicts, boolean rejectsBadValues) {
    Set<Choice> choices = EnumSet.noneOf(Choice.class);
    if (quarantinesConflicts) {
      choices.add(Choice.QUARANTINE_CONFLICTS);
    }
    if (rejectsBadValues) {
      choices.add(Choice.REJECT_BAD_VALUES);
    }
    return new Policies(choices, Expectations.NONE, Duration.ZERO);
  }

  public boolean quarantinesConflicts() {
    return choices.contains(Choice.QUARANTINE_CONFLICTS);
  }

  public boolean refusesLate() {
    return choices.contains(Choice.REFUSE_LATE);
  }

  public boolean rejectsBadValues() {
    return choices.contains(Choice.REJECT_BAD_VALUES);
  }

  /** Returns whether a rule or a bad value can reject a row. */
  public boolean rejectsRows() {
    return rejectsBadValues()
        || expectations.rules().stream().anyMatch(rule -> rule.onFail() == OnFail.REJECT);
  }
}
