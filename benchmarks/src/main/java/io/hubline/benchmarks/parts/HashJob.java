package io.hubline.benchmarks.parts;

import io.hubline.HashAlgorithm;
import io.hubline.Hasher;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** What is hashed. Part p of row i is a prefix, the digit p, and i in seven digits. */
public enum HashJob {
  KEY(true, 1, true),
  KEY_NOT_ASCII(true, 1, false),
  KEY_OF_THREE(true, 3, true),
  KEY_OF_THREE_NOT_ASCII(true, 3, false),
  HASHDIFF(false, 4, true),
  HASHDIFF_NOT_ASCII(false, 4, false);

  private final boolean key;
  private final int parts;
  private final boolean ascii;

  HashJob(boolean key, int parts, boolean ascii) {
    this.key = key;
    this.parts = parts;
    this.ascii = ascii;
  }

  boolean isKey() {
    return key;
  }

  boolean isAsciiKey() {
    return key && ascii;
  }

  String label(HashAlgorithm algorithm) {
    return (key ? "key" : "hashdiff")
        + " of "
        + parts
        + (ascii ? "" : ", not ASCII")
        + ", "
        + algorithm;
  }

  byte[] hash(Hasher hasher, Object[] values) {
    return key ? hasher.key(values) : hasher.hashdiff(values);
  }

  List<String> values(long row) {
    return IntStream.range(0, parts)
        .mapToObj(part -> prefix() + part + String.format(Locale.ROOT, "%07d", row))
        .toList();
  }

  /** Returns the columns that hold {@link #values}, with their expressions over i in DuckDB. */
  Map<String, String> columns() {
    Map<String, String> columns = new LinkedHashMap<>();
    for (int part = 0; part < parts; part++) {
      columns.put((ascii ? "ascii_" : "other_") + part, "printf('" + prefix() + part + "%07d', i)");
    }
    return columns;
  }

  private String prefix() {
    return ascii ? "key" : "kéж";
  }
}
