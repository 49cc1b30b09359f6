package io.hubline.internal.environment.diff;

import io.hubline.EnvironmentDiff;
import io.hubline.internal.environment.registry.Obstacles;
import io.hubline.internal.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A diff as GitHub-flavoured Markdown, in which names and values stay text. */
final class DiffMarkdown {
  /** GitHub refuses a comment of more than 65,536 characters. */
  private static final int MAX_LENGTH = 60_000;

  private static final int MAX_CELL = 80;
  private static final Pattern BACKTICKS = Pattern.compile("`+");

  private DiffMarkdown() {}

  static String of(EnvironmentDiff diff, String base, boolean withSamples) {
    List<EnvironmentDiff.TableDiff> all = Sql.all(diff.views(), diff.tables());
    List<EnvironmentDiff.TableDiff> changed = differing(all);
    List<String> parts =
        new ArrayList<>(List.of("## Data changes in " + code(diff.name()) + "\n\n"));
    if (!diff.modelChanges().isEmpty()) {
      parts.add("The model changed:\n\n");
      diff.modelChanges().forEach(change -> parts.add("- " + code(change) + "\n"));
      parts.add("\n");
    }
    parts.add(
        (diff.views().isEmpty() ? "" : share(diff.views()) + " views and ")
            + share(diff.tables())
            + " written tables differ from "
            + (base.isEmpty() ? "the plain schemas" : code(base))
            + ".\n");
    parts.addAll(summary(changed));
    List<String> same =
        all.stream().filter(table -> !table.changed()).map(table -> code(table.table())).toList();
    if (!same.isEmpty()) {
      parts.add("\nNo difference in " + Obstacles.some(same) + ".\n");
    }
    changed.forEach(table -> parts.add(details(table) + (withSamples ? samples(table) : "")));

    StringBuilder text = new StringBuilder();
    for (String part : parts) {
      if (text.length() + part.length() > MAX_LENGTH) {
        return text + "\nThe rest is left out, to fit into a comment.\n";
      }
      text.append(part);
    }
    return text.toString();
  }

  private static List<EnvironmentDiff.TableDiff> differing(List<EnvironmentDiff.TableDiff> tables) {
    return tables.stream().filter(EnvironmentDiff.TableDiff::changed).toList();
  }

  private static String share(List<EnvironmentDiff.TableDiff> tables) {
    return differing(tables).size() + " of " + tables.size();
  }

  private static List<String> summary(List<EnvironmentDiff.TableDiff> tables) {
    boolean keyed = tables.stream().anyMatch(table -> !table.key().isEmpty());
    List<String> lines = new ArrayList<>();
    if (!tables.isEmpty()) {
      lines.add(
          "\n| Table | Rows added | Rows removed | "
              + (keyed ? "Rows changed | " : "")
              + "Column changes |\n|---"
              + "|--:".repeat(keyed ? 4 : 3)
              + "|\n");
    }
    for (EnvironmentDiff.TableDiff table : tables) {
      List<String> cells =
          new ArrayList<>(
              List.of(cell(table.table()), count(table.added()), count(table.removed())));
      if (keyed) {
        cells.add(table.key().isEmpty() ? "" : count(table.changedRows()));
      }
      cells.add(count(table.columnChanges().size()));
      lines.add(row(cells));
    }
    return lines;
  }

  private static String details(EnvironmentDiff.TableDiff table) {
    StringBuilder text =
        new StringBuilder(
            "\n### "
                + code(table.table())
                + "\n\nCompared with "
                + code(table.comparedWith())
                + ".\n");
    if (!table.columnChanges().isEmpty()) {
      text.append('\n');
      table.columnChanges().forEach(change -> text.append("- ").append(code(change)).append('\n'));
    }
    return text.toString();
  }

  private static String samples(EnvironmentDiff.TableDiff table) {
    if (table.countsOnly()) {
      return "\nNo rows are shown, as they may hold personal values.\n";
    }
    StringBuilder text = new StringBuilder();
    if (!table.addedSample().isEmpty()
        || !table.removedSample().isEmpty()
        || !table.changedSample().isEmpty()) {
      text.append('\n')
          .append(sample("Sample", table.columns()))
          .append("|---".repeat(table.columns().size() + 1))
          .append("|\n");
      table.changedSample().forEach(pair -> text.append(oldBesideNew(pair)));
      table.addedSample().forEach(values -> text.append(sample("added", values)));
      table.removedSample().forEach(values -> text.append(sample("removed", values)));
    }
    return text.toString();
  }

  private static String sample(String label, List<? extends @Nullable String> values) {
    List<String> cells = new ArrayList<>(List.of(label));
    for (String value : values) {
      cells.add(value(value));
    }
    return row(cells);
  }

  private static String oldBesideNew(EnvironmentDiff.ChangedRow pair) {
    List<String> cells = new ArrayList<>(List.of("changed"));
    for (int column = 0; column < pair.after().size(); column++) {
      String before = pair.before().get(column);
      String after = pair.after().get(column);
      cells.add(
          Objects.equals(before, after) ? value(after) : value(before) + " → " + value(after));
    }
    return row(cells);
  }

  private static String value(@Nullable String value) {
    return value == null ? "*NULL*" : cell(cut(value));
  }

  private static String row(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }

  private static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  private static String cut(String value) {
    return value.codePointCount(0, value.length()) > MAX_CELL
        ? value.substring(0, value.offsetByCodePoints(0, MAX_CELL)) + "…"
        : value;
  }

  /**
   * Some renderers read a backslash before a bar as undoing its escape, so a zero-width space parts
   * them.
   */
  private static String cell(String text) {
    return code(text.replace("\\|", "\\\u200b|")).replace("|", "\\|");
  }

  /** In a code span nothing is markup, a link or a mention. */
  private static String code(String text) {
    if (text.isEmpty()) {
      return "";
    }
    String line = text.replaceAll("\\R|\\p{Cc}", " ");
    int longest =
        BACKTICKS.matcher(line).results().mapToInt(run -> run.group().length()).max().orElse(0);
    String fence = "`".repeat(longest + 1);
    String pad = longest > 0 ? " " : "";
    return fence + pad + line + pad + fence;
  }
}
