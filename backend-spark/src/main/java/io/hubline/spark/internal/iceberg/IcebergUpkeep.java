package io.hubline.spark.internal.iceberg;

import io.hubline.EngineException;
import io.hubline.spark.internal.runtime.SparkErrors;
import io.hubline.spi.Catalog;
import io.hubline.spi.Rows;
import io.hubline.spi.Session;
import io.hubline.spi.Syntax;
import io.hubline.spi.TableName;
import io.hubline.spi.Upkeep;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Expires and compacts by Iceberg's procedures, which Spark Connect reaches too. Expiry comes
 * first, so the files that a running statement reads outlast their compaction until the next call.
 */
final class IcebergUpkeep implements Upkeep {
  private final Catalog catalog;
  private final Syntax syntax;
  private final History.Reader histories;

  IcebergUpkeep(Catalog catalog, Syntax syntax, History.Reader histories) {
    this.catalog = catalog;
    this.syntax = syntax;
    this.histories = histories;
  }

  @Override
  public List<String> maintain(Session session, TableName name, Set<String> needed) {
    TableName table = catalog.resolve(name.schema()).table(name.name());
    List<String> done = new ArrayList<>();
    histories
        .read(session, table)
        .filter(history -> history.byId().size() > 1)
        .ifPresent(
            history -> {
              expire(session, table, history, needed).ifPresent(done::add);
              compact(session, table).ifPresent(done::add);
            });
    return done;
  }

  private Optional<String> expire(
      Session session, TableName table, History history, Set<String> needed) {
    SnapshotInfo current = history.current();
    Set<Long> unneeded =
        history.byId().values().stream()
            .filter(snapshot -> current != null && snapshot.millis() < current.millis())
            .filter(
                snapshot -> needed.stream().noneMatch(point -> SnapshotDiff.needs(point, snapshot)))
            .map(SnapshotInfo::id)
            .collect(Collectors.toCollection(TreeSet::new));
    if (!unneeded.isEmpty()) {
      unneeded.removeAll(
          SnapshotRetention.read(session, syntax.name(table)).kept(history, Instant.now()));
    }
    if (unneeded.isEmpty()) {
      return Optional.empty();
    }
    String ids = unneeded.stream().map(id -> id + "L").collect(Collectors.joining(", "));
    try {
      // With no time given, the needed snapshots that are past their retention would go too.
      call(
          session,
          "expire_snapshots",
          table,
          "older_than => timestamp_ltz '1970-01-02', snapshot_ids => array(" + ids + ")");
    } catch (EngineException e) {
      if (SparkErrors.mentions(e, "GC is disabled")) {
        return Optional.of(
            "left the snapshots of " + table.name() + " to the catalog, as gc.enabled is false");
      }
      throw e;
    }
    return Optional.of(
        "expired "
            + unneeded.size()
            + " of the "
            + history.byId().size()
            + " snapshots of "
            + table.name());
  }

  /** A file with even one deleted row is rewritten, so that an erased value leaves it. */
  private Optional<String> compact(Session session, TableName table) {
    Rows files =
        call(session, "rewrite_data_files", table, "options => map('delete-file-threshold', '1')");
    return files.number(0, 0) == 0
        ? Optional.empty()
        : Optional.of(
            "compacted "
                + files.number(0, 0)
                + " of the files of "
                + table.name()
                + " into "
                + files.number(0, 1));
  }

  private Rows call(Session session, String procedure, TableName table, String arguments) {
    return session.query(
        "call %s.system.%s(table => %s, %s)"
            .formatted(
                syntax.quote(Objects.requireNonNull(table.schema().catalog())),
                procedure,
                syntax.literal(syntax.name(table)),
                arguments));
  }

  @Override
  public List<String> remainsAfterErasure(List<TableName> tables) {
    return List.of(
        "Older Iceberg snapshots of the tables in "
            + Upkeep.schemasOf(tables)
            + " still hold the erased values. To remove their files, run hubline maintain, also with --env for each environment, let each source load once, and run it again"
            + " when the tables' snapshot retention has passed: five days, unless history.expire.max-snapshot-age-ms says otherwise."
            + " The snapshots of tags and branches stay until those are dropped, and your storage may keep versions of deleted files.");
  }
}
