package io.hubline.cli;

import io.hubline.CheckStatus;
import io.hubline.Drift;
import io.hubline.DropReport;
import io.hubline.Environment;
import io.hubline.EnvironmentDiff;
import io.hubline.Environments;
import io.hubline.Hubline;
import io.hubline.HublineException;
import io.hubline.Model;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that manage environments. Only {@code create} and {@code vars} need the model. */
@Command(
    name = "env",
    description = "Create, compare and drop data environments.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      EnvCreateCommand.class,
      EnvCommand.ListAll.class,
      EnvCommand.Check.class,
      EnvCommand.Diff.class,
      EnvCommand.Vars.class,
      EnvCommand.Materialize.class,
      EnvCommand.Drop.class,
      EnvCommand.Gc.class
    })
final class EnvCommand {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  /** A command that is told its environment by name, so that {@code --env} means nothing to it. */
  abstract static class Managing extends Subcommand {
    abstract int run(Environments environments);

    Model modelToUse() {
      return options.model == null ? Model.empty() : model();
    }

    @Override
    public final Integer call() {
      if (options.environment != null) {
        terminal()
            .warn("--env is ignored: the env commands take the environment's name as an argument.");
      }
      return with(Hubline.builder(modelToUse(), backend()), hubline -> run(hubline.environments()));
    }

    final int show(DropReport report) {
      Optional<HublineException> failure = report.failure();
      Json.Members json = Json.object("name", report.name()).and("dropped", failure.isEmpty());
      print(
          () -> json,
          () -> (failure.isEmpty() ? "Dropped " : "Could not drop ") + report.name() + ".");
      report.warnings().forEach(terminal()::warn);
      return failure.map(failures()::report).orElse(ExitCode.DONE);
    }
  }

  /** A command about one environment. */
  abstract static class Named extends Managing {
    @Parameters(
        index = "0",
        paramLabel = "NAME",
        description = "The environment, such as pr_42 or feature/Add-X.")
    String name = "";

    final boolean isRegistered(Environments environments) {
      return environments.list().stream().anyMatch(environment -> environment.name().equals(name));
    }
  }

  @Command(name = "list", description = "List the environments that Hubline created.")
  static final class ListAll extends Managing {
    @Override
    int run(Environments environments) {
      List<Environment> all = environments.list();
      print(() -> all.stream().map(EnvOutput::json).toList(), () -> EnvOutput.text(all));
      return ExitCode.DONE;
    }
  }

  @Command(
      name = "check",
      description = "Name each view whose source was dropped, renamed or changed.")
  static final class Check extends Named {
    @Override
    int run(Environments environments) {
      List<Drift> drifts = environments.check(name);
      print(
          () ->
              Json.object("name", name)
                  .and("status", drifts.isEmpty() ? CheckStatus.PASSED : CheckStatus.FAILED)
                  .and(
                      "drifts",
                      drifts.stream()
                          .map(
                              drift ->
                                  Json.object("table", drift.table())
                                      .and("description", drift.description()))
                          .toList()),
          () ->
              drifts.isEmpty()
                  ? "The sources of " + name + " are as they were."
                  : drifts.stream()
                      .map(drift -> drift.table() + ": " + drift.description())
                      .collect(Collectors.joining("\n")));
      return drifts.isEmpty() ? ExitCode.DONE : ExitCode.CHECK_FAILED;
    }
  }

  @Command(
      name = "diff",
      description = "Compare the model, its views and each written table with the base.")
  static final class Diff extends Named {
    @Option(
        names = "--markdown",
        description = "Print Markdown with counts, to paste into a pull request.")
    boolean markdown;

    @Option(
        names = "--samples",
        description = "Add sample rows to the Markdown. Personal values are masked.")
    boolean samples;

    @Override
    int run(Environments environments) {
      EnvironmentDiff diff = environments.diff(name);
      if (markdown) {
        String text = samples ? diff.toMarkdownWithSamples() : diff.toMarkdown();
        print(() -> Json.object("markdown", text), text::stripTrailing);
      } else {
        print(() -> EnvOutput.json(diff), () -> EnvOutput.text(diff));
      }
      return ExitCode.DONE;
    }
  }

  @Command(
      name = "vars",
      description = "Print the schemas that {vault} and the model's other schemas stand for.")
  static final class Vars extends Named {
    @Override
    Model modelToUse() {
      return model();
    }

    @Override
    int run(Environments environments) {
      Map<String, String> variables = environments.variables(name);
      if (!isRegistered(environments)) {
        terminal().warn("Hubline has created no environment " + name + ".");
      }
      print(
          () -> variables,
          () ->
              variables.entrySet().stream()
                  .map(each -> each.getKey() + "=" + each.getValue())
                  .collect(Collectors.joining("\n")));
      return ExitCode.DONE;
    }
  }

  @Command(
      name = "materialize",
      description = "Turn an input's view into a table that can be altered.")
  static final class Materialize extends Named {
    @Parameters(
        index = "1",
        paramLabel = "TABLE",
        description = "The input as the model names it, such as marketing.events.")
    String table = "";

    @Override
    int run(Environments environments) {
      environments.materialize(name, table);
      print(
          () -> Json.object("name", name).and("materialized", table),
          () -> table + " is a table in " + name + ".");
      return ExitCode.DONE;
    }
  }

  @Command(name = "drop", description = "Remove what Hubline created for an environment.")
  static final class Drop extends Named {
    @Option(
        names = "--if-exists",
        description = "Do nothing if Hubline has created no environment of that name.")
    boolean ifExists;

    @Override
    int run(Environments environments) {
      if (ifExists && !isRegistered(environments)) {
        print(
            () -> Json.object("name", name).and("dropped", false),
            () -> "There is no environment " + name + ".");
        return ExitCode.DONE;
      }
      return show(environments.drop(name));
    }
  }

  @Command(name = "gc", description = "Drop every expired environment.")
  static final class Gc extends Managing {
    @Override
    int run(Environments environments) {
      List<DropReport> reports = environments.gc();
      if (reports.isEmpty()) {
        terminal().note("No environment has expired.");
      }
      return reports.stream().mapToInt(this::show).max().orElse(ExitCode.DONE);
    }
  }
}
