package io.hubline;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How an environment differs from its base. Only Hubline implements this interface. */
public interface EnvironmentDiff {
  /** Returns the environment's name. */
  String name();

  /** Returns a line for each table, column, setting, source and view that its model changed. */
  List<String> modelChanges();

  /** Returns each of the model's views, changed or not. */
  List<TableDiff> views();

  /** Returns each written table, changed or not. */
  List<TableDiff> tables();

  /** Returns the comparison as Markdown for a pull request, with counts and no rows. */
  String toMarkdown();

  /** Returns that Markdown with sample rows, in which personal values are masked. */
  String toMarkdownWithSamples();

  /** A row whose key both sides have, as text in the order of {@link TableDiff#columns}. */
  interface ChangedRow {
    /** Returns the row in the base. */
    List<@Nullable String> before();

    /** Returns the row in the environment. */
    List<@Nullable String> after();
  }

  /** How one table or view differs. */
  interface TableDiff {
    /** Returns its name in the environment. */
    String table();

    /** Returns what it was compared with, in words. */
    String comparedWith();

    /** Returns a line for each column that was added, removed or retyped. */
    List<String> columnChanges();

    /** Returns how many rows only the environment has, counting repeats. */
    long added();

    /** Returns how many rows only the base has, counting repeats. */
    long removed();

    /** Returns the columns by which rows were paired, or none. */
    List<String> key();

    /**
     * Returns how many rows have the same key and other values. They are neither added nor removed.
     */
    long changedRows();

    /** Returns a few of the changed rows. */
    List<ChangedRow> changedSample();

    /** Returns the columns of the samples. */
    List<String> columns();

    /** Returns the columns that may be personal. The samples have {@code ***} for their values. */
    List<String> maskedColumns();

    /** Returns whether every column is masked, so that there are no samples. */
    default boolean countsOnly() {
      return !columns().isEmpty() && maskedColumns().equals(columns());
    }

    /** Returns a few of the added rows, as text. */
    List<List<@Nullable String>> addedSample();

    /** Returns a few of the removed rows, as text. */
    List<List<@Nullable String>> removedSample();

    /** Returns whether a column or a row differs. */
    default boolean changed() {
      return added() > 0 || removed() > 0 || changedRows() > 0 || !columnChanges().isEmpty();
    }
  }
}
