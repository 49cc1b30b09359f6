package io.hubline.benchmarks.harness;

import io.hubline.spi.Backend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * A SparkSession as an application would start it: with the settings that docs/engines/spark.md
 * asks for, and none of the embedded engine's extensions. Spark is reached by reflection, so that
 * the other engines' benchmarks build without its jars.
 */
final class ApplicationSpark {
  private static final String CATALOG = "spark.sql.catalog.lake";

  private ApplicationSpark() {}

  static Backend backend(Path warehouse) {
    try {
      Files.createDirectories(warehouse);
      Class<?> sessions = Class.forName("org.apache.spark.sql.SparkSession");
      Object builder = sessions.getMethod("builder").invoke(null);
      builder.getClass().getMethod("config", Map.class).invoke(builder, settings(warehouse));
      Object session = builder.getClass().getMethod("getOrCreate").invoke(builder);
      return (Backend)
          Class.forName("io.hubline.spark.SparkBackend")
              .getMethod("of", sessions)
              .invoke(null, session);
    } catch (ReflectiveOperationException | IOException failure) {
      throw new IllegalStateException("Cannot start Spark on " + warehouse, failure);
    }
  }

  private static Map<String, String> settings(Path warehouse) {
    Map<String, String> settings = new HashMap<>();
    settings.put("spark.master", "local[*]");
    settings.put("spark.driver.host", "127.0.0.1");
    settings.put("spark.driver.bindAddress", "127.0.0.1");
    settings.put("spark.ui.enabled", "false");
    settings.put("spark.sql.warehouse.dir", warehouse.resolve(".spark").toString());
    settings.put(
        "spark.sql.extensions",
        "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");
    settings.put("spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold", "64m");
    settings.put("spark.sql.codegen.cache.maxEntries", "1000");
    settings.put(
        "spark.sql.shuffle.partitions",
        String.valueOf(4 * Runtime.getRuntime().availableProcessors()));
    settings.put("spark.sql.defaultCatalog", "lake");
    settings.put(CATALOG, "org.apache.iceberg.spark.SparkCatalog");
    settings.put(CATALOG + ".type", "jdbc");
    settings.put(CATALOG + ".uri", "jdbc:sqlite:" + warehouse.resolve("catalog.db"));
    settings.put(CATALOG + ".jdbc.schema-version", "V1");
    settings.put(CATALOG + ".jdbc.busy_timeout", "60000");
    settings.put(CATALOG + ".cache-enabled", "false");
    settings.put(CATALOG + ".warehouse", warehouse.toString());
    return settings;
  }
}
