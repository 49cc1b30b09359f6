package io.hubline.spark.internal.runtime;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.jspecify.annotations.Nullable;

/**
 * A session whose driver is this JVM. It may be a vendor's build, so this uses only the public API
 * of Spark and Iceberg.
 */
public class InProcessRuntime implements SparkRuntime {
  private static final long MAX_SMALL_ROWS = 100_000;

  /** With no call site given, Spark walks the stack for one at every step of a plan. */
  private static final List<String> LABELS =
      List.of("spark.job.description", "callSite.short", "callSite.long");

  private final SparkSession spark;

  public InProcessRuntime(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public SparkSession spark() {
    return spark;
  }

  @Override
  public boolean inProcess() {
    return true;
  }

  /**
   * Extensions that were added in code are in no setting, and show only in what Spark can parse.
   */
  @Override
  public boolean hasIcebergExtensions() {
    if (spark.conf().get("spark.sql.extensions", "").contains("Iceberg")) {
      return true;
    }
    try {
      spark.sql("alter table `hubline_" + UUID.randomUUID() + "` write unordered");
      return true;
    } catch (Exception e) { // No such table exists, so the statement fails either way.
      return !SparkErrors.mentions(e, "PARSE_SYNTAX_ERROR");
    }
  }

  @Override
  public Dataset<Row> sql(String sql) {
    return spark.sql(sql);
  }

  @Override
  public <T> T tagged(String tag, String description, Supplier<T> work) {
    SparkContext context = spark.sparkContext();
    Map<String, @Nullable String> usersLabels = new HashMap<>();
    for (String label : LABELS) {
      usersLabels.put(label, context.getLocalProperty(label));
      context.setLocalProperty(label, description);
    }
    context.addJobTag(tag);
    try {
      return spark.withActive(work::get);
    } finally {
      usersLabels.forEach(context::setLocalProperty);
      context.removeJobTag(tag);
    }
  }

  @Override
  public void cancel(String tag) {
    if (!spark.sparkContext().isStopped()) {
      spark.sparkContext().cancelJobsWithTag(tag);
    }
  }

  @Override
  public void forget(List<String> table) {
    Spark3Util.CatalogAndIdentifier found = Spark3Util.catalogAndIdentifier(spark, table);
    if (found.catalog() instanceof TableCatalog catalog) {
      catalog.invalidateTable(found.identifier());
    }
  }

  /**
   * Unlike a cached query, a checkpoint has no lineage. So Spark cannot compute it again, with
   * other rows, after a table that it read has been written.
   */
  @Override
  public Kept keep(Dataset<Row> rows) {
    Dataset<Row> kept = rows.localCheckpoint(true);
    RDD<?> checkpoint = stored(kept.rdd());
    long count = fill(checkpoint);
    // The limit drops no row. It tells the planner that the rows are few enough to broadcast.
    return new Kept(
        count > 0 && count <= MAX_SMALL_ROWS ? kept.coalesce(1).limit((int) count) : kept,
        () -> checkpoint.unpersist(false));
  }

  private static RDD<?> stored(RDD<?> rows) {
    return rows.getStorageLevel().isValid() ? rows : stored(rows.dependencies().head().rdd());
  }

  /** Counts the rows of a checkpoint, which computes those that it lacks. A failure frees it. */
  protected static long fill(RDD<?> checkpoint) {
    try {
      return checkpoint.count();
    } catch (Exception e) {
      checkpoint.unpersist(false);
      throw e;
    }
  }

  @Override
  public void close() {}
}
