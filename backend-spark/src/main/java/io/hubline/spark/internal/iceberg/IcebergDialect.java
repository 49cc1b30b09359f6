package io.hubline.spark.internal.iceberg;

import io.hubline.spark.internal.sql.SparkFunctions;
import io.hubline.spark.internal.sql.SparkSyntax;
import io.hubline.spi.Ddl;
import io.hubline.spi.Dialect;
import io.hubline.spi.Functions;
import io.hubline.spi.Probe;
import io.hubline.spi.Syntax;
import io.hubline.spi.UniqueInsert;
import java.util.List;

/** Spark SQL on Iceberg tables. */
public final class IcebergDialect implements Dialect {
  public static final String NAME = "spark";

  private final Syntax syntax = new SparkSyntax();
  private final Functions functions = new SparkFunctions(syntax);
  private final Ddl ddl = new IcebergDdl(syntax);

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

  /**
   * Spark turns a MERGE that only inserts into an append, which Iceberg commits unchecked. The
   * clause that never fires keeps it a row-level change, and that fails to commit if another writer
   * has added rows since the table was read.
   */
  @Override
  public List<String> exclusiveInsert(UniqueInsert insert) {
    String key = syntax.quote(insert.hashKey());
    List<String> columns = insert.columns().stream().map(syntax::quote).toList();
    return List.of(
        "merge into "
            + syntax.name(insert.table())
            + " as stored using ("
            + insert.candidates()
            + ") as fresh on stored."
            + key
            + " = fresh."
            + key
            + " when matched and false then delete when not matched then insert ("
            + String.join(", ", columns)
            + ") values (fresh."
            + String.join(", fresh.", columns)
            + ")");
  }

  @Override
  public List<String> remedy(Probe probe) {
    return switch (probe) {
      case SETTINGS -> List.of("set spark.sql.ansi.enabled = true;");
      case SCHEMA, TABLES ->
          List.of("Make an Iceberg catalog the session's current one: use CATALOG;");
      case CLONE -> List.of("Environments need a catalog that stores views. Loads do not.");
      default -> List.of();
    };
  }

  @Override
  public boolean streamsLandingTables() {
    return true;
  }
}
