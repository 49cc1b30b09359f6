package io.hubline.spark.internal.workspace;

import io.hubline.EngineException;
import io.hubline.RefusedException;
import io.hubline.spark.internal.runtime.SparkErrors;
import io.hubline.spark.internal.runtime.SparkRuntime;
import io.hubline.spark.internal.runtime.SparkRuntime.Kept;
import io.hubline.spark.internal.runtime.StatementSession;
import io.hubline.spark.internal.runtime.Uninterrupted;
import io.hubline.spi.StatementException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A Parquet file, which executors read where it lies. */
final class ParquetFile {
  /** Spark takes such a name for a hidden or unfinished file, or for a URI. */
  private static final Pattern AWKWARD_NAME = Pattern.compile("[_.].*|.*:.*|.*\\._COPYING_");

  private static final Pattern GLOB = Pattern.compile("[\\\\*?\\[\\]{}]");

  private ParquetFile() {}

  static Kept open(SparkRuntime runtime, StatementSession session, Path file) {
    SharedFile shared = session.call(() -> share(runtime, file));
    try {
      return new Kept(session.call(() -> read(runtime, file, shared.uri())), shared.release());
    } catch (RuntimeException e) {
      Uninterrupted.run(shared.release());
      if (e instanceof StatementException
          || (e instanceof EngineException && SparkErrors.mentions(e, "CANNOT_READ_FILE_FOOTER"))) {
        throw new RefusedException(
            "Cannot load " + file + ": Spark cannot read it as Parquet: " + e.getMessage(), e);
      }
      throw e;
    }
  }

  private static SharedFile share(SparkRuntime runtime, Path file) {
    if (!runtime.inProcess()) {
      return SharedFile.inPlace(file);
    }
    SparkSession spark = runtime.spark();
    return isLocal(runtime) && AWKWARD_NAME.matcher(String.valueOf(file.getFileName())).matches()
        ? SharedFile.copy(spark, file, "file:" + System.getProperty("java.io.tmpdir"))
        : SharedFile.of(spark, file);
  }

  private static boolean isLocal(SparkRuntime runtime) {
    return runtime.inProcess() && runtime.spark().sparkContext().isLocal();
  }

  private static Dataset<Row> read(SparkRuntime runtime, Path file, URI uri) {
    String location =
        uri.getScheme()
            + "://"
            + Objects.requireNonNullElse(uri.getAuthority(), "")
            + uri.getPath();
    String pattern = GLOB.matcher(location).replaceAll("\\\\$0");
    if (!isLocal(runtime)) {
      requireSameFile(runtime.spark(), file, pattern);
    }
    Dataset<Row> rows =
        runtime
            .spark()
            .read()
            .option("ignoreCorruptFiles", false)
            .option("ignoreMissingFiles", false)
            .parquet(pattern);
    return runtime.inProcess() ? NanosecondColumns.asTimes(rows, file) : rows;
  }

  /** Another machine may have another file at this path, or none. */
  private static void requireSameFile(SparkSession spark, Path file, String pattern) {
    List<Row> lengths;
    try {
      lengths = spark.read().format("binaryFile").load(pattern).select("length").collectAsList();
    } catch (Exception e) {
      if (SparkErrors.mentions(e, "PATH_NOT_FOUND")) {
        throw SharedFile.notShared(file.toString());
      }
      throw e;
    }
    if (lengths.size() != 1 || lengths.get(0).getLong(0) != SharedFile.size(file)) {
      throw SharedFile.notShared(file.toString());
    }
  }
}
