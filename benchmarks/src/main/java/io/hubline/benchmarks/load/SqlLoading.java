package io.hubline.benchmarks.load;

import io.hubline.benchmarks.harness.ScratchSchema;
import io.hubline.benchmarks.harness.Settings;
import io.hubline.internal.input.Intake;
import io.hubline.internal.model.Source;
import io.hubline.spi.Workspace;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Set;

/** A variant that runs its own SQL over each file's hashed rows. */
abstract class SqlLoading extends Loading {
  private final PlainHashes.Recipe recipe;

  SqlLoading(String name, Workload workload, Settings settings, PlainHashes.Recipe recipe) {
    super(name, workload, () -> new ScratchSchema(settings));
    this.recipe = recipe;
  }

  /** Writes a batch, given the query that reads and hashes it. */
  abstract void write(Source source, String stage, LocalDateTime applied);

  @Override
  final void load(Source source, Workload.Delivery batch, LocalDateTime applied) {
    batch
        .table()
        .get()
        .ifPresentOrElse(
            table -> write(source, hashes(source).stage(table), applied),
            () -> loadFile(source, batch.file().get(), applied));
  }

  private void loadFile(Source source, Path file, LocalDateTime applied) {
    ScratchSchema scratch = scratch();
    Workspace workspace = scratch.engine().workspace();
    // Generated files have the model's names and types, so they are spared Hubline's own look at
    // them.
    Workspace.Work input =
        workload.name().equals(LoadContests.OWN)
            ? new Intake(scratch.sql(), workspace)
                .file(
                    scratch.session(),
                    scratch.workName(),
                    file,
                    new Intake.Shape(source.mapping().inputColumns(), Set.of()))
            : workspace.parquet(scratch.session(), scratch.workName(), file);
    try {
      write(source, hashes(source).stage(input.table()), applied);
    } finally {
      input.drop(scratch.session());
    }
  }

  final PlainHashes hashes(Source source) {
    return new PlainHashes(scratch().sql(), source, workload.definition().hash(), recipe);
  }
}
