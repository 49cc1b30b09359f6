package io.hubline.benchmarks.parts;

import io.hubline.HashAlgorithm;
import io.hubline.Hasher;
import io.hubline.benchmarks.harness.Contest;
import io.hubline.benchmarks.harness.Ratio;
import io.hubline.benchmarks.harness.Settings;
import io.hubline.benchmarks.harness.Variant;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The Java hasher, beside {@link MessageDigest} on bytes that are already treated and joined. */
public final class JavaHashing {
  /** The values are few, and hashed over and over, so that no variant waits for memory. */
  private static final int VALUES = 1024;

  private static final double TARGET_RATE = 0.7;

  private JavaHashing() {}

  /** Returns a contest for each algorithm, as a JVM that serves a vault uses only one. */
  public static List<Contest> contests(Settings settings) {
    return Stream.of(HashAlgorithm.values()).map(hash -> contest(hash, settings.rows())).toList();
  }

  private static Contest contest(HashAlgorithm algorithm, int rows) {
    List<Variant> variants = new ArrayList<>();
    List<Ratio> ratios = new ArrayList<>();
    for (HashJob job : HashJob.values()) {
      Variant hubline = new ByHasher(job, algorithm, rows);
      Variant digest = new ByDigest(job, algorithm, rows);
      variants.addAll(List.of(hubline, digest));
      ratios.add(Ratio.of(digest, hubline).atLeast(TARGET_RATE).when(job.isAsciiKey()));
    }
    return new Contest(
        "hash-java-" + algorithm, "Hashing every row in Java, " + algorithm, variants, ratios);
  }

  /** Adds up the start of every hash, which also keeps the JVM from skipping the work. */
  private abstract static class Summing implements Variant {
    final HashJob job;
    final HashAlgorithm algorithm;
    private final int rows;
    private long sum;

    Summing(HashJob job, HashAlgorithm algorithm, int rows) {
      this.job = job;
      this.algorithm = algorithm;
      this.rows = rows;
    }

    /** Returns the sum of the first values' hashes. */
    abstract long sum(int values);

    static long start(byte[] hash) {
      return ByteBuffer.wrap(hash).getLong();
    }

    Stream<List<String>> values() {
      return IntStream.range(0, VALUES).mapToObj(job::values);
    }

    @Override
    public void run() {
      sum = 0;
      for (int left = rows; left > 0; left -= VALUES) {
        sum += sum(Math.min(left, VALUES));
      }
    }

    @Override
    public Map<String, String> outcome() {
      return Map.of(job.name(), Long.toString(sum));
    }

    @Override
    public boolean usesThisJvm() {
      return false;
    }
  }

  private static final class ByHasher extends Summing {
    private Object[][] parts = {};

    ByHasher(HashJob job, HashAlgorithm algorithm, int rows) {
      super(job, algorithm, rows);
    }

    @Override
    public String name() {
      return job.label(algorithm) + ", Hubline";
    }

    @Override
    public void prepare() {
      parts = values().map(List::toArray).toArray(Object[][]::new);
    }

    @Override
    long sum(int values) {
      Hasher hasher = Hasher.of(algorithm);
      long sum = 0;
      for (int i = 0; i < values; i++) {
        sum += start(job.hash(hasher, parts[i]));
      }
      return sum;
    }
  }

  private static final class ByDigest extends Summing {
    private final MessageDigest digest;
    private byte[][] readyMade = {};

    ByDigest(HashJob job, HashAlgorithm algorithm, int rows) {
      super(job, algorithm, rows);
      try {
        digest = MessageDigest.getInstance(algorithm.name().replace("SHA", "SHA-"));
      } catch (NoSuchAlgorithmException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public String name() {
      return job.label(algorithm) + ", digest alone";
    }

    @Override
    public void prepare() {
      readyMade =
          values()
              .map(parts -> String.join("||", parts))
              .map(text -> job.isKey() ? text.toUpperCase(Locale.ROOT) : text)
              .map(text -> text.getBytes(StandardCharsets.UTF_8))
              .toArray(byte[][]::new);
    }

    @Override
    long sum(int values) {
      long sum = 0;
      for (int i = 0; i < values; i++) {
        sum += start(digest.digest(readyMade[i]));
      }
      return sum;
    }
  }
}
