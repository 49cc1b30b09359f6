package io.hubline.spark.internal.runtime;

import io.hubline.CancelledException;
import io.hubline.EngineException;
import io.hubline.RefusedException;
import io.hubline.spark.internal.sql.SparkSyntax;
import io.hubline.support.Secrets;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A session on a Spark Connect server. */
public final class ConnectRuntime implements SparkRuntime {
  private static final Logger LOG = LoggerFactory.getLogger(ConnectRuntime.class);

  /** The client itself would try an unreachable server for ten minutes. */
  private static final long FIRST_ANSWER_SECONDS = 60;

  private final SparkSession spark;
  private final Secrets secrets;
  private final boolean owned;

  private ConnectRuntime(SparkSession spark, Secrets secrets, boolean owned) {
    this.spark = spark;
    this.secrets = secrets;
    this.owned = owned;
  }

  static SparkRuntime borrow(SparkSession spark) {
    return new ConnectRuntime(spark, Secrets.none(), false);
  }

  /** Opens a session of Hubline's own. */
  public static SparkRuntime connect(String url) {
    Secrets secrets = Secrets.of(url, new Properties());
    String failure = "Cannot connect to " + secrets.scrub(url) + ": ";
    FutureTask<SparkSession> attempt = new FutureTask<>(() -> start(url));
    Thread thread = new Thread(attempt, "hubline-spark-connect");
    thread.setDaemon(true);
    thread.start();
    try {
      return new ConnectRuntime(attempt.get(FIRST_ANSWER_SECONDS, TimeUnit.SECONDS), secrets, true);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RefusedException refusal) {
        throw refusal;
      }
      throw new EngineException(failure + secrets.scrub(String.valueOf(e.getCause())));
    } catch (TimeoutException e) {
      throw new EngineException(failure + "no answer in " + FIRST_ANSWER_SECONDS + " seconds");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancelledException("Stopped connecting to Spark");
    } finally {
      attempt.cancel(true);
    }
  }

  private static SparkSession start(String url) {
    SparkSession spark = SparkSession.builder().connect().remote(url).create();
    try {
      SupportedVersions.requireSpark(spark.version());
    } catch (RefusedException e) {
      spark.stop();
      throw e;
    }
    spark.conf().set("spark.sql.session.timeZone", "UTC");
    spark.conf().set("spark.sql.ansi.enabled", "true");
    return spark;
  }

  @Override
  public SparkSession spark() {
    return spark;
  }

  @Override
  public boolean inProcess() {
    return false;
  }

  @Override
  public boolean hasIcebergExtensions() {
    return spark.conf().get("spark.sql.extensions", "").contains("Iceberg");
  }

  @Override
  public Dataset<Row> sql(String sql) {
    return spark.sql(sql);
  }

  @Override
  public <T> T tagged(String tag, String description, Supplier<T> work) {
    String label = description.replace(',', ' ');
    spark.addTag(tag);
    spark.addTag(label);
    try {
      return work.get();
    } finally {
      spark.removeTag(tag);
      spark.removeTag(label);
    }
  }

  @Override
  public void cancel(String tag) {
    spark.interruptTag(tag);
  }

  @Override
  public void forget(List<String> table) {
    try {
      spark.catalog().refreshTable(new SparkSyntax().name(table));
    } catch (Exception e) {
      if (!(e instanceof AnalysisException)) {
        throw e;
      }
      LOG.debug("{} is no table, so nothing of it is cached", table);
    }
  }

  /** The client frees a checkpoint when it is unreachable, and the server when the session ends. */
  @Override
  public Kept keep(Dataset<Row> rows) {
    return new Kept(rows.localCheckpoint(true), () -> {});
  }

  @Override
  public String scrub(String message) {
    return secrets.scrub(message);
  }

  @Override
  public void close() {
    if (owned) {
      spark.stop();
    }
  }
}
