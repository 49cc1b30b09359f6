package io.hubline.databricks.internal;

import io.hubline.spark.internal.sql.SparkFunctions;
import io.hubline.spark.internal.sql.SparkSyntax;
import io.hubline.spi.Dialect;
import io.hubline.spi.Functions;
import io.hubline.spi.Probe;
import io.hubline.spi.Syntax;
import java.util.List;

/** Spark SQL with Delta's tables and change data feed. */
public final class DatabricksDialect implements Dialect {
  public static final String NAME = "databricks";

  private final Syntax syntax = new SparkSyntax();
  private final Functions functions = new SparkFunctions(syntax);
  private final DeltaDdl ddl = new DeltaDdl(syntax);
  private final ChangeFeed feed = new ChangeFeed(syntax);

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
  public DeltaDdl ddl() {
    return ddl;
  }

  ChangeFeed feed() {
    return feed;
  }

  @Override
  public List<String> remedy(Probe probe) {
    return switch (probe) {
      case LOGIN -> List.of("Give the principal the permission CAN USE on the SQL warehouse.");
      case SCHEMA -> List.of("grant use catalog, create schema on catalog CATALOG to `PRINCIPAL`;");
      case SETTINGS ->
          List.of("Set ANSI_MODE to true in the workspace's SQL configuration parameters.");
      case TABLES, LOCK, LOAD, STREAM, CLONE, CLEAN_UP ->
          List.of("grant all privileges, manage on catalog CATALOG to `PRINCIPAL`;");
      default -> List.of();
    };
  }

  @Override
  public boolean streamsLandingTables() {
    return true;
  }
}
