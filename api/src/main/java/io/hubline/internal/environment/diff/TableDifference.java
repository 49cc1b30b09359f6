package io.hubline.internal.environment.diff;

import io.hubline.EnvironmentDiff;
import io.hubline.spi.TableName;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How one table or view differs from its base. */
record TableDifference(
    String table,
    String comparedWith,
    List<String> columnChanges,
    List<String> columns,
    List<String> key,
    RowSample additions,
    RowSample removals,
    RowSample changes,
    List<String> maskedColumns)
    implements EnvironmentDiff.TableDiff {

  /** Returns a difference with no pairs of rows. */
  static TableDifference unpaired(
      TableName table,
      String comparedWith,
      List<String> columnChanges,
      List<String> columns,
      RowSample added,
      RowSample removed) {
    return new TableDifference(
        table.toString(),
        comparedWith,
        columnChanges,
        columns,
        List.of(),
        added,
        removed,
        RowSample.NONE,
        List.of());
  }

  /** Returns it with some columns masked in its samples. If that is all, it has only counts. */
  TableDifference masking(Predicate<String> masked) {
    List<Boolean> mask = columns.stream().map(masked::test).toList();
    return new TableDifference(
        table,
        comparedWith,
        columnChanges,
        columns,
        key,
        additions.masking(mask),
        removals.masking(mask),
        changes.masking(mask),
        columns.stream().filter(masked).toList());
  }

  @Override
  public long added() {
    return additions.count();
  }

  @Override
  public long removed() {
    return removals.count();
  }

  @Override
  public long changedRows() {
    return changes.count();
  }

  @Override
  public List<List<@Nullable String>> addedSample() {
    return additions.rows();
  }

  @Override
  public List<List<@Nullable String>> removedSample() {
    return removals.rows();
  }

  /** A sampled change has the new values, and then the old ones. */
  @Override
  public List<EnvironmentDiff.ChangedRow> changedSample() {
    int width = columns.size();
    return changes.rows().stream()
        .<EnvironmentDiff.ChangedRow>map(
            row -> new OldAndNew(row.subList(width, 2 * width), row.subList(0, width)))
        .toList();
  }

  private record OldAndNew(List<@Nullable String> before, List<@Nullable String> after)
      implements EnvironmentDiff.ChangedRow {}
}
