package io.hubline.internal.vault.journal;

import static io.hubline.internal.vault.journal.MemoryLog.FILE;
import static io.hubline.internal.vault.journal.MemoryLog.NOW;
import static io.hubline.internal.vault.journal.MemoryLog.SESSION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.Batch.Status;
import io.hubline.CheckStatus;
import io.hubline.internal.vault.journal.SourceLog.Contents;
import io.hubline.internal.vault.journal.SourceState.Place;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SourceLogTest {
  private static final String TABLE = "landing.crm";
  private static final Bookmark FIRST = Bookmark.START.withStream("1");
  private static final Bookmark SECOND = Bookmark.START.withStream("2");

  private final MemoryLog stored = new MemoryLog();

  private SourceState state() {
    return stored.open().state();
  }

  private List<Status> statuses() {
    return stored.rows.stream()
        .flatMap(row -> row.batch().stream())
        .map(BatchEvent::status)
        .toList();
  }

  private boolean recover() {
    return stored.open().recover(SESSION, List.of(), () -> {});
  }

  private static Verdict verdict(CheckStatus status) {
    return new Verdict(
        "hub_customer", "a check", Optional.empty(), status, 0, List.of(), null, null);
  }

  @Test
  void aBatchPassesIfNoCheckFailed() {
    stored.start("a");

    stored
        .open()
        .finish(
            SESSION,
            "a",
            List.of(verdict(CheckStatus.PASSED), verdict(CheckStatus.PENDING)),
            List.of());

    assertThat(statuses()).containsExactly(Status.STARTED, Status.PASSED);
  }

  @Test
  void aBatchWithAFailedCheckFailsButCountsAsLoaded() {
    stored.start("a");

    stored
        .open()
        .finish(
            SESSION,
            "a",
            List.of(verdict(CheckStatus.PASSED), verdict(CheckStatus.FAILED)),
            List.of());

    assertThat(state().lastLoaded()).map(BatchEvent::status).contains(Status.FAILED);
  }

  @Test
  void onlyAStartedBatchCanFinish() {
    stored.land("a", TABLE, FIRST);

    assertThatThrownBy(() -> stored.open().finish(SESSION, "a", List.of(), List.of()))
        .hasMessage("Batch a of source crm is not started");
  }

  @Test
  void journalStatementsAreStoredWithTheirTransition() {
    SourceLog log = stored.open();

    log.start(SESSION, log.nextAttempt("a"), FILE, List.of("decision"));
    log.finish(SESSION, "a", List.of(), List.of("counts"));

    assertThat(stored.statements).containsExactly("decision", "counts");
  }

  @Test
  void recoveryFencesADeadBatchBeforeMarkingItInterrupted() {
    stored.start("a");
    List<Status> atFence = new ArrayList<>();

    boolean found = stored.open().recover(SESSION, List.of(), () -> atFence.addAll(statuses()));

    assertThat(found).isTrue();
    assertThat(atFence).containsExactly(Status.STARTED);
    assertThat(statuses()).containsExactly(Status.STARTED, Status.INTERRUPTED);
  }

  @Test
  void recoveryDoesNothingIfNoBatchIsStarted() {
    stored.load("a");
    stored.land("b", TABLE, FIRST);
    List<String> calls = new ArrayList<>();

    assertThat(stored.open().recover(SESSION, List.of(), () -> calls.add("fence"))).isFalse();
    assertThat(calls).isEmpty();
    assertThat(stored.rows).hasSize(3);
  }

  @Test
  void interruptedAttemptsAreUnsettledUntilABatchIsLoaded() {
    BatchEvent first = stored.start("a");
    recover();
    BatchEvent second = stored.start("a");
    recover();
    assertThat(state().unsettled()).containsExactly(first.loadTs(), second.loadTs());

    stored.load("b");

    assertThat(state().unsettled()).isEmpty();
  }

  @Test
  void loadTimesRiseWhenTheClockDoesNot() {
    assertThat(stored.load("a").loadTs()).isEqualTo(NOW);
    assertThat(stored.load("b").loadTs()).isEqualTo(NOW.plus(1, ChronoUnit.MICROS));
  }

  @Test
  void aLoadTimeIsLaterThanTheFloor() {
    LocalDateTime floor = NOW.plusDays(1);

    assertThat(new SourceLog("crm", stored, () -> NOW, floor).nextAttempt("a").loadTs())
        .isAfter(floor);
  }

  @Test
  void aBatchWithNoIdIsNamedForItsLoadTime() {
    assertThat(stored.open().nextAttempt(null).batchId()).isEqualTo("crm-20240301-100000-000000");
  }

  @Test
  void rowNumbersContinueFromOneProcessToTheNext() {
    stored.load("a");
    stored.open().moveBookmark(SESSION, NOW, TABLE, FIRST);
    stored.start("b");

    assertThat(stored.rows).extracting(LogRow::number).containsExactly(1L, 2L, 3L, 4L);
  }

  @Test
  void theNumberOfAWriteThatSeemedToFailIsNotUsedAgain() {
    SourceLog log = stored.open();
    Attempt attempt = log.nextAttempt("a");
    stored.failsAfterCommit = true;
    assertThatThrownBy(() -> log.start(SESSION, attempt, FILE, List.of()))
        .hasMessage("the answer was lost");
    stored.failsAfterCommit = false;

    log.start(SESSION, log.nextAttempt("a"), FILE, List.of());

    assertThat(stored.rows).extracting(LogRow::number).containsExactly(1L, 2L);
  }

  @Test
  void aFailedWriteLeavesTheStateUnchanged() {
    stored.land("a", TABLE, FIRST);
    SourceLog log = stored.open();
    stored.failsBeforeCommit = true;

    assertThatThrownBy(() -> log.skipPending(SESSION)).hasMessage("the write failed");
    assertThat(log.state().pending()).isPresent();
  }

  @Test
  void landingRecordsThePendingBatchAndTheBookmarkInOneRow() {
    stored.land("a", TABLE, FIRST);

    assertThat(stored.rows).hasSize(1);
    assertThat(state().pending()).map(BatchEvent::batchId).contains("a");
    assertThat(state().place()).contains(new Place(TABLE, FIRST));
  }

  @Test
  void aLandingBatchStaysPendingUntilItFinishes() {
    stored.land("a", TABLE, FIRST);
    stored.start("a");
    recover();
    stored.load("one of its extracts");
    assertThat(state().pending()).map(BatchEvent::stage).contains("stage");

    stored.load("a");

    assertThat(state().pending()).isEmpty();
    assertThat(state().place()).contains(new Place(TABLE, FIRST));
  }

  @Test
  void movingTheBookmarkRecordsNoBatch() {
    stored.open().moveBookmark(SESSION, NOW, TABLE, FIRST);

    assertThat(statuses()).isEmpty();
    assertThat(state().place()).contains(new Place(TABLE, FIRST));
  }

  @Test
  void skippingATableRecordsASkippedBatchWithTheBookmark() {
    stored.open().skipTable(SESSION, NOW, Contents.landed(TABLE, 0, null), FIRST);

    assertThat(statuses()).containsExactly(Status.SKIPPED);
    assertThat(state().place()).contains(new Place(TABLE, FIRST));
  }

  @Test
  void skippingThePendingBatchKeepsTheBookmark() {
    stored.land("a", TABLE, FIRST);

    stored.open().skipPending(SESSION);

    assertThat(state().pending()).isEmpty();
    assertThat(state().place()).contains(new Place(TABLE, FIRST));
  }

  @Test
  void skippingThePendingBatchCanSetTheBookmarkInTheSameRow() {
    stored.land("a", TABLE, FIRST);

    stored.open().skipPending(SESSION, SECOND);

    assertThat(stored.rows).hasSize(2);
    assertThat(state().pending()).isEmpty();
    assertThat(state().place()).contains(new Place(TABLE, SECOND));
  }

  @Test
  void beginningARetractionAgainRecordsNothing() {
    stored.load("a");
    stored.open().beginRetraction(SESSION, "a");

    stored.open().beginRetraction(SESSION, "a");

    assertThat(statuses()).containsExactly(Status.STARTED, Status.PASSED, Status.RETRACTING);
    assertThat(state().retracting()).extracting(BatchEvent::batchId).containsExactly("a");
  }

  @Test
  void aRetractionCannotEndBeforeItBegins() {
    stored.load("a");

    assertThatThrownBy(() -> stored.open().endRetraction(SESSION, "a"))
        .hasMessage("Batch a of source crm is not retracting");
  }

  @Test
  void aRetractionFreesTheId() {
    stored.load("a");

    stored.retract("a");

    assertThat(state().holderOf("a")).isEmpty();
    assertThat(state().retracting()).isEmpty();
  }

  @Test
  void retractingAnEarlierLandingBatchLeavesThePendingOne() {
    stored.land("a", TABLE, FIRST);
    stored.load("a");
    stored.land("b", TABLE, SECOND);

    stored.retract("a");

    assertThat(state().pending()).map(BatchEvent::batchId).contains("b");
  }

  @Test
  void retractingThePendingBatchEndsItAndKeepsTheBookmark() {
    stored.land("a", TABLE, FIRST);

    stored.retract("a");

    assertThat(state().pending()).isEmpty();
    assertThat(state().place()).contains(new Place(TABLE, FIRST));
  }

  @Test
  void aBatchThatReusesARetractedIdHasNoStage() {
    stored.land("a", TABLE, FIRST);
    stored.retract("a");

    assertThat(stored.start("a").stage()).isNull();
  }

  @Test
  void onlyAStartedBatchCountsAsInterruptedWhenItsSourceIsIdle() {
    assertThat(stored.start("a").whenIdle().status()).isEqualTo(Status.INTERRUPTED);
    assertThat(stored.load("b").whenIdle().status()).isEqualTo(Status.PASSED);
  }
}
