package io.hubline.internal.vault;

import io.hubline.internal.model.Kind;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.sql.Sql;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;

/** What the rows of a satellite and of its seen table say, apart from their payload. */
public final class Sightings {
  private Sightings() {}

  /** Returns the hashdiff by which an effectivity or status satellite says that a key is there. */
  public static Field<Object> present(Vault vault, TableShape satellite) {
    return flag(vault, satellite, true);
  }

  /** Returns the hashdiff by which such a satellite says that a key has ended or is deleted. */
  public static Field<Object> absent(Vault vault, TableShape satellite) {
    return flag(vault, satellite, false);
  }

  private static Field<Object> flag(Vault vault, TableShape satellite, boolean present) {
    boolean value = satellite.kind().flatMap(Kind::flag).orElseThrow().value(present);
    return Sql.untyped(vault.hash().flagHashdiff(value));
  }

  /** Returns whether a table takes a key that a full extract lacks to be deleted. */
  public static boolean learnsFromAbsence(TableShape table) {
    return table.traits().getOrDefault(TableShape.DELETES, "").contains(TableShape.BY_ABSENCE);
  }

  /**
   * Returns whether a seen row must have a state with its hashdiff in the satellite. A gap has
   * none, and a full extract can lack a key that no earlier one had.
   */
  public static Condition needsState(Vault vault, TableShape satellite, String alias) {
    Field<Object> hashdiff = Sql.column(alias, Metadata.HASHDIFF);

    return vault
        .hash()
        .isPresent(hashdiff)
        .and(
            learnsFromAbsence(satellite)
                ? hashdiff.ne(absent(vault, satellite))
                : DSL.noCondition());
  }

  /**
   * Returns whether a row of a table must have its parent. A delete event feeds no non-historised
   * link, and is stored in that link's status satellites all the same.
   */
  public static Condition needsParent(Vault vault, TableShape table, String alias) {
    boolean exempts =
        table.is(Kind::recordsDeletes)
            && !vault.shape(table.parentTables().get(0)).payload().isEmpty();
    return exempts
        ? Sql.differs(Sql.column(alias, Metadata.HASHDIFF), absent(vault, table))
        : DSL.noCondition();
  }
}
