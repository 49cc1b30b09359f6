package io.hubline.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.Hubline;
import io.hubline.LoadReport;
import io.hubline.spi.Session;
import io.hubline.testkit.conformance.ContentContract;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(TestServer.class)
class PostgresLandingTest extends ContentContract {
  private static final String LANDED =
      OnPostgres.CUSTOMERS + "    table: $landing.customers\n    append_only: true\n";

  PostgresLandingTest() {
    super(new TestServer());
  }

  /** Drains one row, and then corrects it by a file. */
  private Hubline corrected(String create) {
    execute("create schema $landing", create, "insert into $landing.customers values ('K1', 1)");
    Hubline hubline = open(LANDED);
    hubline.drain("crm");
    load(hubline, "crm", "id | tier\nK1 | 9");
    return hubline;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alter table $landing.customers set logged",
        "alter table $landing.customers alter column tier type bigint",
        "alter table $landing.customers add column j json default '{}', add column r float8 default random()",
        "create table $landing.copy as table $landing.customers; drop table $landing.customers; alter table $landing.copy rename to customers"
      })
  void aRewriteBringsNoOldRowBack(String rewrite) {
    Hubline hubline = corrected("create unlogged table $landing.customers (id text, tier integer)");

    execute(rewrite);
    assertThat(hubline.drain("crm")).isEmpty();
    execute("insert into $landing.customers values ('K2', 2)");
    hubline.drain("crm");

    assertRows("select tier from $vault.sat_crm_current", "9", "2");
  }

  @Test
  void aPartitionThatIsSwappedInIsLoaded() {
    Hubline hubline =
        corrected(
            "create table $landing.customers (id text, tier integer) partition by list (tier);"
                + " create table $landing.one partition of $landing.customers for values in (1);"
                + " create table $landing.two as select 'K2' as id, 2 as tier");

    execute(
        "alter table $landing.customers attach partition $landing.two for values in (2)",
        "drop table $landing.one");
    hubline.drain("crm");

    assertRows("select tier from $vault.sat_crm_current", "9", "2");
  }

  @Test
  void aWriterThatCommitsAfterALaterOneLosesNoRow() {
    Hubline hubline = corrected("create table $landing.customers (id text, tier integer)");
    try (Session slow = engine().session()) {
      slow.run("begin");
      slow.run(expand("insert into $landing.customers values ('K2', 2)"));
      execute("insert into $landing.customers values ('K3', 3)");
      hubline.drain("crm");
      slow.run("commit");
    }

    assertThat(hubline.drain("crm")).extracting(LoadReport::rows).containsExactly(1L);
    assertRows("select tier from $vault.sat_crm_current", "9", "2", "3");
  }

  @Test
  void aForeignTableIsALandingTable() {
    String foreign =
        "create foreign table $landing.customers (id text, tier integer) server "
            + schema("landing").name()
            + " options (program 'printf \"%s\"', format 'csv')";
    execute(
        "create schema $landing",
        "create extension if not exists file_fdw",
        "create server " + schema("landing").name() + " foreign data wrapper file_fdw",
        foreign.formatted("K1,1"));
    Hubline hubline = open(LANDED);
    hubline.drain("crm");

    execute("drop foreign table $landing.customers", foreign.formatted("K1,1\\nK2,2"));

    assertThat(hubline.drain("crm")).extracting(LoadReport::rows).containsExactly(1L);
    execute("drop server " + schema("landing").name() + " cascade");
  }

  private Hubline withOffsetOfFormat2() {
    corrected("create unlogged table $landing.customers (id text, tier integer)");
    execute(
        "drop table $vault.hubline_held_crm",
        "update $vault.hubline_vault set format_version = 2",
        "update $vault.hubline_batch_log set stream_offset = (select oid from pg_database where datname = current_database())"
            + " || '/' || cast(cast('$landing.customers' as regclass) as oid) || '/' || pg_current_xact_id() || '/{}/1'"
            + " where stream_offset is not null",
        "insert into $landing.customers values ('K2', 2)");
    return open(LANDED);
  }

  @Test
  void anOffsetOfFormat2GoesOn() {
    Hubline hubline = withOffsetOfFormat2();

    hubline.drain("crm");

    assertRows("select tier from $vault.sat_crm_current", "9", "2");
  }

  @Test
  void anOffsetOfFormat2IsNotTrustedAfterARewrite() {
    Hubline hubline = withOffsetOfFormat2();
    execute("alter table $landing.customers set logged");

    assertThatThrownBy(() -> hubline.drain("crm")).hasMessageContaining("--reread");
  }
}
