package io.hubline.cli;

import io.hubline.Environment;
import io.hubline.EnvironmentDiff;
import io.hubline.EnvironmentDiff.TableDiff;
import io.hubline.EnvironmentReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Environments and their differences, as the {@code env} commands print them. */
final class EnvOutput {
  private EnvOutput() {}

  static Json.Members json(Environment environment) {
    return Json.object("name", environment.name())
        .and("base", environment.base().orElse(null))
        .and("state", Values.word(environment.state()))
        .and("schemas", environment.schemas())
        .and("created_at", environment.createdAt())
        .and("expires_at", environment.expiresAt().orElse(null));
  }

  static Json.Members json(EnvironmentReport report) {
    return json(report.environment())
        .and(
            "tables",
            report.tables().stream()
                .map(
                    entry ->
                        Json.object("table", entry.table())
                            .and("form", Values.word(entry.form()))
                            .and("description", entry.description()))
                .toList());
  }

  static Json.Members json(EnvironmentDiff diff) {
    return Json.object("name", diff.name())
        .and("model_changes", diff.modelChanges())
        .and("views", diff.views().stream().map(EnvOutput::json).toList())
        .and("tables", diff.tables().stream().map(EnvOutput::json).toList());
  }

  private static Json.Members json(TableDiff table) {
    return Json.object("table", table.table())
        .and("compared_with", table.comparedWith())
        .and("column_changes", table.columnChanges())
        .and("added", table.added())
        .and("removed", table.removed())
        .and("columns", table.columns())
        .and("masked_columns", table.maskedColumns())
        .and("added_sample", table.addedSample())
        .and("removed_sample", table.removedSample())
        .and("key", table.key())
        .and("changed", table.changedRows())
        .and(
            "changed_sample",
            table.changedSample().stream()
                .map(row -> Json.object("old", row.before()).and("new", row.after()))
                .toList());
  }

  static String text(List<Environment> environments) {
    TextTable table =
        new TextTable("name", "base", "state", "created (UTC)", "expires (UTC)", "schemas");
    for (Environment environment : environments) {
      table.add(
          environment.name(),
          environment.base().orElse(""),
          Values.word(environment.state()),
          Values.toTheSecond(environment.createdAt()),
          environment.expiresAt().map(Values::toTheSecond).orElse("never"),
          String.join(", ", environment.schemas()));
    }
    return environments.isEmpty() ? "There are no environments." : table.toString();
  }

  static String text(EnvironmentReport report) {
    TextTable table = new TextTable("table", "held as");
    report.tables().forEach(entry -> table.add(entry.table(), entry.description()));
    Environment environment = report.environment();
    return table
        + "\nEnvironment "
        + environment.name()
        + " is ready"
        + environment
            .expiresAt()
            .map(time -> ", and expires at " + Values.toTheSecond(time) + " UTC")
            .orElse("")
        + ".";
  }

  static String text(EnvironmentDiff diff) {
    List<TableDiff> all = Stream.concat(diff.views().stream(), diff.tables().stream()).toList();
    List<TableDiff> changed = all.stream().filter(TableDiff::changed).toList();
    List<String> parts = new ArrayList<>();
    if (!diff.modelChanges().isEmpty()) {
      parts.add(
          diff.modelChanges().stream()
              .map(TextTable::printable)
              .collect(Collectors.joining("\n  ", "The model changed:\n  ", "")));
    }
    if (!changed.isEmpty()) {
      TextTable summary = new TextTable("table", "added", "removed", "changed", "compared with");
      changed.forEach(
          table ->
              summary.add(
                  table.table(),
                  table.added(),
                  table.removed(),
                  table.key().isEmpty() ? "" : table.changedRows(),
                  table.comparedWith()));
      parts.add(summary.toString());
    }
    if (changed.size() < all.size()) {
      parts.add(
          all.stream()
              .filter(table -> !table.changed())
              .map(table -> TextTable.printable(table.table()))
              .collect(Collectors.joining(", ", "No difference in ", ".")));
    }
    changed.forEach(table -> parts.add(details(table)));
    return parts.isEmpty()
        ? "Environment " + diff.name() + " writes no table."
        : String.join("\n\n", parts);
  }

  private static Object[] oldBesideNew(EnvironmentDiff.ChangedRow row) {
    List<@Nullable String> cells = new ArrayList<>(List.of("~"));
    for (int column = 0; column < row.after().size(); column++) {
      String before = row.before().get(column);
      String after = row.after().get(column);
      cells.add(
          Objects.equals(before, after)
              ? after
              : Values.text(before) + " -> " + Values.text(after));
    }
    return cells.toArray();
  }

  private static String details(TableDiff diff) {
    TextTable rows = new TextTable(Stream.concat(Stream.of(""), diff.columns().stream()).toList());
    diff.changedSample().forEach(row -> rows.add(oldBesideNew(row)));
    diff.addedSample()
        .forEach(row -> rows.add(Stream.concat(Stream.of("+"), row.stream()).toArray()));
    diff.removedSample()
        .forEach(row -> rows.add(Stream.concat(Stream.of("-"), row.stream()).toArray()));
    int shown =
        diff.addedSample().size() + diff.removedSample().size() + diff.changedSample().size();
    long hidden = diff.added() + diff.removed() + diff.changedRows() - shown;
    return diff.table()
        + diff.columnChanges().stream().map(change -> "\n" + change).collect(Collectors.joining())
        + (shown == 0 ? "" : "\n" + rows)
        + (diff.countsOnly() ? "\nNo rows are shown, as they may hold personal values." : "")
        + (hidden > 0 && shown > 0 ? "\nand " + Values.count(hidden, "more row") : "");
  }
}
