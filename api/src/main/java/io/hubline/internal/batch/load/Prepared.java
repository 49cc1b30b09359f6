package io.hubline.internal.batch.load;

import io.hubline.internal.batch.check.Expected;
import io.hubline.internal.model.Target;
import io.hubline.internal.sql.run.Services;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.journal.Counts;
import io.hubline.spi.Locks;
import io.hubline.spi.Session;
import io.hubline.spi.UniqueInsert;
import java.util.List;
import java.util.Optional;

/**
 * What one batch will write to one table. Repeating the batch after any part of that gives the same
 * result.
 *
 * @param newKeys the insert of a hub or link, if it lacks a staged key
 * @param inserts the inserts of a satellite and its seen table, in order
 * @param changes at most how many of a satellite's stored series get another state
 * @param expected what the table must hold afterwards
 * @param quarantined the keys or positions whose rows are kept out of the table
 * @param counts all but the inserted and total rows, which the checks take from the table itself
 */
public record Prepared(
    Target target,
    Optional<UniqueInsert> newKeys,
    List<String> inserts,
    long changes,
    Expected expected,
    Optional<Conflicts> quarantined,
    Counts counts) {

  /** Writes, for as long as the source's lock is held. */
  public void write(Session session, Vault vault, Services services, Locks.Lease lease) {
    if (newKeys.isPresent() || !inserts.isEmpty()) {
      services
          .engine()
          .upkeep()
          .aroundInserts(
              session,
              vault.layout().write(target.table()),
              counts.distinct(),
              () -> insert(session, services, lease));
    }
  }

  private void insert(Session session, Services services, Locks.Lease lease) {
    newKeys.ifPresent(
        insert -> {
          lease.verify();
          services.engine().locks().insertExclusively(session, insert, services.lockTimeout());
        });
    for (String insert : inserts) {
      lease.verify();
      session.execute(lease.guarded(insert));
    }
  }
}
