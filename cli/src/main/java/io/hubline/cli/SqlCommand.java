package io.hubline.cli;

import io.hubline.Model;
import io.hubline.RefusedException;
import io.hubline.UserText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Result;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description =
        "Run statements or a script, and print their rows. {vault} and each {SCHEMA} of the model follow --env.")
final class SqlCommand extends Subcommand {
  /** A statement may start with a comment, so the parser lets through what looks like an option. */
  private static final Pattern OPTION = Pattern.compile("(--?[\\w-]+)(=.*)?");

  /** Without one of these, a broken model does not stand in a statement's way. */
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{[\\p{L}_][^{}:,]*}");

  @Parameters(
      arity = "0..*",
      paramLabel = "STATEMENT",
      description = "Run in order, stopping at the first that fails.")
  List<String> statements = new ArrayList<>();

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "A UTF-8 script, or - for standard input.")
  @Nullable Path file;

  private int queries;

  @Override
  public Integer call() {
    for (String statement : statements) {
      Matcher option = OPTION.matcher(statement);
      if (option.matches()) {
        throw badUsage("Unknown option: '" + option.group(1) + "'");
      } else if (statement.isBlank()) {
        throw badUsage("A statement is empty");
      }
    }
    if ((file == null) == statements.isEmpty()) {
      throw badUsage("Give either a STATEMENT or a script with -f");
    }
    String script = file == null ? null : read(file);
    boolean needsModel =
        script != null
            || options.environment != null
            || statements.stream().anyMatch(PLACEHOLDER.asPredicate());
    boolean hasModel = options.model != null || Files.exists(defaultModel());
    return with(
        builder(needsModel && hasModel ? model() : Model.empty(), backend()),
        hubline -> {
          if (script == null) {
            hubline.sql(statements, this::show);
          } else {
            hubline.sqlScript(script, this::show);
          }
          return ExitCode.DONE;
        });
  }

  private String read(Path script) {
    try {
      byte[] bytes =
          script.toString().equals("-")
              ? System.in.readAllBytes()
              : Files.readAllBytes(terminal().resolve(script));
      return UserText.decode(bytes);
    } catch (NoSuchFileException e) {
      throw new RefusedException("Cannot read " + script + ": there is no such file", e);
    } catch (IOException e) {
      throw new RefusedException("Cannot read " + script + ": " + e.getMessage(), e);
    }
  }

  private void show(Result<Record> rows) {
    List<String> names = columnNames(rows);
    String gap = queries++ == 0 ? "" : "\n";
    print(() -> rows.map(row -> json(names, row)), () -> gap + text(names, rows));
  }

  /** Repeated names are numbered, as a JSON reader would keep only one of them. */
  private static List<String> columnNames(Result<Record> rows) {
    Set<String> names = new LinkedHashSet<>();
    for (Field<?> column : rows.fields()) {
      String name = column.getName().toLowerCase(Locale.ROOT);
      String unique = name;
      for (int number = 2; !names.add(unique); number++) {
        unique = name + "_" + number;
      }
    }
    return List.copyOf(names);
  }

  private static Json.Members json(List<String> names, Record row) {
    Json.Members json = Json.object();
    for (int i = 0; i < names.size(); i++) {
      json.and(names.get(i), row.get(i));
    }
    return json;
  }

  private static String text(List<String> names, Result<Record> rows) {
    TextTable table = new TextTable(names);
    rows.forEach(row -> table.add(row.intoArray()));
    return table + "\n(" + Values.count(rows.size(), "row") + ")";
  }
}
