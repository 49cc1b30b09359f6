package io.hubline.internal.batch;

import io.hubline.internal.batch.stage.Facts;
import io.hubline.internal.batch.stage.Scratch;
import io.hubline.internal.model.Source;
import io.hubline.internal.sql.run.Runner;
import io.hubline.internal.sql.run.Services;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.journal.SourceLock;
import io.hubline.internal.vault.journal.SourceLog;
import io.hubline.internal.vault.journal.SourceState;
import io.hubline.spi.Locks;
import io.hubline.spi.Session;
import io.hubline.spi.TableName;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A source whose lock this process holds, with its log and what its batches need to run. */
record LockedSource(
    Services services, Vault vault, Source source, Locks.Lease lock, SourceLog log, Facts facts)
    implements AutoCloseable {

  /**
   * Waits for the source's lock. The log has not been read yet.
   *
   * @param floor a time that every new load time must be later than
   */
  static LockedSource take(
      Services services, Vault vault, Source source, LocalDateTime floor, Facts facts) {
    Locks.Lease lock = SourceLock.acquire(services, vault, source.name());
    return new LockedSource(
        services,
        vault,
        source,
        lock,
        SourceLog.of(services, vault, source.name(), lock, floor),
        facts);
  }

  Runner runner() {
    return services.runner();
  }

  SourceState state() {
    return log.state();
  }

  Scratch newScratch() {
    return new Scratch(services.engine().workspace(), vault, source.name());
  }

  /**
   * Reads the log, and returns whether it showed a batch that had died.
   *
   * @param batchId an id to look up even if its batch has finished
   */
  boolean recover(Session session, @Nullable String batchId) {
    return log.recover(session, Stream.ofNullable(batchId).toList(), () -> fence(session));
  }

  /** Stops a dead batch's writes to satellites. Its late writes to hubs and links do no harm. */
  private void fence(Session session) {
    List<TableName> tables =
        source.mapping().satellites().stream()
            .flatMap(satellite -> Stream.of(satellite.table(), satellite.seenTable()))
            .map(vault.layout()::write)
            .toList();
    services.engine().locks().fence(session, tables, services.lockTimeout());
  }

  @Override
  public void close() {
    lock.close();
  }
}
