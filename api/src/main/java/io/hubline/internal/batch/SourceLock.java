package io.hubline.internal.batch;

import io.hubline.Batch;
import io.hubline.RefusedException;
import io.hubline.internal.batch.stage.Facts;
import io.hubline.internal.model.Source;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.sql.run.Services;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.journal.BatchEvent;
import io.hubline.internal.vault.journal.BatchLog;
import io.hubline.spi.Locks;
import io.hubline.spi.Session;
import io.hubline.spi.TableName;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A source's held lock, and what the journal says of the source's batches. */
final class SourceLock implements AutoCloseable {
  private static final DateTimeFormatter ID =
      DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss-SSSSSS", Locale.ROOT);

  private final Services services;
  private final Vault vault;
  private final Source source;
  private final Locks.Lease lease;
  private final Facts facts;
  private final BatchLog log;
  private final List<BatchEvent> events = new ArrayList<>();
  private LocalDateTime lastLoad;
  private long lastEvent;

  SourceLock(
      Services services,
      Vault vault,
      Source source,
      Locks.Lease lease,
      LocalDateTime floor,
      Facts facts) {
    this.facts = facts;
    this.services = services;
    this.vault = vault;
    this.source = source;
    this.lease = lease;
    this.log = new BatchLog(vault);
    this.lastLoad = floor;
  }

  /** Reads the journal. With the lock held, a batch that has started must be dead. */
  boolean findDeadBatches(Session session, @Nullable String batchId) {
    events.clear();
    log.relevant(session, source.name(), batchId).forEach(this::remember);
    List<BatchEvent> dead =
        unfinished().stream().filter(batch -> batch.status() == Batch.Status.STARTED).toList();
    if (!dead.isEmpty()) {
      fence(session);
    }
    dead.forEach(batch -> record(session, batch.then(nextEvent(), Batch.Status.INTERRUPTED)));
    return !dead.isEmpty();
  }

  /** Hubs and links are safe from any writer, but satellites only under this lock. */
  private void fence(Session session) {
    List<TableName> tables =
        source.mapping().satellites().stream()
            .flatMap(satellite -> Stream.of(satellite.table(), satellite.seenTable()))
            .map(vault.layout()::write)
            .toList();
    services.engine().locks().fence(session, tables, services.lockTimeout());
  }

  private void remember(BatchEvent event) {
    events.add(event);
    lastEvent = Math.max(lastEvent, event.event());
    lastLoad = Collections.max(List.of(lastLoad, event.loadTs()));
  }

  Services services() {
    return services;
  }

  Vault vault() {
    return vault;
  }

  Source source() {
    return source;
  }

  Facts facts() {
    return facts;
  }

  Locks.Lease lease() {
    return lease;
  }

  /** Returns a load time that is later than the source's last, whatever the clock says. */
  LocalDateTime nextLoadTime() {
    lastLoad = Collections.max(List.of(services.now(), lastLoad.plus(1, ChronoUnit.MICROS)));
    return lastLoad;
  }

  String newBatchId(LocalDateTime loadTs) {
    return source.name() + "-" + ID.format(loadTs);
  }

  /** Never gives a number twice, as a write that seemed to fail may have committed. */
  long nextEvent() {
    return ++lastEvent;
  }

  /** Records an event, in one request with the journal statements that must come before it. */
  void record(Session session, BatchEvent event, String... before) {
    lease.verify();
    session.executeAll(Sql.all(List.of(before), List.of(log.insert(event, services.now()))));
    remember(event);
  }

  /** Returns a batch's latest state, if it is unfinished or was asked for. */
  Optional<BatchEvent> batch(String batchId) {
    return last(event -> event.batchId().equals(batchId))
        .filter(batch -> batch.status() != Batch.Status.RETRACTED);
  }

  /** Refuses to go on while the source's tables are half-way through a retraction. */
  void requireNoRetraction() {
    List<String> ids =
        unfinished().stream()
            .filter(batch -> batch.status() == Batch.Status.RETRACTING)
            .map(BatchEvent::batchId)
            .toList();
    if (!ids.isEmpty()) {
      throw new RefusedException(
          "Cannot load source %1$s: a retraction was interrupted. Finish it with: hubline retract %1$s %2$s"
              .formatted(source.name(), String.join(" ", ids)));
    }
  }

  Optional<BatchEvent> last(Predicate<BatchEvent> wanted) {
    return events.stream().filter(wanted).reduce((earlier, later) -> later);
  }

  /** Returns the latest state of each unfinished batch, oldest first. */
  List<BatchEvent> unfinished() {
    Map<String, BatchEvent> latest = new LinkedHashMap<>();
    events.forEach(event -> latest.put(event.batchId(), event));
    return latest.values().stream().filter(batch -> !batch.finished()).toList();
  }

  /** Returns the landing batch that has not finished, if there is one. */
  Optional<BatchEvent> pending() {
    return last(event -> event.stage() != null).filter(batch -> !batch.finished());
  }

  /** Returns the load times of the attempts that have written since a batch last finished. */
  List<LocalDateTime> unsettled() {
    return events.stream()
        .filter(event -> event.status() == Batch.Status.INTERRUPTED)
        .filter(event -> last(later -> later.loaded() && later.event() > event.event()).isEmpty())
        .map(BatchEvent::loadTs)
        .distinct()
        .toList();
  }

  @Override
  public void close() {
    lease.close();
  }
}
