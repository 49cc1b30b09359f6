package io.hubline.internal.batch.load;

import io.hubline.RefusedException;
import io.hubline.internal.batch.stage.Profile;
import io.hubline.internal.batch.stage.Stage;
import io.hubline.internal.model.Mapping;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.model.Parent;
import io.hubline.internal.model.Policies;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.model.Target;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.StoredColumn;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.journal.Attempt;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.SelectJoinStep;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * What the loaders of one batch share.
 *
 * @param unsettled load times of the source's attempts that died since its last finished batch. A
 *     rerun is not late, and restates nothing, for coming after their rows.
 */
public record Load(
    Stage stage,
    Profile profile,
    Attempt attempt,
    String origin,
    List<LocalDateTime> unsettled,
    @Nullable Stamps stamps) {

  /**
   * The load times and record sources that adopted rows keep, in place of the batch's own.
   *
   * @param rows one row for each value of the key
   */
  public record Stamps(Table<?> rows, List<StoredColumn> key) {}

  static final List<String> PROVENANCE =
      List.of(Metadata.LOAD_TS, Metadata.RECORD_SOURCE, Metadata.BATCH_ID);

  Vault vault() {
    return stage.vault();
  }

  Mapping mapping() {
    return stage.mapping();
  }

  Policies policies() {
    return stage.policies();
  }

  /**
   * Works out what to write to a table.
   *
   * @param prepared gives a table that was prepared before this one; a link comes before its
   *     satellites
   * @throws RefusedException for a conflict or a late row that the source does not allow
   */
  public Prepared prepare(
      Workbench bench, Target target, Function<Target, @Nullable Prepared> prepared) {
    if (target instanceof Satellite satellite) {
      return new SatelliteLoader(this, bench, satellite)
          .prepare(
              Optional.<Target>ofNullable(satellite.parent())
                  .map(prepared)
                  .flatMap(Prepared::quarantined));
    }
    return new KeyLoader(this, bench, (Parent) target).prepare();
  }

  /**
   * Returns some columns of a relation's rows, followed by the batch's {@link #PROVENANCE}. If the
   * record source is among the columns, each row keeps its own.
   */
  SelectJoinStep<org.jooq.Record> stamped(Table<?> rows, List<String> columns) {
    Sql sql = vault().sql();
    Field<?> loadTime = sql.literal(attempt.loadTs());
    Field<?> recordSource =
        columns.contains(Metadata.RECORD_SOURCE)
            ? Sql.column("r", Metadata.RECORD_SOURCE)
            : sql.literal(mapping().recordSource());
    Table<?> from = rows.as("r");
    if (stamps != null) {
      from = from.leftJoin(stamps.rows().as("stamp")).on(vault().same(stamps.key(), "r", "stamp"));
      loadTime = Sql.coalesce(Sql.column("stamp", Metadata.LOAD_TS), loadTime);
      recordSource = Sql.coalesce(Sql.column("stamp", Metadata.RECORD_SOURCE), recordSource);
    }
    return DSL.select(Sql.columns("r", withoutProvenance(columns)))
        .select(
            loadTime.as(Metadata.LOAD_TS),
            recordSource.as(Metadata.RECORD_SOURCE),
            sql.literal(attempt.batchId()).as(Metadata.BATCH_ID))
        .from(from);
  }

  static List<String> withoutProvenance(List<String> columns) {
    return columns.stream().filter(name -> !PROVENANCE.contains(name)).toList();
  }

  /** Returns the statement that appends {@link #stamped} rows to a table. */
  String insert(String table, List<String> columns, Table<?> rows) {
    return vault()
        .sql()
        .insert(
            vault().layout().write(table),
            Sql.all(withoutProvenance(columns), PROVENANCE),
            stamped(rows, columns));
  }

  /** Returns the batch's first applied time, which in a full extract is its only one. */
  Field<Object> firstTime() {
    return vault().sql().literal(profile.firstTime());
  }

  /** Returns whether a stored row comes from an attempt that is not {@link #unsettled}. */
  Condition isSettled(String alias) {
    return unsettled.isEmpty()
        ? Sql.always(true)
        : Sql.column(alias, Metadata.LOAD_TS)
            .notIn(unsettled.stream().map(vault().sql()::literal).toList());
  }

  /** Returns whether a stored row is no older than the batch's first. */
  Condition isRecent(String alias) {
    return Sql.column(alias, Metadata.APPLIED_TS).ge(firstTime());
  }

  RefusedException refusal(String reason) {
    return new RefusedException("Cannot load " + origin + ": " + reason);
  }
}
