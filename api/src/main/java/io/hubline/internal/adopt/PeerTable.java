package io.hubline.internal.adopt;

import io.hubline.spi.ColumnInfo;
import io.hubline.spi.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table of the peer's vault. Its columns are found by name, whatever their case. */
record PeerTable(Peer peer, TableName name, List<ColumnInfo> columns) {
  private static final Pattern HASH_KEY =
      Pattern.compile("(hk|hkey)_.+|.+_(hk|pk|hkey|hashkey|hash_key)");
  private static final Pattern HASHDIFF = Pattern.compile("hd_.+|.+_hd|.*hash_?diff.*");

  /** The words that the peers' conventions add to the name of a table or hash key. */
  private static final Set<String> AFFIXES =
      Set.of(
          "hub", "link", "lnk", "sat", "eff", "ma", "t", "nh", "ref", "h", "l", "s", "es", "ms",
          "nl", "ns", "v0", "hk", "pk", "hkey", "hashkey");

  /** The names that they give a table of flags, and any other satellite. */
  private static final Pattern FLAGS = Pattern.compile("(.+_)?(es|eff)(_.+)?");

  private static final Pattern SATELLITE = Pattern.compile("(sat|s)_.+|.+_(sat|s|ms|ns)");

  static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Returns a name without what convention adds to it: {@code order} for {@code hk_order_h}. */
  static String stem(String name) {
    return Stream.of(lower(name).split("_"))
        .filter(word -> !AFFIXES.contains(word))
        .collect(Collectors.joining("_"));
  }

  Optional<ColumnInfo> column(String wanted) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(wanted)).findFirst();
  }

  /** Returns the column with the first of some names that the table has. */
  Optional<ColumnInfo> first(List<String> names) {
    return names.stream().flatMap(wanted -> column(wanted).stream()).findFirst();
  }

  List<ColumnInfo> hashKeys() {
    return columns.stream()
        .filter(column -> HASH_KEY.matcher(lower(column.name())).matches())
        .toList();
  }

  Optional<ColumnInfo> hashdiff() {
    return columns.stream()
        .filter(column -> HASHDIFF.matcher(lower(column.name())).matches())
        .findFirst();
  }

  /** Returns the column that says whether a key is in force, if this table tracks that. */
  Optional<ColumnInfo> flag() {
    return hashdiff().isPresent() ? Optional.empty() : column(peer.flag);
  }

  boolean isNamedAsFlags() {
    return FLAGS.matcher(lower(name.name())).matches();
  }

  boolean isNamedAsSatellite() {
    return SATELLITE.matcher(lower(name.name())).matches();
  }

  /**
   * Returns the only column beside a hash key, the load time and the record source. datavault4dbt
   * gives a satellite with such a payload no hashdiff, so that it has the columns of a hub.
   */
  Optional<ColumnInfo> soleValue() {
    List<ColumnInfo> values = new ArrayList<>(columns);
    values.removeAll(hashKeys());
    first(peer.loadTimes).ifPresent(values::remove);
    first(peer.recordSources).ifPresent(values::remove);
    return peer == Peer.DATAVAULT4DBT && hashKeys().size() == 1 && values.size() == 1
        ? Optional.of(values.get(0))
        : Optional.empty();
  }

  /** Returns whether this only adds end times to another table, as datavault4dbt's v1 models do. */
  boolean isDerived() {
    return column("ledts").isPresent();
  }
}
