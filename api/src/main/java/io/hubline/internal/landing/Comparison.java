package io.hubline.internal.landing;

import static io.hubline.internal.landing.HeldRows.CELLS;
import static io.hubline.internal.landing.HeldRows.CHECKSUM;
import static io.hubline.internal.landing.HeldRows.COPIES;
import static io.hubline.internal.landing.HeldRows.DIGEST;
import static io.hubline.internal.landing.HeldRows.IS_FIRST;

import io.hubline.ColumnType;
import io.hubline.internal.batch.stage.Scratch;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.journal.Bookmark;
import io.hubline.spi.ColumnInfo;
import io.hubline.spi.Rows;
import io.hubline.spi.Session;
import io.hubline.spi.Verbatim;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * A landing table against the rows that it held at a bookmark. One statement reads the table, and
 * all else is worked out from that reading, so a writer that is at work meanwhile changes nothing.
 */
public final class Comparison {
  /** The copies of a row that the table has now. */
  static final Field<Object> NOW = Sql.column("_hubline_now");

  /** The copies of it that the table held. */
  static final Field<Object> THEN = Sql.column("_hubline_then");

  private static final Field<Object> IS_FILLED = Sql.column("_hubline_filled");
  private static final Field<Object> ZERO = Sql.number(0);

  /** What a drain compares with, and where it keeps its work tables. */
  public record Setting(
      Session session, Vault vault, Scratch scratch, HeldRows held, List<ColumnInfo> columns) {
    List<Field<?>> fields() {
      return Sql.columns(names());
    }

    List<String> names() {
      return columns.stream().map(ColumnInfo::name).toList();
    }

    Table<?> keep(Select<?> query) {
      return scratch.keep(session, query);
    }
  }

  /**
   * The result in numbers of rows.
   *
   * @param repeated the new rows whose digest is on record already
   */
  public record Counts(long held, long gained, long lost, long repeated) {
    /** Returns how many of the earlier rows the table still has. */
    public long left() {
      return held - lost;
    }

    public Counts gaining(long rows) {
      return new Counts(held, rows, lost, repeated);
    }
  }

  private final Setting setting;
  private final Sql sql;
  private final Bookmark last;
  private final boolean sameColumns;
  private final boolean hasAllValues;
  private final Table<?> reading;
  private final Table<?> differences;
  private final Counts counts;
  private final Table<?> earlier;

  /** The differences that make rows new for the batch. */
  private Table<?> changes;

  /**
   * Compares a table with what it held.
   *
   * @param allValues whether to copy the values of the earlier rows too, and not only of new ones
   */
  Comparison(Setting setting, Bookmark last, Table<?> table, boolean allValues) {
    this.setting = setting;
    this.sql = setting.vault().sql();
    this.last = last;
    this.sameColumns = setting.held().hasSameColumns(last);
    this.hasAllValues = allValues || !sameColumns;
    RowDigests digests = setting.held().digests();
    Table<?> held = setting.held().at(last);
    Field<?> now = setting.held().digestOfRow();
    Condition isFilled = Sql.always(false);
    Optional<RowDigests.Common> common =
        sameColumns ? Optional.empty() : digests.inCommon(last.columns(), CELLS, column -> true);
    if (common.isPresent()) {
      held = digestedAgain(held, common.get().then());
      now = common.get().now();
      isFilled = common.get().isFilled();
    }
    Select<?> rows = digested(table, now, isFilled);
    this.reading = setting.keep(hasAllValues ? rows : withoutHeldValues(rows, held));
    Optional<Counts> appended = hasAllValues ? Optional.empty() : countIfOnlyAppended(held);
    this.differences = appended.isPresent() ? unmatched() : setting.keep(differences(held));
    this.counts = appended.orElseGet(this::count);
    this.earlier = held;
    this.changes = differences;
  }

  /**
   * Takes a new row for an earlier one if it equals a lost row in all the columns that matter.
   * Returns false if no row can be such a one.
   */
  boolean ignoreUpdatesOutside(Predicate<ColumnInfo> matters) {
    if (setting.columns().stream().allMatch(matters)) {
      return false;
    }
    Table<?> gained =
        DSL.select(DSL.asterisk()).from(judged(differences)).where(NOW.gt(THEN)).asTable("gained");
    likeALostRow(gained, matters)
        .ifPresent(
            twins ->
                changes =
                    setting.keep(
                        DSL.selectDistinct(DIGEST, NOW, THEN, IS_FIRST)
                            .from(twins.rows())
                            .where(DSL.notExists(twins.lostTwin()))));
    return true;
  }

  /**
   * Some rows of the table, beside the rows that it has lost.
   *
   * @param lostTwin a subquery for the lost rows that equal one of those rows in some columns
   */
  record Twins(Table<?> rows, Select<?> lostTwin) {}

