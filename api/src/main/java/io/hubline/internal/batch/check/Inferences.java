package io.hubline.internal.batch.check;

import io.hubline.internal.model.Kind;
import io.hubline.internal.sql.Measures;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Positions;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import java.util.List;
import java.util.function.LongSupplier;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * Screens that save a pass over a table, as they follow from what its staged checks have found and
 * from the batch's own rows. Each is zero only if its checks would pass.
 */
final class Inferences {
  private final Vault vault;
  private final TableShape table;
  private final Expected expected;
  private final StagedChecks staged;
  private final RowCounts counts;
  private final Measures measures;
  private @Nullable LongSupplier surplus;

  Inferences(
      Vault vault,
      TableShape table,
      Expected expected,
      StagedChecks staged,
      RowCounts counts,
      Measures measures) {
    this.vault = vault;
    this.table = table;
    this.expected = expected;
    this.staged = staged;
    this.counts = counts;
    this.measures = measures;
  }

  List<Screen> duplicates(TableChecks checks) {
    List<Screen> exact = checks.duplicates();
    Table<?> added = checks.added();
    if (added == null) {
      return canCount() ? List.of(Screen.of(onlyStagedKeys(), exact)) : exact;
    }
    if (!table.isList()) {
      return List.of(Screen.of(repeatedVersions(added, checks), exact));
    }
    // Another row can still have an added row's business key under another hash key.
    return expected.keys().isEmpty()
        ? exact
        : List.of(Screen.of(onlyStagedKeys(added), exact.subList(0, 1)), exact.get(1));
  }

  /**
   * If the parent holds every staged key and the zero key, a row that points at one of those is no
   * orphan, and the parent need not be read again.
   *
   * @param ofParent the parent's own inferences, if the batch loaded it
   */
  Screen orphans(TableChecks checks, String parent, @Nullable Inferences ofParent) {
    Screen exact = checks.orphans(parent);
    if (ofParent == null || ofParent.expected.keys().isEmpty() || expected.keys().isEmpty()) {
      return exact;
    }
    Table<?> added = checks.added();
    if (added == null && !canCount()) {
      return exact;
    }
    LongSupplier unstaged =
        added == null
            ? onlyStagedKeys()
            : table.isList()
                ? onlyStagedKeys(added)
                : measures.add(checks.countPointingPast(parent, ofParent.expected.rows()));
    return Screen.of(
        sum(unstaged, ofParent.staged.missing(), ofParent.counts.lackingGhost()), List.of(exact));
  }

  private boolean canCount() {
    return expected.keys().isPresent()
        && table.key().get(0).type() == null
        && !table.is(Kind::holdsSets);
  }

  /** A table that has each of n staged keys, and only n rows beside its ghost, has no others. */
  private LongSupplier onlyStagedKeys() {
    LongSupplier others = surplus;
    if (others == null) {
      LongSupplier rows = counts.all();
      others = () -> Math.abs(rows.getAsLong() - expected.keys().getAsLong() - 1);
      surplus = others;
    }
    return sum(staged.missing(), others, counts.lackingGhost());
  }

  /**
   * If each staged key has one row in a hub or link, which is as staged, then so is every added row
   * that has a staged key.
   */
  private LongSupplier onlyStagedKeys(Table<?> added) {
    return sum(
        staged.missing(),
        staged.repeated(),
        measures.add(
            DSL.select(DSL.count())
                .from(added.as("c"))
                .where(vault.lacksMatch("c", expected.rows(), table.key()))));
  }

  /**
   * A satellite's duplicates share their load time. If the added rows are all the rows that have
   * the batch's time, they need only be compared with each other.
   */
  private LongSupplier repeatedVersions(Table<?> added, TableChecks checks) {
    List<Field<?>> version = Positions.fields(checks.uniqueInSatellite());
    Field<Object> copies = Sql.column("_copies");
    Table<?> versions =
        DSL.select(Positions.LOAD_TIME, DSL.count().as(copies))
            .from(added.as("c"))
            .groupBy(version)
            .asTable("v");
    LongSupplier found = measures.count(versions, Sql.always(true));
    LongSupplier sound = measures.count(versions, Sql.isSet(copies).and(counts.hasOwnTime()));
    LongSupplier stored = counts.withOwnTime();
    return () ->
        found.getAsLong() - sound.getAsLong() + Math.abs(stored.getAsLong() - sound.getAsLong());
  }

  private static LongSupplier sum(LongSupplier one, LongSupplier two, LongSupplier three) {
    return () -> one.getAsLong() + two.getAsLong() + three.getAsLong();
  }
}
