package io.hubline.internal.adopt;

import java.util.List;

/** A tool whose vaults can be adopted, and the names that it gives its own columns. */
@SuppressWarnings("ImmutableEnumChecker") // The lists come from List.of.
public enum Peer {
  AUTOMATEDV(
      "AutomateDV",
      List.of("load_datetime", "load_date", "load_dts", "ldts"),
      List.of("record_source", "source", "rsrc"),
      List.of("effective_from"),
      "end_date"),
  DATAVAULT4DBT("datavault4dbt", List.of("ldts"), List.of("rsrc"), List.of(), "is_active");

  final String label;
  final List<String> loadTimes;
  final List<String> recordSources;

  /** What orders a key's several changes of one load. */
  final List<String> sequences;

  /** The column that says whether a key is in force, in a table that tracks that. */
  final String flag;

  Peer(
      String label,
      List<String> loadTimes,
      List<String> recordSources,
      List<String> sequences,
      String flag) {
    this.sequences = sequences;
    this.flag = flag;
    this.label = label;
    this.loadTimes = loadTimes;
    this.recordSources = recordSources;
  }
}
