package io.hubline.internal.undo.retract;

import io.hubline.internal.model.Source;
import io.hubline.internal.model.Target;
import io.hubline.internal.model.VaultReads;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.journal.AttemptLog;
import io.hubline.spi.Session;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The business-vault sources that read what a retraction changes. */
final class Readers {
  private final Vault vault;
  private final VaultReads reads;

  Readers(Vault vault) {
    this.vault = vault;
    this.reads = new VaultReads(vault.model());
  }

  /** Returns the sources that read any table which a source feeds. */
  List<String> of(Source source) {
    return reads.readers(targets(source)).stream().map(Source::name).toList();
  }

  /**
   * Returns the ids of the batches that may hold something made of some rows, by source and oldest
   * first. What those batches loaded is followed in turn.
   *
   * @param tables the tables that have the rows
   * @param retracted the attempts that wrote them, oldest first
   */
  Map<String, List<String>> affectedBatches(
      Session session, Set<String> tables, List<AttemptLog.Written> retracted) {
    Map<String, List<AttemptLog.Written>> affected = new LinkedHashMap<>();
    follow(session, tables, retracted.get(0).began(), affected);
    Map<String, List<String>> ids = new LinkedHashMap<>();
    affected.forEach(
        (source, attempts) ->
            ids.put(
                source,
                attempts.stream()
                    .filter(written -> !retracted.contains(written))
                    .map(written -> written.attempt().batchId())
                    .distinct()
                    .toList()));
    ids.values().removeIf(List::isEmpty);
    return ids;
  }

  private void follow(
      Session session,
      Set<String> tables,
      LocalDateTime since,
      Map<String, List<AttemptLog.Written>> affected) {
    for (Source reader : reads.readers(tables)) {
      List<AttemptLog.Written> attempts =
          new AttemptLog(vault).endedSince(session, reader.name(), since);
      // An earlier time only adds attempts, so a circle of sources comes to an end.
      if (attempts.size() > affected.getOrDefault(reader.name(), List.of()).size()) {
        affected.put(reader.name(), attempts);
        LocalDateTime began = attempts.get(0).began();
        follow(session, targets(reader), began.isAfter(since) ? began : since, affected);
      }
    }
  }

  private static Set<String> targets(Source source) {
    return source.mapping().targets().stream().map(Target::table).collect(Collectors.toSet());
  }
}
