package io.hubline.internal.vault.journal;

import io.hubline.internal.model.Metadata;
import io.hubline.internal.vault.journal.SourceLog.Contents;
import io.hubline.spi.Session;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The stored log of the source "crm", in memory. Each {@link #open} is like a new process. */
public final class MemoryLog implements SourceLog.Store {
  public static final LocalDateTime NOW = LocalDateTime.parse("2024-03-01T10:00:00");
  public static final Contents FILE = new Contents("a.csv", 2, 0, null, null);

  /** This store needs no session. */
  public static final Session SESSION = null;

  final List<LogRow> rows = new ArrayList<>();
  final List<String> statements = new ArrayList<>();
  boolean failsBeforeCommit;
  boolean failsAfterCommit;

  /** Returns a log that has read what is stored, on a clock that stands still. */
  public SourceLog open() {
    SourceLog log = new SourceLog("crm", this, () -> NOW, Metadata.GHOST_TIME);
    log.read(SESSION, List.of());
    return log;
  }

  public BatchEvent start(String batchId) {
    SourceLog log = open();
    return log.start(SESSION, log.nextAttempt(batchId), FILE, List.of());
  }

  public BatchEvent load(String batchId) {
    start(batchId);
    return open().finish(SESSION, batchId, List.of(), List.of());
  }

  public void land(String batchId, String table, Bookmark bookmark) {
    SourceLog log = open();
    log.land(SESSION, log.nextAttempt(batchId), Contents.landed(table, 2, null), "stage", bookmark);
  }

  public void retract(String batchId) {
    open().beginRetraction(SESSION, batchId);
    open().endRetraction(SESSION, batchId);
  }

  @Override
  public List<LogRow> read(Session session, Collection<String> batchIds) {
    return rows;
  }

  @Override
  public void append(Session session, LogRow row, List<String> before) {
    if (failsBeforeCommit) {
      throw new IllegalStateException("the write failed");
    }
    statements.addAll(before);
    rows.add(row);
    if (failsAfterCommit) {
      throw new IllegalStateException("the answer was lost");
    }
  }
}
