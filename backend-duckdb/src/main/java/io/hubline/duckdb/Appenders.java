package io.hubline.duckdb;

import io.hubline.CancelledException;
import io.hubline.ColumnType;
import io.hubline.spi.RowSource;
import io.hubline.spi.Syntax;
import io.hubline.spi.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Fills a new table from a few threads, because appending a row takes three times as long as
 * parsing it. The rows arrive in any order. No thread outlives {@link #close}.
 */
final class Appenders implements RowSource.Sink, AutoCloseable {
  private static final Syntax SYNTAX = DuckDbSyntax.INSTANCE;
  private static final int THREADS = Math.min(3, Runtime.getRuntime().availableProcessors());
  private static final int PARCEL_ROWS = 2_048;

  /** Keeps the heap that waiting rows take small, however long their texts are. */
  private static final int PARCEL_CHARS = 1 << 20;

  private final Database database;
  private final DuckDbSession session;
  private final TableName table;
  private final Map<String, ColumnType> columns;

  /** An empty parcel tells one thread to end. */
  private final BlockingQueue<List<@Nullable Object[]>> parcels = new LinkedBlockingQueue<>();

  private final Semaphore room = new Semaphore(2 * THREADS);

  private final List<Thread> threads = new ArrayList<>();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private List<@Nullable Object[]> parcel = new ArrayList<>();
  private long chars;

  Appenders(
      Database database, DuckDbSession session, TableName table, Map<String, ColumnType> columns) {
    this.database = database;
    this.session = session;
    this.table = table;
    this.columns = columns;
  }

  @Override
  public void reset() {
    close();
    throwFailure();
    parcel.clear();
    chars = 0;
    session.execute(
        columns.entrySet().stream()
            .map(column -> SYNTAX.quote(column.getKey()) + " " + SYNTAX.type(column.getValue()))
            .collect(
                Collectors.joining(
                    ", ", "create or replace table " + SYNTAX.name(table) + " (", ")")));
  }

  @Override
  public void accept(@Nullable Object[] row) {
    if (Thread.currentThread().isInterrupted()) {
      throw cancelled();
    }
    @Nullable Object[] copy = row.clone();
    for (int column = 0; column < copy.length; column++) {
      if (copy[column] instanceof String text) {
        chars += text.length();
      } else if (copy[column] instanceof byte[] bytes) {
        chars += bytes.length;
        // A caller's iterator may fill the same array again.
        copy[column] = bytes.clone();
      }
    }
    parcel.add(copy);
    if (parcel.size() == PARCEL_ROWS || chars >= PARCEL_CHARS) {
      handOver();
    }
  }

  private void handOver() {
    throwFailure();
    if (threads.size() < THREADS) {
      Thread thread = new Thread(this::work, "hubline-append");
      thread.start();
      threads.add(thread);
    }
    try {
      room.acquire();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw cancelled();
    }
    parcels.add(parcel);
    parcel = new ArrayList<>();
    chars = 0;
  }

  private void work() {
    try (DuckDbSession own = new DuckDbSession(database)) {
      // Outside a transaction the appender commits every 2,048 rows, which doubles its time.
      own.inTransaction(() -> drain(own));
    } catch (RuntimeException | Error e) {
      failure.compareAndSet(null, e);
      room.release();
    }
  }

  private void drain(DuckDbSession own) {
    try (Appending out = new Appending(own, table, columns)) {
      for (List<@Nullable Object[]> rows = parcels.take(); !rows.isEmpty(); rows = parcels.take()) {
        room.release();
        rows.forEach(out::append);
      }
      out.flush();
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  private static CancelledException cancelled() {
    return new CancelledException("Cancelled while reading rows");
  }

  /** Writes the last rows, and returns when all are in the table. */
  void finish() {
    try (Appending out = new Appending(session, table, columns)) {
      parcel.forEach(out::append);
      out.flush();
    }
    close();
    throwFailure();
  }

  private void throwFailure() {
    Throwable thrown = failure.get();
    if (thrown instanceof Error error) {
      throw error;
    } else if (thrown != null) {
      throw (RuntimeException) thrown;
    }
  }

  @Override
  public void close() {
    threads.forEach(thread -> parcels.add(List.of()));
    boolean interrupted = false;
    while (!threads.isEmpty()) {
      try {
        threads.get(0).join();
        threads.remove(0);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
