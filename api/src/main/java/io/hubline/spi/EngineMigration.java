package io.hubline.spi;

import java.util.Optional;
import org.jooq.Table;

/**
 * Reads what a backend stored in an earlier format. Only the migration of a vault calls it, and a
 * backend that has had no earlier format needs none.
 */
public interface EngineMigration {
  /**
   * Returns the rows of a landing table that had been read at an offset of format 1 or 2, if the
   * engine can still tell. It serves an engine that no longer streams landing tables.
   */
  Optional<Table<?>> rowsRead(Session session, StreamName stream, String offset);
}
