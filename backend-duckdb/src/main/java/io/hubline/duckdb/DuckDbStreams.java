package io.hubline.duckdb;

import io.hubline.spi.ChangeStreams;
import io.hubline.spi.Changes;
import io.hubline.spi.Session;
import io.hubline.spi.StreamName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** DuckDB has no streams, so an offset is a number of rows with a guard. */
final class DuckDbStreams implements ChangeStreams {
  @Override
  public Changes open(Session session, StreamName stream, @Nullable String offset) {
    return RowIdStream.open(session, List.of(RowIdStream.at(stream.table(), offset))).get(0);
  }

  @Override
  public Map<StreamName, Changes> openAll(
      Session session, Map<StreamName, @Nullable String> offsets) {
    Map<StreamName, RowIdStream> ranges = new LinkedHashMap<>();
    offsets.forEach((name, offset) -> ranges.put(name, RowIdStream.at(name.table(), offset)));
    List<RowIdStream> distinct = ranges.values().stream().distinct().toList();
    List<Changes> changes = RowIdStream.open(session, distinct);
    Map<StreamName, Changes> opened = new LinkedHashMap<>();
    ranges.forEach((name, range) -> opened.put(name, changes.get(distinct.indexOf(range))));
    return opened;
  }
}
