package io.hubline.snowflake.internal.engine;

import io.hubline.snowflake.internal.dialect.SnowflakeDialect;
import io.hubline.spi.ColumnInfo;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Session;
import io.hubline.spi.Sharing;
import io.hubline.spi.Syntax;
import io.hubline.spi.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Environments by zero-copy clones. Their tables are transient: they need no Fail-safe, and a
 * transient table cannot be cloned into a permanent one.
 */
final class SnowflakeSharing implements Sharing {
  /** Tables whose rows Snowflake keeps elsewhere, or in a way that a plain clone cannot share. */
  private static final List<String> SPECIAL =
      List.of("is_external", "is_hybrid", "is_iceberg", "is_event", "is_dynamic");

  /** What a schema can hold besides tables and views, in every edition. */
  private static final List<String> OTHER_OBJECTS =
      List.of(
          "streams",
          "stages",
          "file formats",
          "sequences",
          "pipes",
          "tasks",
          "alerts",
          "user functions",
          "procedures");

  private final SnowflakeDialect dialect = SnowflakeDialect.INSTANCE;
  private final Syntax syntax = dialect.syntax();
  private final SnowflakeCatalog catalog;

  SnowflakeSharing(SnowflakeCatalog catalog) {
    this.catalog = catalog;
  }

  @Override
  public List<String> cloneTable(Session session, TableName source, TableName target) {
    return isOrdinary(session, source)
        ? List.of(create(target) + " clone " + syntax.name(source))
        : List.of();
  }

  @Override
  public List<String> createLike(Session session, TableName source, TableName target) {
    return List.of(
        isOrdinary(session, source)
            ? create(target) + " like " + syntax.name(source)
            : create(target) + " as select * from " + syntax.name(source) + " where false");
  }

  private String create(TableName target) {
    return "create transient table " + syntax.name(target);
  }

  private boolean isOrdinary(Session session, TableName table) {
    return catalog
        .find(session, "tables", table)
        .filter(found -> SPECIAL.stream().noneMatch(found::flag))
        .isPresent();
  }

  @Override
  public Optional<Map<String, List<ColumnInfo>>> allColumns(Session session, SchemaName schema) {
    return Optional.of(catalog.allColumns(session, schema));
  }

  @Override
  public void releaseVault(Session session, SchemaName schema) {
    for (ShowRow stream : catalog.show(session, "streams", schema)) {
      if (stream.name().startsWith("hubline_")) {
        session.execute(dialect.streams().drop(schema.table(stream.name())));
      }
    }
    for (String table : catalog.listWithPlumbing(session, schema).keySet()) {
      if (SnowflakeCatalog.isPlumbing(table)) {
        session.execute(dialect.ddl().dropTable(schema.table(table)));
      }
    }
  }

  /**
   * {@code SHOW} leaves out what the role has no privilege on, and no statement lists every kind of
   * object.
   */
  @Override
  public boolean dropsHiddenObjects() {
    return true;
  }

  /** {@code DROP SCHEMA} takes the contents along even with {@code RESTRICT}, so look first. */
  @Override
  public boolean dropSchemaIfEmpty(Session session, SchemaName schema) {
    boolean empty =
        catalog.list(session, schema).isEmpty()
            && OTHER_OBJECTS.stream()
                .flatMap(kind -> catalog.show(session, kind, schema).stream())
                .allMatch(object -> object.flag("is_builtin"));
    if (empty) {
      session.execute("drop schema if exists " + syntax.name(schema.parts()) + " restrict");
    }
    return empty;
  }
}
