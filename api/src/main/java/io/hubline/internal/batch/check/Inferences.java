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
    return expected.size().isEmpty()
        ? exact
        : List.of(
            Screen.of(onlyStagedKeys(added), List.of(checks.duplicateHashKeys())),
            checks.duplicateIdentities());
  }

  /**
   * If the parent holds every staged key and the zero key, a row that points at one of those is no
   * orphan, and the parent need not be read again.
   *
   * @param ofParent the parent's own inferences, if the batch loaded it
   */
  Screen orphans(TableChecks checks, String parent, @Nullable Inferences ofParent) {
    Screen exact = checks.orphans(parent);
    if (ofParent == null || ofParent.expected.size().isEmpty() || expected.size().isEmpty()) {
      return exact;
    }
    Table<?> added = checks.added();
    if (added == null && !canCount()) {
      return exact;
    }
    LongSupplier unstaged;
    if (added == null) {
      unstaged = onlyStagedKeys();
    } else if (table.isList()) {
      unstaged = onlyStagedKeys(added);
    } else {
      unstaged = measures.add(checks.countPointingPast(added, parent, ofParent.expected.rows()));
    }
    return Screen.of(
        sum(unstaged, ofParent.staged.missing(), ofParent.counts.lackingGhost()), List.of(exact));
  }

  private boolean canCount() {
    return expected.size().isPresent()
        && table.key().get(0).type() == null
        && !table.is(Kind::holdsSets);
  }

  /** If a table has all n staged keys and only n rows beside its ghost, it has no other key. */
  private LongSupplier onlyStagedKeys() {
    LongSupplier rows = counts.all();
    long keys = expected.size().orElseThrow().keys();
    LongSupplier others = () -> Math.abs(rows.getAsLong() - keys - 1);
    return sum(staged.missing(), others, counts.lackingGhost());
  }

  /**
   * If each staged key has exactly one row in a hub or link, an added row with a staged key is
   * neither a duplicate nor an orphan.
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
