package io.hubline.internal.vault.journal;

import io.hubline.internal.model.Metadata;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Vault;
import io.hubline.spi.Session;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Select;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what each snapshot of a point-in-time table or bridge was built from. The column {@code
 * inputs} holds words: a digest of the table's query, the number of input rows, and then the marks.
 */
public final class RefreshLog {
  private static final JournalTable LOG = JournalTable.REFRESHES;
  private static final String TABLE = "table_name";
  private static final String RUN = "run";

  /** How many input rows a snapshot read, and how many rows it has. */
  public record Built(long inputs, long rows) {}

  private record Line(LocalDateTime snapshot, long run, List<String> inputs, long rows) {}

  private final Vault vault;
  private final String table;
  private final List<Line> lines;
  private long lastRun;

  /** Reads the record of one table. */
  public RefreshLog(Session session, Vault vault, String table) {
    this.vault = vault;
    this.table = table;
    Condition ofTable = Sql.column(TABLE).eq(vault.sql().literal(table));
    Select<?> query =
        DSL.select(Sql.columns(LOG.shape().columnNames()))
            .from(LOG.ranked(vault, List.of(Metadata.SNAPSHOT_TS), RUN, ofTable))
            .where(JournalTable.newest());
    this.lines =
        Entry.read(session, vault, query)
            .map(
                entry ->
                    new Line(
                        entry.time(Metadata.SNAPSHOT_TS),
                        entry.number(RUN),
                        List.of(entry.text("inputs").split(" ", -1)),
                        entry.number("row_count")))
            .toList();
    this.lastRun = lines.stream().mapToLong(Line::run).max().orElse(0);
  }

  private Stream<Line> of(String definition) {
    return lines.stream().filter(line -> line.inputs().get(0).equals(definition));
  }

  /** Returns each snapshot that was last built by the query with this digest. */
  public Map<LocalDateTime, Built> built(String definition) {
    return of(definition)
        .collect(
            Collectors.toMap(
                Line::snapshot,
                line -> new Built(Long.parseLong(line.inputs().get(1)), line.rows())));
  }

  /** Returns how many rows each snapshot had when it was last built, by whichever query. */
  public Map<LocalDateTime, Long> rows() {
    return lines.stream().collect(Collectors.toMap(Line::snapshot, Line::rows));
  }

  /** Returns the marks that were recorded last, if any. */
  public List<LocalDateTime> marks(String definition) {
    return of(definition)
        .max(Comparator.comparingLong(Line::run))
        .map(line -> line.inputs().stream().skip(2).map(LocalDateTime::parse).toList())
        .orElse(List.of());
  }

  public void record(
      Session session,
      String definition,
      List<LocalDateTime> marks,
      Map<LocalDateTime, Built> snapshots) {
    String words = marks.stream().map(mark -> " " + mark).collect(Collectors.joining());
    long run = ++lastRun;
    List<List<@Nullable Object>> rows = new ArrayList<>();
    snapshots.forEach(
        (time, built) ->
            rows.add(
                JournalTable.row(
                    table, time, run, definition + " " + built.inputs() + words, built.rows())));
    session.execute(LOG.insert(vault, rows));
  }

  /** Returns the table, snapshot and run of each row that a later one has replaced. */
  public static Select<?> superseded(Vault vault) {
    return DSL.selectDistinct(Sql.columns(List.of(TABLE, Metadata.SNAPSHOT_TS, RUN)))
        .from(LOG.ranked(vault, List.of(TABLE, Metadata.SNAPSHOT_TS), RUN, DSL.noCondition()))
        .where(DSL.not(JournalTable.newest()));
  }
}
