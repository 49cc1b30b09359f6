package io.hubline.internal.adopt;

import io.hubline.internal.model.Metadata;
import io.hubline.internal.model.Parent;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.model.Target;
import io.hubline.spi.ColumnInfo;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The peer's table that fills one of the model's.
 *
 * @param key the peer's hash key of the hub or link, or of a satellite's parent; a reference table
 *     has none
 * @param columns the peer's column for each business key part, role, dependent key, payload column
 *     and flag that it has
 * @param appliedAt the effective time, if the map names one
 * @param sequence what orders the rows that one load gave a key for one applied time
 */
record TableMatch(
    Target target,
    PeerTable table,
    @Nullable ColumnInfo key,
    Map<String, ColumnInfo> columns,
    ColumnInfo loadTime,
    ColumnInfo recordSource,
    @Nullable ColumnInfo appliedAt,
    @Nullable ColumnInfo sequence) {

  /** Returns the names of the peer's columns by those of the model's, for people to read. */
  Map<String, String> described() {
    Map<String, String> names = new LinkedHashMap<>();
    Target keyed = target instanceof Satellite satellite ? satellite.parent() : target;
    if (key != null && keyed instanceof Parent parent) {
      names.put(parent.hashKey(), key.name());
    }
    columns.forEach((name, column) -> names.put(name, column.name()));
    if (target instanceof Satellite) {
      names.put(Metadata.APPLIED_TS, Objects.requireNonNullElse(appliedAt, loadTime).name());
    }
    if (sequence != null) {
      names.put(Metadata.APPLIED_SEQ, sequence.name());
    }
    names.put(Metadata.LOAD_TS, loadTime.name());
    names.put(Metadata.RECORD_SOURCE, recordSource.name());
    return names;
  }
}
