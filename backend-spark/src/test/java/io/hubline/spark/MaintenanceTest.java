package io.hubline.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.hubline.Hubline;
import io.hubline.LoadReport;
import io.hubline.spi.Sharing;
import io.hubline.spi.StreamName;
import io.hubline.spi.TableName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MaintenanceTest extends OnSpark {
  @Test
  void loadsGoOnAfterAHubIsBucketedSortedAndCompacted() throws IOException {
    try (Hubline hubline = Hubline.open(Shop.model(schema.name()), SharedSpark.BACKEND)) {
      hubline.load("till", Shop.orders(0, 20)).requirePassed();
      execute(
          "alter table $s.hub_order add partition field bucket(4, order_hk)",
          "alter table $s.hub_order write ordered by order_hk",
          "call system.rewrite_data_files(table => '$s.hub_order', strategy => 'sort',"
              + " options => map('rewrite-all', 'true'))");

      LoadReport report = hubline.load("till", Shop.orders(10, 30));

      report.requirePassed();
      assertThat(report.target("hub_order").inserted()).isEqualTo(10);
      assertThat(report.target("hub_order").total()).isEqualTo(30);
      assertThat(report.warnings()).isEmpty();
    }
  }

  @Test
  void upkeepKeepsWhatAPinATagAndAStreamNeedAndCompactsTheRest() {
    TableName table = schema.table("t");
    StreamName stream = new StreamName(schema.table("s"), table, false);
    execute(
        "create table $s.t tblproperties ('history.expire.max-snapshot-age-ms' = '1') as select 1 as id");
    Sharing.Snapshot pin = engine.sharing().pin(session, table, List.of("id")).orElseThrow();
    execute(
        "insert into $s.t values (2)",
        "insert into $s.t values (3)",
        "alter table $s.t create tag mine",
        "insert into $s.t values (4)");
    String offset = engine.streams().open(session, stream, null).offset();
    execute("insert into $s.t values (5)", "insert into $s.t values (6)");

    assertThat(engine.upkeep().maintain(session, table, Set.of(pin.point(), offset)))
        .containsExactly(
            "expired 1 of the 6 snapshots of t", "compacted 6 of the files of t into 1");

    assertThat(query(pin.select())).containsExactly("1");
    assertThat(
            query(
                "select id from " + render(engine.streams().open(session, stream, offset).rows())))
        .containsExactlyInAnyOrder("5", "6");

    execute("alter table $s.t set tblproperties ('gc.enabled' = 'false')");
    assertThat(engine.upkeep().maintain(session, table, Set.of()))
        .singleElement()
        .asString()
        .contains("to the catalog");
  }

  @Test
  void upkeepKeepsWhatTheRetentionOfTheTableAndOfEachBranchAsksFor() {
    execute("create table $s.t as select 1 as id");
    List<String> ids = new ArrayList<>(List.of(newestSnapshot("t")));
    for (int id = 2; id <= 4; id++) {
      execute("insert into $s.t values (" + id + ")");
      ids.add(newestSnapshot("t"));
    }
    execute(
        "alter table $s.t create branch audit as of version "
            + ids.get(1)
            + " with snapshot retention 1 days");
    assertThat(keptByUpkeep()).as("for five days by default").isEqualTo(ids);

    execute(
        "alter table $s.t set tblproperties ('history.expire.max-snapshot-age-ms' = '1',"
            + " 'history.expire.min-snapshots-to-keep' = '3')");
    assertThat(keptByUpkeep()).as("by the branch's age and the table's count").isEqualTo(ids);

    execute(
        "alter table $s.t drop branch audit",
        "alter table $s.t create branch audit as of version "
            + ids.get(1)
            + " with snapshot retention 2 snapshots",
        "alter table $s.t unset tblproperties ('history.expire.min-snapshots-to-keep')");
    assertThat(keptByUpkeep()).containsExactly(ids.get(0), ids.get(1), ids.get(3));
  }

  private List<String> keptByUpkeep() {
    engine.upkeep().maintain(session, schema.table("t"), Set.of());
    return query("select snapshot_id from $s.t.snapshots order by committed_at");
  }
}
