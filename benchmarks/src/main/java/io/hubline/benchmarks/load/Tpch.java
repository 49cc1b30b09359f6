package io.hubline.benchmarks.load;

import io.hubline.Model;
import io.hubline.ModelAccess;
import io.hubline.benchmarks.harness.DataFiles;
import io.hubline.benchmarks.harness.Settings;
import io.hubline.internal.model.Source;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;

/** TPC-H as a second, wider vault, with about as many line items as the run has rows. */
final class Tpch {
  private static final Model MODEL = Model.parse(Workload.resource("tpch.yaml"));
  private static final double LINE_ITEMS_AT_SCALE_ONE = 6_000_000;

  private Tpch() {}

  static Workload first(Settings settings) {
    // In hundredths: at some smaller scales the generator repeats a part's supplier.
    double scale =
        Math.max(1, Math.round(100 * (settings.rows() / LINE_ITEMS_AT_SCALE_ONE))) / 100.0;
    return Workload.first(
        "TPC-H",
        MODEL,
        ModelAccess.definition(MODEL).sources().values().stream()
            .map(
                source ->
                    new Workload.Delivery(
                            source.name(),
                            () ->
                                DataFiles.of(
                                    settings,
                                    "tpch-" + source.name() + ".parquet",
                                    () -> generate(settings, source, scale)))
                        .on(settings))
            .toList());
  }

  /** Writes a table as the generator spells it, and returns the query that reads that. */
  private static String generate(Settings settings, Source source, double scale) {
    Path text = settings.scratch("tpch-" + source.name() + ".tbl");
    try (BufferedWriter out = Files.newBufferedWriter(text)) {
      for (TpchEntity entity : TpchTable.getTable(source.name()).createGenerator(scale, 1, 1)) {
        String line = entity.toLine();
        out.append(line, 0, line.length() - 1).append('\n');
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    String columns =
        source.mapping().columns().stream()
            .map(column -> "'" + column.name() + "': '" + column.type() + "'")
            .collect(Collectors.joining(", "));
    return "from read_csv("
        + DataFiles.literal(text)
        + ", delim = '|', header = false, auto_detect = false, columns = {"
        + columns
        + "})";
  }
}
