package io.hubline.benchmarks.load;

import io.hubline.ModelAccess;
import io.hubline.StepListener;
import io.hubline.benchmarks.harness.Contest;
import io.hubline.benchmarks.harness.InputTables;
import io.hubline.benchmarks.harness.Lazy;
import io.hubline.benchmarks.harness.Ratio;
import io.hubline.benchmarks.harness.ScratchSchema;
import io.hubline.benchmarks.harness.Settings;
import io.hubline.benchmarks.harness.Variant;
import io.hubline.internal.batch.stage.Scratch;
import io.hubline.internal.landing.Comparison;
import io.hubline.internal.landing.Deliveries;
import io.hubline.internal.landing.HeldRows;
import io.hubline.internal.model.Source;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.sql.run.Runner;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.journal.Bookmark;
import io.hubline.spi.ColumnInfo;
import io.hubline.spi.Session;
import io.hubline.spi.TableName;
import io.hubline.spi.Verbatim;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;

/** Finds the new rows of a landing table, of which the last drain has not seen one in a hundred. */
public final class LandingSearch implements Variant {
  private final String name;
  private final Lazy<Landed> landed;
  private final ToLongFunction<Landed> work;
  private long rows;

  private LandingSearch(
      String name, Settings settings, ToLongFunction<Landed> work, boolean purged) {
    this.name = name;
    this.work = work;
    this.landed = new Lazy<>(() -> new Landed(settings, purged));
  }

  /** Returns the contest, for an engine that has no stream for landing tables. */
  public static Contest contest(Settings settings) {
    Variant appended = new LandingSearch("Hubline, appended", settings, Landed::search, false);
    Variant purged =
        new LandingSearch("Hubline, appended and purged", settings, Landed::search, true);
    Variant pass =
        new LandingSearch("one pass that takes the same digests", settings, Landed::digest, false);
    Variant plain = new LandingSearch("one pass of md5(concat_ws)", settings, Landed::hash, false);
    return new Contest(
        "landing",
        "Finding a landing table's new rows",
        List.of(appended, purged, pass, plain),
        List.of(
            Ratio.of(appended, pass).atMost(2),
            Ratio.of(purged, pass).atMost(2),
            Ratio.of(appended, plain),
            Ratio.of(purged, plain)));
  }

  /** A landing table, and the digests of an earlier drain. */
  private static final class Landed implements AutoCloseable {
    private final ScratchSchema schema;
    private final TableName table;
    private final Vault vault;
    private final List<ColumnInfo> columns;
    private final HeldRows held;
    private final Bookmark bookmark;

    Landed(Settings settings, boolean purged) {
      schema = new ScratchSchema(settings).create();
      table = schema.schema().table("landed");
      Session session = schema.session();
      Sql sql = schema.sql();
      Path file = new Orders(settings, settings.rows()).file(0, ".parquet").file().get();
      Table<?> orders =
          settings.readsTables()
              ? InputTables.of(settings, file)
              : schema.engine().workspace().parquet(session, schema.workName(), file).table();
      String all = sql.render(DSL.select(DSL.asterisk()).from(orders));
      session.execute(sql.dialect().ddl().createTableAs(table, all));
      vault = Vault.of(ModelAccess.definition(Orders.MODEL), sql, schema.schema());
      columns = schema.engine().catalog().columns(session, table).orElseThrow();
      held = new HeldRows(session, vault, Orders.SOURCE, columns);
      held.create();
      String rows = "select * from " + schema.table("landed") + " where order_id % 100 <> 0";
      String lost = rows.replace("% 100 <> 0", "% 100 = 1").replace("*", negated(columns));
      bookmark =
          held.replace(
              Bookmark.START,
              Verbatim.table("(" + rows + (purged ? " union all " + lost : "") + ")"));
      if (settings.readsTables()) {
        session.execute("vacuum (analyze) " + schema.table("landed"));
        session.execute("vacuum (analyze) " + schema.table("hubline_held_" + Orders.SOURCE));
      }
    }

    /** Returns the columns with another order id, for rows that the table no longer has. */
    private static String negated(List<ColumnInfo> columns) {
      List<String> names = columns.stream().map(ColumnInfo::name).toList();
      return String.join(", ", names).replace("order_id", "-order_id");
    }

    /** Returns the rows that were held or are new, having copied the new ones. */
    long search() {
      Source source = Objects.requireNonNull(vault.model().sources().get(Orders.SOURCE));
      Scratch scratch = new Scratch(schema.engine().workspace(), vault, Orders.SOURCE);
      Comparison.Setting setting =
          new Comparison.Setting(schema.session(), vault, scratch, held, columns);
      Deliveries deliveries =
          new Deliveries(setting, schema.engine().workspace(), source, "landed");
      try {
        Comparison comparison = deliveries.compare(bookmark, Sql.table(table), false);
        Select<?> next = deliveries.next(comparison, comparison.counts()).orElseThrow();
        Table<?> copy = scratch.keep(schema.session(), next);
        return comparison.counts().left() + number(Sql.count(copy));
      } finally {
        scratch.dropAll(new Runner(schema.engine(), new StepListener() {}, 1));
      }
    }

    long digest() {
      return number(DSL.select(DSL.count(held.digestOfRow())).from(Sql.table(table)));
    }

    long hash() {
      String row = columns.stream().map(ColumnInfo::name).collect(Collectors.joining(", "));
      return number(
          DSL.select(DSL.count(DSL.field("md5(concat_ws('|', " + row + "))")))
              .from(Sql.table(table)));
    }

    private long number(Select<?> query) {
      return schema.session().query(schema.sql().render(query)).number(0, 0);
    }

    @Override
    public void close() {
      schema.close();
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void prepare() {
    landed.get();
  }

  @Override
  public void run() {
    rows = work.applyAsLong(landed.get());
  }

  @Override
  public Map<String, String> outcome() {
    return Map.of("rows", String.valueOf(rows));
  }

  @Override
  public void close() {
    landed.close();
  }
}
