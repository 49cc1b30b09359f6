package io.hubline.testkit.conformance;

import io.hubline.LoadReport;
import io.hubline.TargetReport;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A contract that holds a vault of {@link ShopModel} against a {@link ReferenceVault}. */
abstract class ReferenceContract extends Contract {
  ReferenceContract(Subject subject) {
    super(subject);
  }

  final void assertTables(ReferenceVault reference, Collection<String> tables) {
    tables.forEach(
        table -> assertLines(table, query(ShopModel.query(table)), reference.lines(table)));
  }

  /** The two views are written apart, for speed. */
  final void assertCurrentViews(Collection<String> tables) {
    for (String table : tables) {
      if (table.startsWith("sat_") || table.startsWith("ref_")) {
        assertLines(
            table + "_current",
            query("select * from $vault." + table + "_current"),
            query("select * from $vault." + table + "_history where is_current = true"));
      }
    }
  }

  final void assertSnapshots(ReferenceVault reference, LocalDateTime until) {
    reference
        .snapshots(until)
        .forEach((table, lines) -> assertLines(table, query(ShopModel.query(table)), lines));
  }

  static List<String> tablesOf(LoadReport report) {
    return report.targets().stream().map(TargetReport::table).toList();
  }

  /** Names only the lines that differ, as the tables are long. */
  static void assertLines(String table, List<String> actual, List<String> expected) {
    Map<String, Integer> surplus = new TreeMap<>();
    actual.forEach(line -> surplus.merge(line, 1, Integer::sum));
    expected.forEach(line -> surplus.merge(line, -1, Integer::sum));
    surplus.values().removeIf(count -> count == 0);
    if (!surplus.isEmpty()) {
      throw new AssertionError(
          surplus.entrySet().stream()
              .limit(20)
              .map(line -> (line.getValue() > 0 ? "  surplus: " : "  missing: ") + line.getKey())
              .collect(Collectors.joining("\n", table + " differs:\n", "")));
    }
  }
}
