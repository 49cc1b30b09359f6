package io.hubline.spi;

import io.hubline.RefusedException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How an environment shares its base's tables. No method, and no statement that one returns, may
 * change the source table: not its rows, its settings or its history. Methods that return
 * statements only read, so that a dry run can print them. Sources are tables, never views.
 */
public interface Sharing {
  /** The most tables or views that one transaction creates or drops, where it need not hold all. */
  int TABLES_PER_TRANSACTION = 100;

  /**
   * A table at one point.
   *
   * @param select a query for a view in another schema, which gives the same rows for good
   * @param point what {@link #verify} needs to tell whether it still does
   */
  record Snapshot(String select, String point) {}

  /**
   * Returns the statements that make a zero-copy clone under a free name, or none if the engine
   * cannot clone this table. The clone can be written, streamed and dropped with {@link
   * Ddl#dropTable}, all without harm to its source. Where there is one, it is preferred to {@link
   * #freeze}, {@link #pin} and copying.
   */
  default List<String> cloneTable(Session session, TableName source, TableName target) {
    return List.of();
  }

  /**
   * Returns these columns of the rows now committed to a table that may later be updated or deleted
   * from, or empty if only a copy can keep them.
   */
  default Optional<Snapshot> pin(Session session, TableName table, List<String> columns) {
    return Optional.empty();
  }

  /**
   * Returns these columns of the rows now committed to one of Hubline's insert-only tables, which
   * may be empty. Called only for a table that cannot be cloned.
   */
  default Snapshot freeze(Session session, TableName table, List<String> columns) {
    return pin(session, table, columns)
        .orElseThrow(
            () ->
                new RefusedException(
                    "Cannot freeze " + table + ": the engine has no snapshot of it"));
  }

  /**
   * Returns why a snapshot of a table that exists no longer gives its rows, such as "its snapshot
   * has expired", or empty if it does.
   */
  default Optional<String> verify(Session session, TableName table, String point) {
    return Optional.empty();
  }

  /**
   * Returns the statements that make an empty table under a free name, with the source's columns,
   * types and partitioning, and with a storage location of its own.
   */
  List<String> createLike(Session session, TableName source, TableName target);

  /** Returns the query for an input's view, changed if the engine would write through that view. */
  default String readOnly(String select) {
    return select;
  }

  /**
   * Returns the columns of every table and view of a schema, as {@link Catalog} names them, if the
   * engine can list them at once. Otherwise Hubline asks for each table.
   */
  default Optional<Map<String, List<ColumnInfo>>> allColumns(Session session, SchemaName schema) {
    return Optional.empty();
  }

  /**
   * Returns whether {@link Session#inTransaction} can hold DDL. If so, an environment's views are
   * made in one transaction, and otherwise side by side.
   */
  default boolean transactionalDdl() {
    return false;
  }

  /**
   * Drops the backend's own objects in a vault's schema, such as streams, stages and locks. It is
   * called before the vault's tables are dropped, and again if that fails. Tables and views that
   * {@link Catalog#list} shows with the prefix {@code hubline_} are dropped for it.
   */
  default void releaseVault(Session session, SchemaName schema) {}

  /**
   * Returns whether {@link #dropSchemaIfEmpty} could take along objects that the engine hides. If
   * so, an environment's schemas stay when it is dropped, and a later one can use them again.
   */
  default boolean dropsHiddenObjects() {
    return false;
  }

  /**
   * Drops a schema in which {@link Catalog#list} shows nothing, unless it holds any other object,
   * such as a user's function or stage. Returns whether the schema is gone.
   */
  boolean dropSchemaIfEmpty(Session session, SchemaName schema);
}
