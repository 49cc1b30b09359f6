package io.hubline.support;

import io.hubline.spi.SchemaName;
import java.time.Duration;
import java.util.Optional;

/**
 * Where {@link Leases} records who holds a lock. Each method is atomic, and a claim whose term has
 * run out counts as none. Thread-safe.
 */
public interface LeaseStore {
  /**
   * One attempt to hold a lock.
   *
   * @param holder never used for another claim
   */
  record Claim(SchemaName schema, String name, String holder) {}

  /** Gives the lock to the claim unless another has it, and returns whether the claim has it. */
  boolean take(Claim claim, Duration term);

  /** Starts the claim's term again, and returns false if it has lost the lock. */
  boolean renew(Claim claim, Duration term);

  /** Frees the lock if the claim has it. */
  void release(Claim claim);

  /** Returns who has the lock. */
  Optional<String> holder(SchemaName schema, String name);

  /** Does what {@link io.hubline.spi.Locks.Lease#guarded} describes, for a claim. */
  default String guarded(Claim claim, String insert) {
    return insert;
  }
}
