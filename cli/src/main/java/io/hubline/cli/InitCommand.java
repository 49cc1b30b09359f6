package io.hubline.cli;

import io.hubline.Model;
import io.hubline.spi.Backend;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "init",
    description =
        "Draft a model from a sample file. Prints it, and saves it if there is no model yet.")
final class InitCommand extends Subcommand {
  private static final String IN_MEMORY = "jdbc:duckdb:";

  @Parameters(paramLabel = "FILE", description = "A CSV, TSV, JSON Lines, JSON or Parquet file.")
  Path sample = Path.of("");

  @Option(
      names = "--encoding",
      paramLabel = "CHARSET",
      description = "The sample's encoding, such as windows-1252. Default: UTF-8.")
  @Nullable Charset encoding;

  @Override
  public Integer call() throws IOException {
    Path path = terminal().resolve(sample);
    Backend backend = Backends.accepting(IN_MEMORY).backend(IN_MEMORY);
    String draft =
        encoding == null ? Model.draft(path, backend) : Model.draft(path, encoding, backend);
    Path file = options.model == null ? Path.of(CommonOptions.DEFAULT_MODEL) : options.model;
    Path target = terminal().resolve(file);
    // The shell has already made an empty file if the draft is redirected to it.
    boolean free =
        Files.notExists(target) || (Files.isRegularFile(target) && Files.size(target) == 0);
    if (free) {
      terminal().write(file, draft.stripTrailing() + "\n");
    }
    print(
        () -> Json.object("content", draft).and("file", free ? file : null), draft::stripTrailing);
    terminal()
        .note(
            free
                ? "Wrote "
                    + file
                    + ". Check its guesses, above all the business key, before you load."
                : "warning: "
                    + file
                    + " exists, so the draft was only printed. -m names another file.");
    return ExitCode.DONE;
  }
}
