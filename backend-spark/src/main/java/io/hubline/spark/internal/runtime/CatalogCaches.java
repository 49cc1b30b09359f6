package io.hubline.spark.internal.runtime;

import io.hubline.spi.SchemaName;
import io.hubline.spi.TableName;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Keeps statements from reading an outdated table. By default an Iceberg catalog caches a table for
 * as long as it is in use, and so never sees what another process commits.
 */
public final class CatalogCaches {
  private static final String PART = "`((?:[^`]|``)++)`";
  private static final Pattern TABLE = Pattern.compile(PART + "\\." + PART + "\\." + PART);

  private static final Pattern CATALOG = Pattern.compile("spark\\.sql\\.catalog\\.([^.]+)");
  private static final Pattern RELATION = Pattern.compile("RelationV2\\[.*] (\\S+\\.\\S+)");
  private static final Pattern READS_TABLES =
      Pattern.compile(
          "(?is)(?:[\\s(]|--[^\\n]*+|/\\*.*?\\*/)*+"
              + "(?:select|with|from|table|insert|merge|update|delete|create(?:\\s+or\\s+replace)?\\s+table)\\b");

  private final SparkRuntime runtime;
  private final Map<String, Boolean> caching = new ConcurrentHashMap<>();
  private @Nullable Boolean anyCaches;

  public CatalogCaches(SparkRuntime runtime) {
    this.runtime = runtime;
  }

  /** Refreshes the tables that a statement names in full, as Hubline's own statements do. */
  public void refreshFor(String sql) {
    TABLE
        .matcher(sql)
        .results()
        .map(name -> new SchemaName(part(name, 1), part(name, 2)).table(part(name, 3)))
        .distinct()
        .forEach(this::refresh);
  }

  /**
   * Refreshes the tables that a user's statement reads, however it names them and through any
   * views. Only its plan shows those, so that is asked for only if some catalog caches.
   */
  void refreshUnder(String sql) {
    if (!READS_TABLES.matcher(sql).lookingAt() || !anyCaches()) {
      return;
    }
    for (Row plan : runtime.sql("explain extended " + sql).collectAsList()) {
      RELATION
          .matcher(plan.getString(0))
          .results()
          .map(relation -> List.of(relation.group(1).split("\\.", -1)))
          .distinct()
          .forEach(this::refresh);
    }
  }

  private synchronized boolean anyCaches() {
    if (anyCaches == null) {
      anyCaches =
          CollectionConverters.asJava(runtime.spark().conf().getAll()).keySet().stream()
              .map(CATALOG::matcher)
              .anyMatch(key -> key.matches() && caches(key.group(1)));
    }
    return anyCaches;
  }

  /** Refreshes a table whose name has its catalog. */
  public void refresh(TableName table) {
    if (table.schema().catalog() != null) {
      refresh(table.parts());
    }
  }

  private void refresh(List<String> table) {
    if (caching.computeIfAbsent(table.get(0), this::caches)) {
      runtime.forget(table);
    }
  }

  private static String part(MatchResult name, int group) {
    return name.group(group).replace("``", "`");
  }

  private boolean caches(String catalog) {
    String key = "spark.sql.catalog." + catalog;
    return runtime.spark().conf().getOption(key).isDefined()
        && Boolean.parseBoolean(runtime.spark().conf().get(key + ".cache-enabled", "true"));
  }
}