  /** Matches rows with the lost ones in some columns. Returns empty if none can be compared. */
  Optional<Twins> likeALostRow(Table<?> rows, Predicate<ColumnInfo> compared) {
    String part = "_hubline_part";
    return setting
        .held()
        .digests()
        .inCommon(last.columns(), CELLS, compared)
        .map(
            common -> {
              Table<?> lost =
                  DSL.select(common.then().as(part))
                      .from(earlier.as("h"))
                      .join(differences.as("d"))
                      .on(sameDigest("h", "d"))
                      .where(NOW.lt(THEN).and(CELLS.isNotNull()))
                      .asTable("lost");
              return new Twins(
                  DSL.select(
                          Verbatim.field(sql.dialect().syntax().quote("p") + ".*"),
                          common.now().as(part))
                      .from(rows.as("p"))
                      .asTable("j"),
                  Sql.select(Sql.number(1))
                      .from(lost)
                      .where(Sql.column("lost", part).eq(Sql.column("j", part))));
            });
  }

  private static Condition sameDigest(String left, String right) {
    return Sql.column(left, DIGEST.getName()).eq(Sql.column(right, DIGEST.getName()));
  }

  private static Table<?> digestedAgain(Table<?> held, Field<?> digest) {
    Table<?> each =
        Sql.select(sum(COPIES).as(COPIES), DSL.max(CELLS).as(CELLS))
            .from(held)
            .groupBy(DIGEST)
            .asTable("each");
    return Sql.select(digest.as(DIGEST), COPIES, Sql.number(1).as(IS_FIRST), CELLS)
        .from(each)
        .asTable("held");
  }

  private Select<?> digested(Table<?> table, Field<?> digest, Condition isFilled) {
    List<Field<?>> fields = new ArrayList<>(setting.fields());
    fields.add(digest.as(DIGEST));
    fields.add(Sql.flag(isFilled).as(IS_FILLED));
    if (!hasAllValues) {
      sql.functions().fence().ifPresent(fence -> fields.add(fence.as("_hubline_fence")));
    }
    return DSL.select(fields).from(table.as("landed"));
  }

  /** A row that was held keeps only its digest and checksum, so the reading stays small. */
  private Select<?> withoutHeldValues(Select<?> rows, Table<?> held) {
    Field<Object> digest = Sql.column("r", DIGEST.getName());
    List<Field<?>> fields = new ArrayList<>(List.of(digest, CHECKSUM, IS_FILLED));
    for (Field<?> column : Sql.columns("r", setting.names())) {
      fields.add(Sql.when(CHECKSUM.isNull(), column).as(column.getName()));
    }
    Table<?> known =
        DSL.select(DIGEST, CHECKSUM).from(held).where(Sql.isSet(IS_FIRST)).asTable("k");
    return DSL.select(fields).from(rows.asTable("r")).leftJoin(known).on(sameDigest("r", "k"));
  }

  /** If the matched rows have the held rows' count and checksum, none is lost or repeated. */
  private Optional<Counts> countIfOnlyAppended(Table<?> held) {
    Field<?> checksum = sql.cast(CHECKSUM, ColumnType.decimal(19, 0));
    Field<?> ofCopies = DSL.field("{0} * {1}", checksum, sql.cast(COPIES, ColumnType.INTEGER));
    Table<?> now =
        DSL.select(Sql.numbered(List.of(DSL.count(), DSL.count(CHECKSUM), sum(checksum))))
            .from(reading.as("r"))
            .asTable("n");
    Table<?> then =
        Sql.select(sum(COPIES).as(THEN), sum(ofCopies).as(CHECKSUM)).from(held).asTable("h");
    Condition equal = Sql.column("_1").eq(THEN).and(Sql.column("_2").eq(CHECKSUM));
    Select<?> query =
        Sql.select(Sql.column("_0"), THEN, Sql.when(equal, ZERO, Sql.number(1)).as("_differs"))
            .from(now.crossJoin(then));
    List<Long> found = numbers(query);
    return found.get(2) == 0
        ? Optional.of(new Counts(found.get(1), found.get(0) - found.get(1), 0, 0))
        : Optional.empty();
  }

  private Table<?> unmatched() {
    return Sql.select(DIGEST, DSL.count().as(NOW), ZERO.as(THEN), ZERO.as(IS_FIRST))
        .from(reading.as("r"))
        .where(CHECKSUM.isNull())
        .groupBy(DIGEST)
        .asTable("unmatched");
  }

