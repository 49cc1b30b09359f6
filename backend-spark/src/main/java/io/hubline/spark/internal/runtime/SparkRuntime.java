package io.hubline.spark.internal.runtime;

import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** What differs between a driver in this JVM and one behind Spark Connect. Thread-safe. */
public interface SparkRuntime extends AutoCloseable {
  /** Returns a runtime on a user's session, which closing leaves as it is. */
  static SparkRuntime borrow(SparkSession spark) {
    SupportedVersions.requireSpark(spark.version());
    if (spark.getClass().getName().startsWith("org.apache.spark.sql.connect.")) {
      return ConnectRuntime.borrow(spark);
    }
    return new InProcessRuntime(spark);
  }

  SparkSession spark();

  /** Returns whether the driver, and so Iceberg's own API, is in this JVM. */
  boolean inProcess();

  /** Returns whether Iceberg's SQL extensions, which views need, are installed. */
  boolean hasIcebergExtensions();

  /** Runs a command, or plans a query. */
  Dataset<Row> sql(String sql);

  /** Runs work whose jobs carry a tag for {@link #cancel} and a description for Spark's UI. */
  <T> T tagged(String tag, String description, Supplier<T> work);

  void cancel(String tag);

  /** Makes a catalog read a table's metadata again. The table need not exist. */
  void forget(List<String> table);

  /** Computes rows once and keeps them on the executors. */
  Kept keep(Dataset<Row> rows);

  /** Returns a failure's text without the connection's secrets. */
  default String scrub(String message) {
    return message;
  }

  @Override
  void close();

  /** Rows that executors hold until they are released. */
  record Kept(Dataset<Row> rows, Runnable release) {}
}
