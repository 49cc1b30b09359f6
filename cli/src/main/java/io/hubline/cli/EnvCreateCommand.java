package io.hubline.cli;

import io.hubline.EnvironmentReport;
import io.hubline.EnvironmentRequest;
import io.hubline.Environments;
import io.hubline.Model;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "create",
    description = "Create an environment, or repair its views and keep its outputs.")
final class EnvCreateCommand extends EnvCommand.Named {
  @Option(
      names = "--from",
      paramLabel = "BASE",
      description = "The environment to start from. Default: the plain schemas.")
  @Nullable String base;

  @Option(
      names = "--task",
      paramLabel = "TASK",
      description = "Cover this task. Default: every task and source.")
  List<String> tasks = new ArrayList<>();

  @Option(names = "--source", paramLabel = "SOURCE", description = "Cover this source.")
  List<String> sources = new ArrayList<>();

  @Option(names = "--pin", description = "Freeze the inputs too.")
  boolean pin;

  @Option(
      names = "--ttl",
      paramLabel = "TIME",
      converter = Periods.class,
      description = "Let 'env gc' drop it after this long, such as 7d or 12h.")
  @Nullable Duration ttl;

  @Option(
      names = "--as-known",
      paramLabel = "TIME",
      converter = Times.class,
      description = "Freeze the vault as it stood after the batches loaded by this time.")
  @Nullable Instant asKnown;

  @Option(names = "--dry-run", description = "Print the statements, and run none.")
  boolean dryRun;

  @Override
  Model modelToUse() {
    return model();
  }

  @Override
  int run(Environments environments) {
    EnvironmentReport report =
        dryRun ? environments.dryRun(request()) : environments.create(request());
    print(
        () ->
            dryRun
                ? EnvOutput.json(report).and("statements", report.statements())
                : EnvOutput.json(report),
        () ->
            dryRun
                ? report.statements().stream()
                    .map(statement -> statement + ";")
                    .collect(Collectors.joining("\n"))
                : EnvOutput.text(report));
    report.warnings().forEach(terminal()::warn);
    return ExitCode.DONE;
  }

  private EnvironmentRequest request() {
    EnvironmentRequest request = EnvironmentRequest.named(name);
    for (String task : tasks) {
      request = request.task(task);
    }
    for (String source : sources) {
      request = request.source(source);
    }
    request = base == null ? request : request.from(base);
    request = ttl == null ? request : request.ttl(ttl);
    request = asKnown == null ? request : request.asKnownAt(asKnown);
    return pin ? request.pin() : request;
  }
}
