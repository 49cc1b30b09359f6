package io.hubline.internal.report;

import com.fasterxml.jackson.jr.ob.JSON;
import io.hubline.CheckResult;
import io.hubline.internal.batch.rules.RowRules;
import io.hubline.internal.vault.Masking;
import io.hubline.internal.vault.journal.Incidents;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The journal's samples as the report shows them, with personal values masked. */
record Samples(Masking masking) {
  /** A sample does not say which of its parts is which, so it is masked whole. */
  List<String> of(CheckResult check) {
    return masking.hasPersonalKey(check.table()) && !check.sample().isEmpty()
        ? List.of(Masking.MASK)
        : check.sample();
  }

  List<String> of(Incidents.Rejected rejects) {
    if (!masking.isPersonal(rejects.source())) {
      return rejects.sample();
    }
    // A value that could not be read may have slipped in from another column.
    List<String> unread =
        rejects.reason().startsWith(RowRules.BAD_VALUE)
            ? List.of(rejects.reason().substring(RowRules.BAD_VALUE.length()).split("\\W+"))
            : List.of();
    Predicate<String> masked = masking.ofInput(rejects.source()).or(unread::contains);
    return rejects.sample().stream().map(row -> masked(row, masked)).toList();
  }

  private static String masked(String json, Predicate<String> masked) {
    try {
      Map<String, Object> row = new LinkedHashMap<>(JSON.std.mapFrom(json));
      row.replaceAll((column, value) -> masked.test(column) ? Masking.MASK : value);
      return JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES).asString(row);
    } catch (IOException e) {
      return Masking.MASK;
    }
  }
}
