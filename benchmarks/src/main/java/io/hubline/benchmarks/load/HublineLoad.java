package io.hubline.benchmarks.load;

import io.hubline.Hubline;
import io.hubline.Input;
import io.hubline.LoadOptions;
import io.hubline.LoadReport;
import io.hubline.ModelAccess;
import io.hubline.benchmarks.harness.Lazy;
import io.hubline.benchmarks.harness.ScratchSchema;
import io.hubline.benchmarks.harness.Settings;
import io.hubline.internal.model.Source;
import io.hubline.spi.SchemaName;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jooq.impl.DSL;

/** Hubline in this JVM, with every check on. */
final class HublineLoad extends Loading {
  private final Phases phases = new Phases();
  private final Lazy<Hubline> hubline;
  private final StatementCount statements = new StatementCount();
  private final List<String> batchIds = new ArrayList<>();
  private long rows;

  HublineLoad(String name, Workload workload, Settings settings) {
    this(name, workload, () -> new ScratchSchema(settings));
  }

  HublineLoad(String name, Workload workload, Supplier<ScratchSchema> scratch) {
    super(name, workload, scratch);
    hubline =
        new Lazy<>(
            () ->
                Hubline.builder(
                        ModelAccess.isolated(workload.model(), SchemaName.of(scratch().name())),
                        statements.watch(scratch().backend()))
                    .listener(phases)
                    .open());
  }

  @Override
  void deploy() {
    hubline.get().deploy();
  }

  @Override
  public void prepare() throws Exception {
    super.prepare();
    phases.reset();
    statements.reset();
    batchIds.clear();
    rows = 0;
  }

  @Override
  void load(Source source, Workload.Delivery batch, LocalDateTime applied) {
    Input input =
        batch
            .table()
            .get()
            .map(table -> Input.query(DSL.select(DSL.asterisk()).from(table)))
            .orElseGet(() -> Input.files(batch.file().get()));
    LoadOptions options = LoadOptions.defaults();
    LoadReport report =
        hubline
            .get()
            .load(
                source.name(),
                input,
                source.mapping().appliedAt() == null
                    ? options.appliedAt(applied.toInstant(ZoneOffset.UTC))
                    : options);
    report.requirePassed();
    rows += report.rows();
    batchIds.add(report.batchId());
  }

  Hubline hubline() {
    return hubline.get();
  }

  /** Returns the ids of the last run's batches. */
  List<String> batchIds() {
    return List.copyOf(batchIds);
  }

  @Override
  public Map<String, Double> details() {
    Map<String, Double> details = new HashMap<>(phases.millis());
    details.put("statements", (double) statements.get());
    return details;
  }

  @Override
  public Map<String, String> outcome() {
    Map<String, String> outcome = new TreeMap<>(VaultRows.of(scratch(), workload, true));
    outcome.put(Floor.rowsRead(workload), String.valueOf(rows));
    return outcome;
  }

  @Override
  void release() {
    hubline.close();
  }
}
