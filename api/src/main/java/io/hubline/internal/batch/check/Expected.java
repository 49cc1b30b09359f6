package io.hubline.internal.batch.check;

import java.util.OptionalLong;
import org.jooq.Table;

/**
 * What a table must hold after a load.
 *
 * @param rows keys or sightings, under the table's column names
 * @param size how many rows those are, if {@code keys} is known
 * @param keys how many different keys or series they have, if that is known
 */
public record Expected(Table<?> rows, Form form, long size, OptionalLong keys) {
  /** What is known of a satellite's sightings. It picks a cheaper screen, never a weaker check. */
  public enum Form {
    ANY,
    ONE_PER_SERIES,
    /** One for each series, of a satellite that was empty. */
    FIRST_OF_EACH_SERIES
  }
}
