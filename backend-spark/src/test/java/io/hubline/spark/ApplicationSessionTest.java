package io.hubline.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.Hubline;
import io.hubline.Input;
import io.hubline.LoadReport;
import io.hubline.Model;
import io.hubline.RefusedException;
import io.hubline.spi.Changes;
import io.hubline.spi.Engine;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Session;
import io.hubline.spi.StatementException;
import io.hubline.spi.StreamName;
import io.hubline.spi.TableName;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.Test;

/** Hubline on a session that it does not own, whose catalog caches tables as it does by default. */
class ApplicationSessionTest extends OnSpark {
  private final SparkSession spark = SharedSpark.applicationSession();

  @Test
  void theSessionIsLeftAsItWasAndItsTemporaryViewsCanBeLoaded() {
    Model model = Shop.model(schema.name());
    Object settings = spark.conf().getAll();

    try (Hubline hubline = Hubline.open(model, SparkBackend.of(spark, "local"))) {
      spark
          .sql(
              "select id as order_id, 'C1' as customer_id, date '2024-01-31' as placed_on from range(3)")
          .createOrReplaceTempView("arrivals");
      LoadReport report = hubline.load("web", Input.query(DSL.selectFrom(DSL.table("arrivals"))));

      report.requirePassed();
      assertThat(report.target("sat_web_order").inserted()).isEqualTo(3);
    }

    assertThat((Object) spark.conf().getAll()).isEqualTo(settings);
    assertThat(spark.sessionState().catalog().getTempViewNames().mkString()).isEqualTo("arrivals");
    assertThat(spark.sparkContext().getJobTags().isEmpty()).isTrue();
    assertThat(spark.sparkContext().isStopped()).isFalse();
  }

  @Test
  void aCachingCatalogDoesNotHideAnotherWritersCommit() {
    execute("create table $s.t as select 1 as id");
    String count = "select count(*) from " + dialect.syntax().name(schema.table("t"));
    StreamName stream = new StreamName(schema.table("s"), schema.table("t"), true);

    try (Engine borrowed = SparkBackend.of(spark).open();
        Session reader = borrowed.session()) {
      String offset = borrowed.streams().open(reader, stream, null).offset();
      execute("insert into $s.t values (2)");
      assertThat(borrowed.streams().open(reader, stream, offset).state())
          .isEqualTo(Changes.State.ROWS);

      execute("insert into $s.t values (3)");
      assertThat(lines(reader.query(count))).containsExactly("3");
    }
  }

  @Test
  void datesAndInstantsAreReadAlikeInEveryZone() {
    try (Engine borrowed = SparkBackend.of(spark).open();
        Session reader = borrowed.session()) {
      assertThat(lines(reader.query("select date '1900-01-01', timestamp '2024-10-27 01:30:00Z'")))
          .containsExactly("1900-01-01 | 2024-10-27T01:30");
    }
  }

  @Test
  void aSessionThatWouldGiveWrongResultsIsRefused() {
    spark.conf().set("spark.sql.parser.escapedStringLiterals", "true");

    assertThatThrownBy(() -> SparkBackend.of(spark).open())
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("escapedStringLiterals");
    assertThatThrownBy(() -> SparkBackend.of(SparkSession.builder().create()).open())
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("spark.sql.extensions");
  }

  @Test
  void aDefaultCatalogThatIsNotIcebergsIsRefused() {
    try (Engine borrowed = SparkBackend.of(spark, "spark_catalog").open()) {
      assertThatThrownBy(() -> borrowed.catalog().resolve(SchemaName.of("shop")))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("not an Iceberg catalog");
    }
  }

  @Test
  void aStageIsDroppedWhereTheCatalogForbidsPurging() {
    spark.conf().set("spark.sql.catalog.local.table-default.gc.enabled", "false");
    TableName stage = schema.table("hubline_stage_web");

    try (Engine borrowed = SparkBackend.of(spark).open();
        Session own = borrowed.session()) {
      own.execute(dialect.ddl().createTableAs(stage, "select 1 as id"));
      own.execute(dialect.ddl().dropTable(stage));
    }

    assertThat(engine.catalog().list(session, schema)).isEmpty();
  }

  @Test
  void deletingOldMetadataIsLeftToTheCatalog() {
    String property = "write.metadata.delete-after-commit.enabled";
    List<String> statements = dialect.ddl().prepareVault(schema);
    statements.forEach(session::execute);

    assertThat(statements).noneMatch(sql -> sql.contains(property));
    assertThat(query("show tblproperties $s.hubline_locks"))
        .as("in a local warehouse")
        .contains(property + " | true");
  }

  @Test
  void aSessionOutOfAnsiModeIsRefusedWhenItOpensAndAtEachLoad() {
    Model model = Shop.model(schema.name());
    try (Hubline hubline = Hubline.open(model, SparkBackend.of(spark, "local"))) {
      hubline.deploy();
      spark.conf().set("spark.sql.ansi.enabled", "false");

      assertThatThrownBy(() -> hubline.load("web", Shop.orders(0, 1)))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("spark.sql.ansi.enabled");
    }
    assertThatThrownBy(() -> SparkBackend.of(spark).open())
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("spark.sql.ansi.enabled");
  }

  @Test
  void aCachingCatalogDoesNotHideACommitFromAUsersQueryOrView() {
    execute("create table $s.t as select 1 as id", "create view $s.v as select id from $s.t");
    String count = "select count(*) from " + schema.name();
    try (Engine borrowed = SparkBackend.of(spark).open();
        Session reader = borrowed.session()) {
      assertThat(lines(reader.run(count + ".t").orElseThrow())).containsExactly("1");
      execute("insert into $s.t values (2)");
      assertThat(lines(reader.run(count + ".t").orElseThrow())).containsExactly("2");

      execute("insert into $s.t values (3)");
      reader.describe(count + ".v"); // As a load does before it stages a source's query.
      assertThat(lines(reader.query(count + ".v"))).containsExactly("3");
      assertThatThrownBy(() -> reader.run("select from from"))
          .isInstanceOf(StatementException.class)
          .hasMessageNotContaining("explain");
    }
  }
}
