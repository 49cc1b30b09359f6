package io.hubline.internal.model;

import io.hubline.ColumnType;
import io.hubline.spi.TableName;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A feed, and the tables that it loads.
 *
 * @param table a landing table, by its name outside any environment
 * @param appendOnly whether rows are only inserted into that table, and deleted once loaded
 * @param where the rows to load, by their input and derived columns
 * @param recordSource the declared constant, or else the source's name
 * @param recordSourceColumn a text column that replaces {@code recordSource} where it has a value
 * @param appliedAt a timestamp or date column
 * @param sequenceColumns whole numbers, binary or text, the most significant first
 * @param deletedWhen a boolean column
 * @param deletedKey the role whose key a delete event deletes, if the event carries nothing else
 * @param keepBatches how long a batch is kept for retractions; zero keeps none
 * @param keys the source columns of each role, one for each part of its hub's key
 * @param satellites the source's satellites, then the reference tables that it feeds
 */
public record Source(
    String name,
    @Nullable TableName table,
    boolean appendOnly,
    @Nullable SqlText query,
    FileSettings file,
    @Nullable SqlText where,
    String recordSource,
    @Nullable String recordSourceColumn,
    List<SourceColumn> columns,
    @Nullable String appliedAt,
    List<String> sequenceColumns,
    @Nullable String deletedWhen,
    @Nullable Role deletedKey,
    boolean fullExtract,
    boolean quarantinesConflicts,
    boolean refusesLate,
    boolean rejectsBadValues,
    Expectations expectations,
    Duration keepBatches,
    Map<Role, List<String>> keys,
    List<Link> links,
    List<Satellite> satellites) {

  private static final int BIGINT_DIGITS = 18;

  /** Returns this source without its landing table or query. */
  public Source fedByFiles() {
    return new Source(
        name,
        null,
        /* appendOnly= */ false,
        null,
        file,
        where,
        recordSource,
        recordSourceColumn,
        columns,
        appliedAt,
        sequenceColumns,
        deletedWhen,
        deletedKey,
        fullExtract,
        quarantinesConflicts,
        refusesLate,
        rejectsBadValues,
        expectations,
        keepBatches,
        keys,
        links,
        satellites);
  }

  /** Returns this source with other columns. */
  public Source withColumns(List<SourceColumn> others) {
    return new Source(
        name,
        table,
        appendOnly,
        query,
        file,
        where,
        recordSource,
        recordSourceColumn,
        others,
        appliedAt,
        sequenceColumns,
        deletedWhen,
        deletedKey,
        fullExtract,
        quarantinesConflicts,
        refusesLate,
        rejectsBadValues,
        expectations,
        keepBatches,
        keys,
        links,
        satellites);
  }

  /**
   * Returns whether the sequence does not fit a bigint, and is stored as binary that sorts alike.
   */
  public boolean hasBinarySequence() {
    return sequenceColumns.size() > 1
        || sequenceColumns.stream()
            .map(name -> column(name).type())
            .anyMatch(type -> !fitsBigint(type));
  }

  private static boolean fitsBigint(ColumnType type) {
    return switch (type.kind()) {
      case INTEGER, BIGINT -> true;
      case DECIMAL -> type.precision() <= BIGINT_DIGITS;
      default -> false;
    };
  }

  public SourceColumn column(String name) {
    return columns.stream().filter(column -> column.name().equals(name)).findFirst().orElseThrow();
  }

  /** Returns the columns that an input must supply: all that are not derived. */
  public List<SourceColumn> inputColumns() {
    return columns.stream().filter(column -> column.sql() == null).toList();
  }

  public List<Hub> hubs() {
    return keys.keySet().stream().map(Role::hub).distinct().toList();
  }

  /** Returns the hubs, then the links, then the satellites that this source loads. */
  public List<Target> targets() {
    return Stream.of(hubs(), links, satellites).<Target>flatMap(Collection::stream).toList();
  }
}