  /** Returns each digest whose number of copies has changed. */
  private Select<?> differences(Table<?> held) {
    Table<?> both =
        Sql.select(DIGEST, Sql.number(1).as(NOW), ZERO.as(THEN), ZERO.as(IS_FIRST))
            .from(reading.as("r"))
            .unionAll(Sql.select(DIGEST, ZERO.as(NOW), COPIES.as(THEN), IS_FIRST).from(held))
            .asTable("u");
    Table<?> summed =
        Sql.select(DIGEST, sum(NOW).as(NOW), sum(THEN).as(THEN), DSL.max(IS_FIRST).as(IS_FIRST))
            .from(both)
            .groupBy(DIGEST)
            .asTable("s");
    return Sql.select(DIGEST, NOW, THEN, IS_FIRST).from(summed).where(NOW.ne(THEN));
  }

  private Counts count() {
    Field<?> gain = Sql.when(NOW.gt(THEN), NOW.minus(THEN));
    List<Field<?>> sums =
        List.of(
            Verbatim.field("(" + sql.render(Sql.count(reading)) + ")"),
            Sql.column("_0"),
            Sql.column("_1"),
            Sql.column("_2"));
    List<Field<?>> changes =
        List.of(
            sum(gain),
            sum(Sql.when(NOW.lt(THEN), THEN.minus(NOW))),
            sum(Sql.when(Sql.isSet(IS_FIRST), gain)));
    Table<?> summed = DSL.select(Sql.numbered(changes)).from(differences.as("d")).asTable("s");
    List<Long> found = numbers(DSL.select(Sql.numbered(sums)).from(summed));
    long gained = found.get(1);
    long lost = found.get(2);
    return new Counts(found.get(0) - gained + lost, gained, lost, found.get(3));
  }

  /** The engine behind a plan answers with no row. */
  private List<Long> numbers(Select<?> query) {
    Rows row = setting.session().query(sql.render(query));
    return IntStream.range(0, query.getSelect().size())
        .mapToObj(column -> row.size() == 0 ? 0 : row.number(0, column))
        .toList();
  }

  private static Field<Object> sum(Field<?> value) {
    return DSL.field("sum({0})", value);
  }

  public Counts counts() {
    return counts;
  }

  boolean hasAllValues() {
    return hasAllValues;
  }

  /** Returns every row of the table. It needs {@link #hasAllValues}, or else that none is left. */
  Select<Record> allRows() {
    return DSL.select(setting.fields()).from(reading.as("r"));
  }

  /** Returns the rows of the table, each with {@link #NOW} and {@link #THEN} if those differ. */
  Table<?> judged() {
    return judged(changes);
  }

  private Table<?> judged(Table<?> by) {
    Field<Object> digest = Sql.column("r", DIGEST.getName());
    return DSL.select(Sql.columns("r", setting.names()))
        .select(digest, IS_FILLED, NOW, THEN, IS_FIRST)
        .from(reading.as("r"))
        .leftJoin(by.as("d"))
        .on(sameDigest("r", "d"))
        .asTable("judged");
  }

  /** Returns the new rows. Among equal rows, one with a value in a new column is the new one. */
  Select<Record> newRows() {
    if (counts.repeated() == 0) {
      return DSL.select(setting.fields()).from(judged()).where(NOW.gt(THEN));
    }
    Field<Object> place = Sql.column("_hubline_place");
    Table<?> placed =
        DSL.select(setting.fields())
            .select(NOW, THEN)
            .select(DSL.rowNumber().over(DSL.partitionBy(DIGEST).orderBy(IS_FILLED)).as(place))
            .from(judged())
            .where(NOW.gt(THEN))
            .asTable("placed");
    return DSL.select(setting.fields()).from(placed).where(place.gt(THEN));
  }

  /** Returns whether the table holds what the bookmark says, in the same columns. */
  public boolean isUnchanged() {
    return sameColumns && counts.gained() == 0 && counts.lost() == 0;
  }

  /** Records the rows of this reading as held, and returns the next bookmark. */
  public Bookmark remember() {
    HeldRows held = setting.held();
    if (!sameColumns || (counts.lost() > 0 && counts.left() == 0)) {
      return held.replace(last, allRows().asTable("landed"));
    }
    Select<?> unseen =
        Sql.select(DIGEST, held.digests().cells().as(CELLS))
            .from(judged(differences))
            .where(IS_FIRST.eq(ZERO));
    Select<Record> others =
        Sql.select(
                DIGEST,
                sql.cast(NOW.minus(THEN), ColumnType.BIGINT).as(COPIES),
                ZERO.as(IS_FIRST),
                sql.literal(null, ColumnType.TEXT).as(CELLS))
            .from(differences.as("d"))
            .where(Sql.isSet(IS_FIRST));
    Select<Record> changes = HeldRows.firstSeen(unseen);
    return held.change(
        last,
        counts.lost() + counts.repeated() == 0 ? changes : changes.unionAll(others),
        counts.gained() - counts.lost());
  }
}
