package io.hubline.support;

import io.hubline.EngineException;
import io.hubline.spi.Locks;
import io.hubline.spi.SchemaName;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Named locks for an engine that has none. A holder renews its claim in the background, so the lock
 * of one that dies is free when the term runs out. Thread-safe.
 */
public final class Leases implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Leases.class);
  private static final int RENEWALS_PER_TERM = 4;

  private final LeaseStore store;
  private final Duration term;
  private final Set<Held> held = ConcurrentHashMap.newKeySet();

  public Leases(LeaseStore store, Duration term) {
    this.store = store;
    this.term = term;
  }

  /** Does what {@link Locks#acquire} describes. */
  public Locks.Lease acquire(SchemaName schema, String name, Duration timeout) {
    LeaseStore.Claim claim =
        new LeaseStore.Claim(
            schema, name, "process " + ProcessHandle.current().pid() + "/" + UUID.randomUUID());
    Retry retry = new Retry("the lock " + schema.table(name), timeout);
    while (true) {
      long asked = System.nanoTime();
      if (take(claim)) {
        Held lease = new Held(claim, asked);
        held.add(lease);
        lease.heartbeat.start();
        return lease;
      }
      // Waiting only reads, so it does not get in the way of the holder's renewals.
      retry.run(
          () -> {
            Optional<String> holder = store.holder(schema, name);
            if (holder.isPresent()) {
              throw new Retry.Busy(", which " + holder.get() + " holds");
            }
          });
    }
  }

  private boolean take(LeaseStore.Claim claim) {
    try {
      return store.take(claim, term);
    } catch (RuntimeException e) {
      // The claim may have been recorded all the same.
      release(claim);
      throw e;
    }
  }

  /** Does what {@link Locks#isHeld} describes. */
  public boolean isHeld(SchemaName schema, String name) {
    return store.holder(schema, name).isPresent();
  }

  /** Runs on an interrupted thread too, or cancelled work would block others for a whole term. */
  private void release(LeaseStore.Claim claim) {
    boolean interrupted = Thread.interrupted();
    try {
      store.release(claim);
    } catch (RuntimeException e) {
      LOG.warn(
          "Cannot release the lock {}, which frees itself within {} s: {}",
          claim.schema().table(claim.name()),
          term.toSeconds(),
          e.getMessage());
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Releases the locks that are still held. */
  @Override
  public void close() {
    held.forEach(Held::close);
  }

  private final class Held implements Locks.Lease {
    private final LeaseStore.Claim claim;
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread heartbeat;

    /** When the current term was asked for, which is no later than when it began. */
    private volatile long since;

    private volatile boolean lost;

    Held(LeaseStore.Claim claim, long since) {
      this.claim = claim;
      this.since = since;
      this.heartbeat = new Thread(this::beat, "hubline-lease-" + claim.name());
      heartbeat.setDaemon(true);
    }

    private void beat() {
      long interval = term.toNanos() / RENEWALS_PER_TERM;
      try {
        while (!lost && !closed.await(interval, TimeUnit.NANOSECONDS)) {
          try {
            renew();
          } catch (RuntimeException e) {
            LOG.debug("Cannot renew the lock {} now", claim.name(), e);
          }
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }

    private synchronized void renew() {
      long asked = System.nanoTime();
      if (store.renew(claim, term)) {
        since = asked;
      } else {
        lost = true;
      }
    }

    /** Leaves at least half a term for the write that follows. */
    @Override
    public void verify() {
      if (!lost && System.nanoTime() - since > term.toNanos() / 2) {
        renew();
      }
      if (lost) {
        throw new EngineException(
            "Lost the lock "
                + claim.schema().table(claim.name())
                + ", which was not renewed within "
                + term.toSeconds()
                + " s");
      }
    }

    @Override
    public String guarded(String insert) {
      return store.guarded(claim, insert);
    }

    @Override
    public void close() {
      if (held.remove(this)) {
        lost = true;
        closed.countDown();
        release(claim);
      }
    }
  }
}
