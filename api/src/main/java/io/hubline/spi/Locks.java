package io.hubline.spi;

import java.time.Duration;
import java.util.List;

/**
 * Exclusion across threads and processes. A holder that dies frees its lock with no person's help.
 * A time-out is an {@link io.hubline.EngineException} that names the lock, and an interrupted wait
 * an {@link io.hubline.CancelledException}.
 */
public interface Locks {
  /**
   * Waits for a named lock, such as {@code deploy} or {@code source_orders}. Locks are not
   * re-entrant.
   *
   * @param schema a schema on which {@link Ddl#prepareVault} has run
   * @param name lower-case letters, digits and underscores
   */
  Lease acquire(SchemaName schema, String name, Duration timeout);

  /** Returns whether a live holder has the lock, without waiting long. */
  boolean isHeld(SchemaName schema, String name);

  /**
   * Inserts new keys such that no other writer, even one that stalled, adds the same ones. A writer
   * whose view of the table is outdated waits, or runs the query again.
   */
  void insertExclusively(Session session, UniqueInsert insert, Duration timeout);

  /**
   * Makes sure that no insert which a dead holder has already sent commits to these tables later.
   * It is for an engine on which a statement can outlive its client's lock.
   */
  default void fence(Session session, List<TableName> tables, Duration timeout) {}

  /** A held lock. Any thread may use it. */
  interface Lease extends AutoCloseable {
    /** Throws if the lock has been lost to another holder. Called before each write, so cheap. */
    void verify();

    /**
     * Returns an insert, changed so that it fails if the engine starts it after the lock was lost.
     * It is for an engine whose {@link Locks#fence} stops only the inserts that have started.
     *
     * @param insert of the form {@code insert into TABLE (COLUMNS) QUERY}
     */
    default String guarded(String insert) {
      return insert;
    }

    @Override
    void close();
  }
}
