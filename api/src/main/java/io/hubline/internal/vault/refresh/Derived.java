package io.hubline.internal.vault.refresh;

import io.hubline.internal.model.Metadata;
import io.hubline.internal.sql.Sql;
import java.util.List;
import java.util.Map;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.Table;

/** A table that is worked out, snapshot by snapshot, from hubs, links and satellites. */
interface Derived {
  String table();

  Schedule schedule();

  /** Returns the names of the tables that it reads. */
  List<String> inputTables();

  /** Returns what decides its rows besides its shape, by names that the vault records. */
  Map<String, String> settings();

  /** Returns, for each input with applied times, the applied time and load time of each row. */
  List<Table<?>> datedInputs();

  /** Returns the inputs of which every row counts in every snapshot. */
  List<String> undatedInputs();

  /** Returns the table's rows, in column order, for a relation of {@code snapshot_ts}. */
  Select<?> rows(Table<?> snapshots);

  /** Returns whether a row of a history view holds at a snapshot. */
  static Condition inForce(String history, String snapshots) {
    Field<Object> snapshot = Sql.column(snapshots, Metadata.SNAPSHOT_TS);
    return Sql.column(history, Metadata.APPLIED_TS)
        .le(snapshot)
        .and(snapshot.lt(Sql.column(history, Metadata.APPLIED_END_TS)));
  }
}
