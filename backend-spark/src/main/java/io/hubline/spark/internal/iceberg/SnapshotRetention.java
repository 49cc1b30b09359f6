package io.hubline.spark.internal.iceberg;

import io.hubline.spi.Rows;
import io.hubline.spi.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The snapshots that a table's owner has asked to keep. Iceberg applies these rules only when it
 * picks the snapshots itself, and not to those that are expired by their ids.
 *
 * @param ofTable holds for a snapshot that is on no branch
 */
record SnapshotRetention(Policy ofTable, List<Branch> branches, Set<Long> tagged) {
  private static final Policy ICEBERGS_DEFAULT = new Policy(1, Duration.ofDays(5).toMillis());

  /** Keeps a number of the newest snapshots, and all that are young enough. */
  record Policy(long minSnapshots, long maxAgeMillis) {
    Policy overriddenBy(@Nullable String count, @Nullable String age) {
      return new Policy(
          count == null ? minSnapshots : Long.parseLong(count),
          age == null ? maxAgeMillis : Long.parseLong(age));
    }

    boolean isYoung(SnapshotInfo snapshot, Instant now) {
      return now.toEpochMilli() - snapshot.millis() <= maxAgeMillis;
    }
  }

  record Branch(long head, Policy policy) {}

  static SnapshotRetention read(Session session, String table) {
    Map<String, @Nullable String> properties = new HashMap<>();
    Rows shown = session.query("show tblproperties " + table);
    for (int row = 0; row < shown.size(); row++) {
      properties.put(String.valueOf(shown.text(row, 0)), shown.text(row, 1));
    }
    Policy ofTable =
        ICEBERGS_DEFAULT.overriddenBy(
            properties.get("history.expire.min-snapshots-to-keep"),
            properties.get("history.expire.max-snapshot-age-ms"));
    Rows refs =
        session.query(
            "select type, snapshot_id, min_snapshots_to_keep, max_snapshot_age_in_ms from "
                + table
                + ".refs");
    List<Branch> branches = new ArrayList<>();
    Set<Long> tagged = new HashSet<>();
    for (int row = 0; row < refs.size(); row++) {
      long head = refs.number(row, 1);
      if ("BRANCH".equals(refs.text(row, 0))) {
        branches.add(new Branch(head, ofTable.overriddenBy(refs.text(row, 2), refs.text(row, 3))));
      } else {
        tagged.add(head);
      }
    }
    return new SnapshotRetention(ofTable, branches, tagged);
  }

  /** Returns the ids of the snapshots that must not expire yet. */
  Set<Long> kept(History history, Instant now) {
    Set<Long> kept = new HashSet<>(tagged);
    Map<Long, SnapshotInfo> onNoBranch = new HashMap<>(history.byId());
    for (Branch branch : branches) {
      SnapshotInfo snapshot = history.byId().get(branch.head());
      if (snapshot == null) {
        // The branch has moved on since the history was read, so its ancestors are not known.
        return history.byId().keySet();
      }
      for (long newer = 0; snapshot != null; newer++) {
        onNoBranch.remove(snapshot.id());
        if (newer < branch.policy().minSnapshots() || branch.policy().isYoung(snapshot, now)) {
          kept.add(snapshot.id());
        }
        Long parent = snapshot.parent();
        snapshot = parent == null ? null : history.byId().get(parent);
      }
    }
    onNoBranch.values().stream()
        .filter(snapshot -> ofTable.isYoung(snapshot, now))
        .forEach(snapshot -> kept.add(snapshot.id()));
    return kept;
  }
}
