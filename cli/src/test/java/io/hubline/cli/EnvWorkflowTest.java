package io.hubline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

/** Runs the manual's CI workflow, and the commands that a pipeline uses in it. */
class EnvWorkflowTest {
  private static final Path DOCS = Path.of("../docs");

  /** The events on which each of the workflow's conditions holds. */
  private static final Map<String, Set<String>> EVENTS =
      Map.of(
          "github.event_name == 'pull_request'", Set.of("opened", "synchronize", "closed"),
          "github.event_name == 'pull_request' && github.event.action != 'closed'",
              Set.of("opened", "synchronize"),
          "github.event_name == 'schedule'", Set.of("schedule"));

  private static final String BASE =
      "select (select list(r order by day) from marts_test.revenue r)::text as revenue,"
          + " (select list(s order by total) from shop_test.sat_order_details s)::text as orders,"
          + " (select count(*) from shop_test.hubline_batch_log) as events,"
          + " (select list(table_schema || table_name order by table_schema, table_name) from information_schema.tables"
          + " where table_schema <> 'hubline_meta')::text as tables";

  @TempDir Path folder;
  private Shell shell;
  private final List<String> comments = new ArrayList<>();

  @BeforeEach
  void checkOutTheExample() throws IOException {
    shell = new Shell(folder);
    Files.createDirectory(folder.resolve("samples"));
    for (String file :
        List.of("hubline.yaml", "daily.sql", "samples/orders.csv", "samples/history.csv")) {
      Files.copy(DOCS.resolve("examples/review").resolve(file), folder.resolve(file));
    }
  }

  @Test
  void twoPushesAndACloseLeaveTwoCommentsAndTheBaseAsItWas() throws IOException {
    shell.ok("load", "orders", "samples/history.csv", "--env", "test");
    shell.ok(
        "sql",
        "create schema raw_test",
        "create table raw_test.rates as select 1 as rate",
        "create schema marts_test",
        "create table marts_test.revenue (day date, total double)",
        "insert into marts_test.revenue values ('2024-03-04', 80), ('2024-03-05', 45)");
    String base = shell.ok("sql", BASE).out();

    fire("opened");
    assertThat(shell.ok("env", "diff", "pr_7").out())
        .containsSubsequence("The model changed", "takings", "No difference in", "80.0 -> 120.0");
    assertThat(shell.ok("env", "diff", "pr_7", "--json").out())
        .contains(
            "\"changed\":1,\"changed_sample\":[{\"old\":[\"2024-03-04\",\"80.0\"],\"new\":[\"2024-03-04\",\"120.0\"]}]");
    shell.write(
        "hubline.yaml",
        Files.readString(folder.resolve("hubline.yaml")).replace("sum(total)", "sum(total) - 1"));
    fire("synchronize");
    fire("closed");
    fire("schedule");

    assertThat(comments)
        .hasSize(2)
        .allSatisfy(
            comment ->
                assertThat(comment)
                    .contains("large_orders is new", "| `marts_pr_7.revenue` | 0 | 0 | 1 | 0 |")
                    .doesNotContain("`120.0`", "`A1`"));
    assertThat(comments.get(0)).doesNotContain("another query");
    assertThat(comments.get(1)).contains("view takings has another query");
    assertThat(shell.ok("env", "list", "--json").out().strip()).isEqualTo("[]");
    assertThat(shell.ok("sql", BASE).out()).isEqualTo(base);
  }

  @Test
  void varsNameEachSchemaAndWarnOfAnEnvironmentThatIsNotThere() throws IOException {
    shell.write("hubline.yaml", "tasks: {t: {inputs: [a.raw.*, b.raw.t, b.marts.t]}}");

    Shell.Outcome outcome = shell.ok("env", "vars", "pr_7");

    assertThat(outcome.out().lines())
        .containsExactly(
            "a.raw=a.raw_pr_7", "b.marts=b.marts_pr_7", "b.raw=b.raw_pr_7", "marts=b.marts_pr_7");
    assertThat(outcome.err()).contains("no environment pr_7");
  }

  @Test
  void aScriptIsUtf8() throws IOException {
    shell.write("marked.sql", "\uFEFFselect 'Zoë' as name;\r\n");
    Files.write(folder.resolve("latin.sql"), "select 'Zoë'".getBytes(StandardCharsets.ISO_8859_1));

    assertThat(shell.ok("sql", "-f", "marked.sql").out()).contains("Zoë");
    assertThat(shell.run("sql", "-f", "latin.sql").exits(2).err()).contains("UTF-8");
    assertThat(shell.run("sql", "-f", "missing.sql").exits(2).err()).contains("no such file");
    shell.run("sql", "-f", "marked.sql", "select 1").exits(2);
    shell.run("sql").exits(2);
  }

  /** Runs the steps of one event. Those with no condition only install Hubline. */
  private void fire(String event) throws IOException {
    String page = Files.readString(DOCS.resolve("guides/environments.md"));
    int start = page.indexOf("```yml\n") + "```yml\n".length();
    Map<String, Map<String, Map<String, List<Map<String, String>>>>> workflow =
        new Yaml().load(page.substring(start, page.indexOf("```", start)));
    for (Map<String, String> step : workflow.get("jobs").get("environment").get("steps")) {
      if (step.containsKey("if") && EVENTS.get(step.get("if")).contains(event)) {
        for (String line : step.get("run").lines().toList()) {
          run(List.of(line.replace("$PR", "7").replace("\"", "").split(" ")));
        }
      }
    }
  }

  private void run(List<String> words) throws IOException {
    String last = words.get(words.size() - 1);
    if (words.get(0).equals("gh")) {
      comments.add(Files.readString(folder.resolve(last)));
      return;
    }
    assertThat(words.get(0)).isEqualTo("hubline");
    int end = words.contains(">") ? words.indexOf(">") : words.size();
    String out = shell.ok(words.subList(1, end).toArray(String[]::new)).out();
    if (end < words.size()) {
      shell.write(last, out);
    }
  }
}
