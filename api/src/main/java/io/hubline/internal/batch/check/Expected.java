package io.hubline.internal.batch.check;

import java.util.Optional;
import org.jooq.Table;

/**
 * What a table must hold after a load.
 *
 * @param rows keys or sightings, under the table's column names
 * @param size their size, if the loader knows it
 */
public record Expected(Table<?> rows, Form form, Optional<Size> size) {
  /** A number of rows, and of the different keys or series among them. */
  public record Size(long rows, long keys) {}

  /** What is known of a satellite's sightings. It picks a cheaper screen, never a weaker check. */
  public enum Form {
    ANY,
    ONE_PER_SERIES,
    /** One for each series, of a satellite that was empty. */
    FIRST_OF_EACH_SERIES
  }
}
