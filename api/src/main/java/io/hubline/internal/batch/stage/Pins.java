package io.hubline.internal.batch.stage;

import io.hubline.internal.input.column.InputSchema;
import io.hubline.internal.model.Lineage;
import io.hubline.internal.model.Source;
import io.hubline.internal.model.SourceColumn;
import io.hubline.internal.model.SqlText;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.RecordedSource;
import io.hubline.internal.vault.Vault;
import io.hubline.spi.Verbatim;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * What an erasure has left in a pending batch, in place of the values that it removed. A
 * <em>pin</em> is a column that holds, in an erased row, something that was worked out from those
 * values: a key's hash, a value that is not personal, or the verdict of a condition. The stage
 * takes the pin, so the row does to every other table what it would have done.
 */
public final class Pins {
  /** The column that names the erasures which a row has had. It is NULL in every other row. */
  public static final String MARK = InputSchema.CARRIED;

  private static final Condition IS_ERASED = Sql.column(MARK).isNotNull();

  private final Vault vault;
  private final List<String> present;

  /** The source columns that an erased row cannot give from what it has left. */
  private final Set<String> lost = new HashSet<>();

  /** Looks at an input, which has no pins unless it is a pending batch. */
  public Pins(Vault vault, Source source, Table<?> input) {
    this.vault = vault;
    this.present =
        input.fieldStream().map(Field::getName).filter(name -> name.startsWith(MARK)).toList();
    if (present.contains(MARK)) {
      for (SourceColumn column : source.mapping().columns()) {
        SqlText sql = column.sql();
        if (sql == null ? present.contains(ofColumn(vault, column)) : readsLost(sql)) {
          lost.add(column.name());
        }
      }
    }
  }

  /** Returns the name of a source column's pin. */
  public static String ofColumn(Vault vault, SourceColumn column) {
    SqlText sql = column.sql();
    return name("column " + column.name() + (sql == null ? "" : " " + plain(vault, sql)));
  }

  /** Returns the name of the pin that is 1 where a condition held, else 0. */
  public static String ofCondition(Vault vault, SqlText condition) {
    return name("condition " + plain(vault, condition));
  }

  /** Returns the name of the pin of one of the stage's own columns. */
  public static String ofStaged(String column) {
    return name("staged " + column);
  }

  /** A pin is named by what it stands for, so that it does not outlast a change of that SQL. */
  private static String name(String meaning) {
    UUID digest = UUID.nameUUIDFromBytes(meaning.getBytes(StandardCharsets.UTF_8));
    return MARK + "_" + Long.toHexString(digest.getMostSignificantBits());
  }

  private static String plain(Vault vault, SqlText sql) {
    return Lineage.withoutLayout(RecordedSource.text(vault.sql(), sql));
  }

  /** Returns the columns that a stage must pass on. */
  List<String> columns() {
    return present;
  }

  /** Returns a source column's value, given how it is read or derived. */
  Field<?> value(SourceColumn column, Field<?> usual) {
    String pin = ofColumn(vault, column);
    if (!lost.contains(column.name()) || !present.contains(pin)) {
      return usual;
    }
    Field<?> pinned = vault.sql().cast(Sql.column(pin), column.type());
    return column.sql() == null ? Sql.coalesce(pinned, usual) : Sql.when(IS_ERASED, pinned, usual);
  }

  /** Returns one of the stage's own columns, given how it follows from some source columns. */
  Field<?> staged(String name, Collection<String> read, Field<?> usual) {
    String pin = ofStaged(name);
    return present.contains(pin) && !Collections.disjoint(read, lost)
        ? Sql.when(IS_ERASED, Sql.column(pin), usual)
        : usual;
  }

  /** Returns a user's condition. If it is new and reads what is lost, an erased row meets it. */
  public Condition holds(SqlText condition) {
    Condition usual =
        DSL.condition("{0}", Verbatim.field(Sql.parenthesised(vault.userSql(condition))));
    if (lost.isEmpty() || !readsLost(condition)) {
      return usual;
    }
    String pin = ofCondition(vault, condition);
    Field<?> before =
        present.contains(pin) ? Sql.coalesce(Sql.column(pin), Sql.number(1)) : Sql.number(1);
    return Sql.isSet(Sql.when(IS_ERASED, before, Sql.flag(usual)));
  }

  private boolean readsLost(SqlText sql) {
    return !Collections.disjoint(Lineage.words(vault.userSql(sql)), lost);
  }
}
