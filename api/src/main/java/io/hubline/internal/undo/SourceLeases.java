package io.hubline.internal.undo;

import io.hubline.internal.sql.run.Services;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.journal.SourceLock;
import io.hubline.spi.Locks;
import io.hubline.spi.Session;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** The locks of several sources of one vault. They are taken in the order that a deploy uses. */
public final class SourceLeases implements Locks.Lease {
  private final Map<String, Locks.Lease> leases = new ConcurrentHashMap<>();

  private SourceLeases() {}

  /** Waits for the running loads of these sources, and keeps further ones out. */
  public static SourceLeases take(Services services, Vault vault, Collection<String> sources) {
    SourceLeases held = new SourceLeases();
    try {
      for (String source : new TreeSet<>(sources)) {
        held.leases.put(source, SourceLock.acquire(services, vault, source));
      }
      return held;
    } catch (RuntimeException e) {
      held.close();
      throw e;
    }
  }

  public Set<String> sources() {
    return Set.copyOf(leases.keySet());
  }

  /** Lets every other source load again. */
  public void releaseAllBut(Predicate<String> kept) {
    List.copyOf(leases.keySet()).stream().filter(kept.negate()).forEach(this::release);
  }

  private void release(String source) {
    Objects.requireNonNull(leases.remove(source)).close();
  }

  /** Runs a statement, unless a lock has been lost. */
  public void execute(Session session, String statement) {
    verify();
    session.execute(statement);
  }

  @Override
  public void verify() {
    leases.values().forEach(Locks.Lease::verify);
  }

  @Override
  public String guarded(String insert) {
    String guarded = insert;
    for (Locks.Lease lease : leases.values()) {
      guarded = lease.guarded(guarded);
    }
    return guarded;
  }

  @Override
  public void close() {
    List.copyOf(leases.keySet()).forEach(this::release);
  }
}
