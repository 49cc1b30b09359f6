package io.hubline.internal.model;

import io.hubline.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column that a source reads or derives.
 *
 * @param header its name in the input, if that is not the column's own
 * @param format a date pattern or a sample number
 * @param sql the expression of a derived column, over the input's and earlier derived columns
 * @param paths where it lies in nested input, each as its field names; the first that is not NULL
 *     counts
 * @param optional whether it is NULL in an input that lacks it
 */
public record SourceColumn(
    String name,
    ColumnType type,
    @Nullable String header,
    @Nullable String format,
    @Nullable SqlText sql,
    List<List<String>> paths,
    boolean optional) {
  /** Creates a required column that is not nested. */
  public SourceColumn(
      String name,
      ColumnType type,
      @Nullable String header,
      @Nullable String format,
      @Nullable SqlText sql) {
    this(name, type, header, format, sql, List.of(), false);
  }

  /** Returns this column as one that an input may lack. */
  public SourceColumn asOptional() {
    return new SourceColumn(name, type, header, format, sql, paths, true);
  }
}
