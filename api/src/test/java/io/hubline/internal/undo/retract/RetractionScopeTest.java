package io.hubline.internal.undo.retract;

import static io.hubline.internal.vault.journal.MemoryLog.SESSION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.RefusedException;
import io.hubline.internal.vault.journal.BatchEvent;
import io.hubline.internal.vault.journal.MemoryLog;
import java.util.List;
import org.junit.jupiter.api.Test;

class RetractionScopeTest {
  private final MemoryLog stored = new MemoryLog();

  private RetractionScope scope(String... batchIds) {
    return RetractionScope.of(
        stored.open().state(), List.of(batchIds), id -> new RefusedException("no batch " + id));
  }

  @Test
  void takesEachNamedBatchOnce() {
    List.of("a", "b", "c").forEach(stored::load);

    RetractionScope scope = scope("c", "a", "c");

    assertThat(scope.batches()).extracting(BatchEvent::batchId).containsExactly("c", "a");
    assertThat(scope.notes()).isEmpty();
  }

  @Test
  void refusesAnUnknownId() {
    stored.load("a");

    assertThatThrownBy(() -> scope("a", "b")).hasMessage("no batch b");
  }

  @Test
  void leavesOutABatchThatWasRetractedBefore() {
    stored.load("a");
    stored.retract("a");

    RetractionScope scope = scope("a");

    assertThat(scope.batches()).isEmpty();
    assertThat(scope.notes()).containsExactly("Batch a was retracted before.");
  }

  @Test
  void takesTheBatchThatHasReusedARetractedId() {
    stored.load("a");
    stored.retract("a");
    BatchEvent again = stored.load("a");

    assertThat(scope("a").batches()).containsExactly(again);
  }

  @Test
  void includesAnInterruptedRetraction() {
    List.of("a", "b").forEach(stored::load);
    stored.open().beginRetraction(SESSION, "a");

    RetractionScope scope = scope("b");

    assertThat(scope.batches()).extracting(BatchEvent::batchId).containsExactly("b", "a");
    assertThat(scope.notes()).containsExactly("The interrupted retraction of batch a is included.");
  }

  @Test
  void resumesANamedRetractionWithNoNote() {
    stored.load("a");
    stored.open().beginRetraction(SESSION, "a");

    RetractionScope scope = scope("a");

    assertThat(scope.batches()).singleElement().matches(BatchEvent::isRetracting);
    assertThat(scope.notes()).isEmpty();
  }
}
