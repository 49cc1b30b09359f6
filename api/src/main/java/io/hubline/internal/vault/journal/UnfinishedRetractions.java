package io.hubline.internal.vault.journal;

import io.hubline.RefusedException;
import io.hubline.internal.model.Source;
import io.hubline.internal.model.Target;
import io.hubline.internal.sql.run.Services;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import io.hubline.spi.Locks;
import io.hubline.spi.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The retractions that have begun and not ended. Until they end, their tables lack rows. */
public final class UnfinishedRetractions {
  private final Services services;
  private final Vault vault;

  /** Takes the vault as its manifest describes it. */
  public UnfinishedRetractions(Services services, Vault vault) {
    this.services = services;
    this.vault = vault;
  }

  /** Returns the ids of their batches by source, if that source feeds one of some tables. */
  public Map<String, List<String>> of(Session session, Set<String> tables) {
    Map<String, List<String>> batches = new TreeMap<>();
    if (!tables.isEmpty()) {
      new BatchLog(vault)
          .retracting(session).stream()
              .filter(batch -> tables.stream().anyMatch(table -> feeds(batch.source(), table)))
              .forEach(
                  batch ->
                      batches
                          .computeIfAbsent(batch.source(), any -> new ArrayList<>())
                          .add(batch.batchId()));
    }
    return batches;
  }

  /** A source that the model lacks may have fed any hub or link. */
  private boolean feeds(String source, String table) {
    TableShape shape = vault.tables().get(table);
    Source declared = vault.model().sources().get(source);
    if (shape == null || !shape.isList()) {
      return shape != null && source.equals(shape.traits().get(TableShape.SOURCE));
    }
    return declared == null
        || declared.mapping().targets().stream().map(Target::table).anyMatch(table::equals);
  }

  /**
   * Waits for the running retractions from some tables. The caller must hold no source's lock.
   *
   * @param action the start of a refusal, such as "Cannot load source scores"
   * @throws RefusedException if one was interrupted
   */
  public void await(Set<String> tables, String action) {
    for (String source : now(tables).keySet()) {
      try (Locks.Lease lease = SourceLock.acquire(services, vault, source)) {
        lease.verify();
        List<String> batches = now(tables).get(source);
        if (batches != null) {
          throw new RefusedException(
              "%s: it reads what source %s loads, whose retraction was interrupted. Finish it with: hubline retract %s %s"
                  .formatted(action, source, source, String.join(" ", batches)));
        }
      }
    }
  }

  private Map<String, List<String>> now(Set<String> tables) {
    return services.runner().withSession(session -> of(session, tables));
  }
}
