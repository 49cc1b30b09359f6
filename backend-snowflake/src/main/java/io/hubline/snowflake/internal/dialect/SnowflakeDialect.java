package io.hubline.snowflake.internal.dialect;

import io.hubline.spi.Ddl;
import io.hubline.spi.Dialect;
import io.hubline.spi.Functions;
import io.hubline.spi.Probe;
import io.hubline.spi.Syntax;
import io.hubline.spi.UniqueInsert;
import java.util.List;
import java.util.stream.Collectors;

/** Snowflake's SQL. */
public final class SnowflakeDialect implements Dialect {
  public static final String NAME = "snowflake";
  public static final SnowflakeDialect INSTANCE = new SnowflakeDialect();

  private final Syntax syntax = new SnowflakeSyntax();
  private final Functions functions = new SnowflakeFunctions(syntax);
  private final Ddl ddl = new SnowflakeDdl(syntax);
  private final StreamSql streams = new StreamSql(syntax);

  private SnowflakeDialect() {}

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Syntax syntax() {
    return syntax;
  }

  @Override
  public Functions functions() {
    return functions;
  }

  @Override
  public Ddl ddl() {
    return ddl;
  }

  @Override
  public StreamSql streams() {
    return streams;
  }

  @Override
  public List<String> exclusiveInsert(UniqueInsert insert) {
    return List.of("begin", LockTable.of(insert.table()).take(), merge(insert), "commit");
  }

  /** Returns the statement that adds the keys which the table still lacks. */
  public String merge(UniqueInsert insert) {
    List<String> columns = insert.columns().stream().map(syntax::quote).toList();
    return "merge into %s as \"STORED\" using (%s) as \"STAGED\" on \"STORED\".%3$s = \"STAGED\".%3$s when not matched then insert (%4$s) values (%5$s)"
        .formatted(
            syntax.name(insert.table()),
            insert.candidates(),
            syntax.quote(insert.hashKey()),
            String.join(", ", columns),
            columns.stream().map(name -> "\"STAGED\"." + name).collect(Collectors.joining(", ")));
  }

  @Override
  public List<String> remedy(Probe probe) {
    return switch (probe) {
      case LOGIN ->
          List.of(
              "grant role ROLE to user USER;", "grant usage on database DATABASE to role ROLE;");
      case SCHEMA -> List.of("grant usage, create schema on database DATABASE to role ROLE;");
      case TABLES, LOCK, LOAD, STREAM, CLONE ->
          List.of(
              "grant usage on warehouse WAREHOUSE to role ROLE;",
              "grant create table, create view, create stream, create stage, create file format on future schemas in database DATABASE to role ROLE;");
      default -> List.of();
    };
  }

  @Override
  public boolean streamsLandingTables() {
    return true;
  }
}
