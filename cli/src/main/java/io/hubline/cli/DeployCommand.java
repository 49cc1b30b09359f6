package io.hubline.cli;

import io.hubline.DeployOptions;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "deploy", description = "Create the vault, or apply the model's changes to it.")
final class DeployCommand extends Subcommand {
  @Option(
      names = "--dry-run",
      description = "List the changes and refusals, check the views, and write nothing.")
  boolean dryRun;

  @Option(
      names = "--same-keys",
      description =
          "Accept a changed 'sql' or 'path' behind a loaded key, as it gives the same keys.")
  boolean sameKeys;

  @Option(
      names = "--rollback",
      description = "Go back to a model that the vault had before its present one.")
  boolean rollback;

  @Override
  public Integer call() {
    return withVault(
        hubline -> {
          List<String> changes = hubline.deployWith(deployOptions());
          print(() -> Json.object("changes", changes), () -> text(changes));
          return ExitCode.DONE;
        });
  }

  private DeployOptions deployOptions() {
    DeployOptions chosen = dryRun ? DeployOptions.defaults().dryRun() : DeployOptions.defaults();
    chosen = rollback ? chosen.rollback() : chosen;
    return sameKeys ? chosen.sameKeys() : chosen;
  }

  private String text(List<String> changes) {
    if (changes.isEmpty()) {
      return "The vault is up to date.";
    }
    return dryRun
        ? "Nothing was written. A deploy would report:\n  " + String.join("\n  ", changes)
        : String.join("\n", changes);
  }
}
