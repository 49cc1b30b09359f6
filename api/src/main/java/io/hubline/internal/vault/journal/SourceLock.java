package io.hubline.internal.vault.journal;

import io.hubline.internal.sql.run.Services;
import io.hubline.internal.vault.Vault;
import io.hubline.spi.Locks;

/** The lock that lets one process at a time write a source's satellites and its log. */
public final class SourceLock {
  private SourceLock() {}

  public static String nameOf(String source) {
    return "source_" + source;
  }

  /** Waits for the lock. */
  public static Locks.Lease acquire(Services services, Vault vault, String source) {
    return services.lock(vault.schema(), nameOf(source));
  }

  /** Returns whether any process holds the lock now. */
  public static boolean isHeld(Locks locks, Vault vault, String source) {
    return locks.isHeld(vault.schema(), nameOf(source));
  }
}
