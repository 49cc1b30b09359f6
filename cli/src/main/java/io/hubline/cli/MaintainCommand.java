package io.hubline.cli;

import io.hubline.RemovalReport;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "maintain",
    description = "Prune the journal, drop what has expired, and do the engine's upkeep.")
final class MaintainCommand extends Subcommand {
  @Option(
      names = "--journal-older-than",
      paramLabel = "AGE",
      converter = Periods.class,
      description = "The age of the journal rows to prune, such as 30d or 12h. Default: 90d.")
  @Nullable Duration age;

  @Override
  public Integer call() {
    return withVault(
        hubline -> {
          RemovalReport report = age == null ? hubline.maintain() : hubline.maintain(age);
          boolean idle = report.rows().isEmpty() && report.notes().isEmpty();
          print(
              () -> RemovalOutput.json(Json.object(), report),
              () -> RemovalOutput.text(idle ? "Nothing needed doing." : "Removed:", report));
          return ExitCode.DONE;
        });
  }
}
