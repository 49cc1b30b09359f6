package io.hubline.duckdb;

import io.hubline.CancelledException;
import io.hubline.ColumnType;
import io.hubline.spi.RowSource;
import io.hubline.spi.Session;
import io.hubline.spi.TableName;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Fills a new table. Another thread inserts one parcel while the caller reads the next, and no
 * insert outlives {@link #close}.
 */
final class ParcelSink implements RowSource.Sink, AutoCloseable {
  private final Session session;
  private final TableName table;
  private final String columnList;
  private Parcel parcel;
  private Parcel spare;
  private CompletableFuture<?> inserting = CompletableFuture.completedFuture(null);

  /** Takes a session that nobody else uses until the sink is closed. */
  ParcelSink(Session session, TableName table, String columnList, List<ColumnType> types) {
    this.session = session;
    this.table = table;
    this.columnList = columnList;
    this.parcel = new Parcel(types);
    this.spare = new Parcel(types);
  }

  @Override
  public void reset() {
    awaitInsert();
    parcel.clear();
    session.execute(
        "create or replace table " + DuckDbSyntax.INSTANCE.name(table) + " " + columnList);
  }

  @Override
  public void accept(@Nullable Object[] row) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancelledException("Cancelled while reading rows");
    }
    parcel.add(row);
    if (parcel.isFull()) {
      awaitInsert();
      Parcel full = parcel;
      parcel = spare;
      parcel.clear();
      spare = full;
      inserting =
          CompletableFuture.runAsync(
              () -> ParcelFunction.insert(session, table, full),
              insert -> new Thread(insert, "hubline-insert").start());
    }
  }

  /** Writes the last rows, and returns when all are in the table. */
  void finish() {
    awaitInsert();
    ParcelFunction.insert(session, table, parcel);
  }

  /** An insert is short, so even an interrupted thread waits for it. */
  private void awaitInsert() {
    try {
      inserting.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  /** A failure that nobody has asked for comes after the reader's own, and is dropped. */
  @Override
  public void close() {
    inserting.exceptionally(failure -> null).join();
  }
}
