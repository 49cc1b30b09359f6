package io.hubline.postgres;

import io.hubline.EngineException;
import io.hubline.spi.Locks;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Session;
import io.hubline.spi.TableName;
import io.hubline.spi.UniqueInsert;
import io.hubline.support.Retry;
import io.hubline.support.jdbc.SqlStates;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Locks that the server frees when their connection ends. An engine's leases share one connection,
 * which runs nothing else, so that they take little from a service's pool.
 */
final class AdvisoryLocks implements Locks, AutoCloseable {
  private final Supplier<PostgresSession> sessions;
  private final Map<Long, Held> held = new HashMap<>();
  private @Nullable PostgresSession holder;

  AdvisoryLocks(Supplier<PostgresSession> sessions) {
    this.sessions = sessions;
  }

  /** Returns the key of the lock that a table's writers take. */
  static long key(TableName table) {
    return key(table.schema(), table.name());
  }

  private static long key(SchemaName schema, String name) {
    String text = "hubline " + schema.name() + " " + name;
    return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).getMostSignificantBits()
        & Long.MAX_VALUE;
  }

  /** Whoever writes to a vault takes one of its locks first, so a restore is noticed here. */
  @Override
  public Lease acquire(SchemaName schema, String name, Duration timeout) {
    try (Session session = sessions.get()) {
      new Restores(session, schema, timeout).settle();
    }
    Held lease = new Held(key(schema, name), "the lock " + schema.table(name));
    new Retry(lease.subject, timeout).run(() -> take(lease));
    return lease;
  }

  private synchronized void take(Held lease) {
    // The server lets one connection take a lock twice.
    if (held.containsKey(lease.key) || !ask("pg_try_advisory_lock(" + lease.key + ")")) {
      giveBackIfIdle();
      throw new Retry.Busy(", which another load or deploy holds");
    }
    held.put(lease.key, lease);
  }

  /** Runs a function on the leases' connection. If that fails, all of them are lost. */
  private boolean ask(String function) {
    if (holder == null) {
      holder = sessions.get();
    }
    try {
      return Boolean.parseBoolean(holder.query("select " + function).text(0, 0));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private void giveBackIfIdle() {
    if (holder != null && held.isEmpty()) {
      holder.close();
      holder = null;
    }
  }

  @Override
  public boolean isHeld(SchemaName schema, String name) {
    long key = key(schema, name);
    String holders =
        "select 1 from pg_locks where locktype = 'advisory' and granted and objsubid = 1"
            + " and classid = %s and objid = %s".formatted(key >>> 32, key & 0xffffffffL)
            + " and database = (select oid from pg_database where datname = current_database())";
    try (Session session = sessions.get()) {
      return session.query(holders).size() > 0;
    }
  }

  /** The lock ends with the insert's own transaction, so it cannot be lost before the commit. */
  @Override
  public void insertExclusively(Session session, UniqueInsert insert, Duration timeout) {
    inTransaction(
        session,
        insert.table(),
        timeout,
        () -> session.executeAll(PostgresDialect.INSTANCE.exclusiveInsert(insert)));
  }

  /** Runs work in a transaction that holds the lock of a table's writers. */
  static void inTransaction(Session session, TableName table, Duration timeout, Runnable work) {
    long millis = Math.max(1, Math.min(Integer.MAX_VALUE, TimeUnit.MILLISECONDS.convert(timeout)));
    long key = key(table);
    try {
      session.inTransaction(
          () -> {
            session.execute(
                "set local lock_timeout = %s; select pg_advisory_xact_lock(%s)"
                    .formatted(millis, key));
            work.run();
          });
    } catch (EngineException e) {
      throw SqlStates.of(e).equals(PostgresSession.LOCK_TIMEOUT)
          ? new EngineException(
              "Timed out after " + millis + " ms waiting for the lock " + table, e)
          : e;
    }
  }

  /** Frees every lock, by ending the connection. */
  @Override
  public synchronized void close() {
    held.clear();
    if (holder != null) {
      holder.spoil();
    }
    giveBackIfIdle();
  }

  private final class Held implements Lease {
    private final long key;
    private final String subject;

    Held(long key, String subject) {
      this.key = key;
      this.subject = subject;
    }

    /** Asks the server, as a restart also empties the unlogged tables that a batch is staged in. */
    @Override
    public void verify() {
      synchronized (AdvisoryLocks.this) {
        String lost = "Lost " + subject + ", as its connection to PostgreSQL ended. Run it again";
        if (!equals(held.get(key))) {
          throw new EngineException(lost);
        }
        try {
          ask("true");
        } catch (EngineException e) {
          throw new EngineException(lost, e);
        }
      }
    }

    @Override
    public void close() {
      synchronized (AdvisoryLocks.this) {
        if (held.remove(key, this)) {
          try {
            ask("pg_advisory_unlock(" + key + ")");
          } catch (EngineException e) {
            LoggerFactory.getLogger(AdvisoryLocks.class)
                .debug("{} ended with its connection", subject, e);
          }
          giveBackIfIdle();
        }
      }
    }
  }
}
