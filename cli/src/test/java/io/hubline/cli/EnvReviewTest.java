package io.hubline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the command line shows of an environment with personal values, and lets SQL do there. */
class EnvReviewTest {
  private Shell shell;

  @BeforeEach
  void loadIntoAnEnvironment(@TempDir Path folder) throws IOException {
    shell = new Shell(folder);
    shell.write(
        "hubline.yaml",
        """
        vault: club
        hubs: {member: {key: [id]}}
        sources:
          roll:
            columns: {id: text, phone: text, fee: integer}
            keys: {member: [id]}
            satellites:
              phone: {parent: member, payload: [phone], personal: true}
              fee: {parent: member, payload: [fee]}
        views:
          phones: select phone from {vault}.sat_phone_current
        """);
    shell.write("roll.csv", "id,phone,fee\nM1,secret,98765432\n");
    shell.ok("deploy");
    shell.ok("env", "create", "pr");
    shell.ok("load", "roll", "roll.csv", "--env", "pr");
  }

  @Test
  void noFormOfTheDiffHasAPersonalValueAndMarkdownHasRowsOnlyIfAsked() {
    assertThat(
            List.of(
                shell.ok("env", "diff", "pr").out(),
                shell.ok("env", "diff", "pr", "--json").out(),
                shell.ok("env", "diff", "pr", "--markdown", "--samples").out()))
        .allSatisfy(diff -> assertThat(diff).contains("98765432", "***").doesNotContain("secret"));
    assertThat(shell.ok("env", "diff", "pr", "--markdown").out()).doesNotContain("98765432");
  }

  @Test
  void aStatementFollowsTheEnvironmentAndCannotWriteToTheBase() {
    assertThat(shell.ok("sql", "--env", "pr", "select fee from {vault}.sat_fee_current").out())
        .contains("98765432");
    assertThat(shell.run("sql", "--env", "pr", "delete from club.sat_fee").exits(2).err())
        .contains("club", "{vault}");
  }
}
