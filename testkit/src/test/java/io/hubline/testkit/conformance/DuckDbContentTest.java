package io.hubline.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.Hubline;
import io.hubline.LoadReport;
import io.hubline.duckdb.DuckDbBackend;
import java.util.List;
import org.junit.jupiter.api.Test;

class DuckDbContentTest extends ContentContract {
  private static final String LANDED = Models.UNDATED + "    table: $landing.customers\n";
  private static final String DIGEST = "md5_number_lower(cast(row(id, tier) as varchar))";

  DuckDbContentTest() {
    super(DuckDbBackend::inMemory);
  }

  @Test
  void columnsOfAnyTypeAreCompared() {
    createTable("landing", "other", "id text");
    String row =
        "select 'K%s' as id, 'A' as tier, [1, 2]::int[2] as pair, {'a': [1]} as nested, map {1: 'x'} as m,"
            + " 'a'::enum('a', 'b') as e, interval 1 day as i, '{}'::json as j, 1::uhugeint as rowid, 0.1::float as f";
    execute("create table $landing.customers as " + row.formatted(1));
    Hubline hubline = open(LANDED);
    hubline.drain("crm");

    execute("insert into $landing.customers " + row.formatted(2));

    assertThat(hubline.drain("crm")).extracting(LoadReport::rows).containsExactly(1L);
  }

  /** Loads two rows, corrects one by a file, and leaves the offset that format 2 would have. */
  private Hubline withOlderOffset(String model, String digestsKey) {
    createTable("landing", "customers", "id text", "tier text");
    execute("insert into $landing.customers values ('K1', 'silver'), ('K2', 'A')");
    Hubline hubline = open(model);
    hubline.drain("crm");
    load(hubline, "crm", "id | tier\nK1 | gold");
    String sum = query("select sum(" + DIGEST + ")::text from $landing.customers").get(0);
    execute(
        "drop table $vault.hubline_held_crm",
        "update $vault.hubline_vault set format_version = 2",
        "update $vault.hubline_batch_log set stream_offset = ':a-1:2:2:2:%s:0:1,2:true%s' where stream_offset is not null"
            .formatted(sum, digestsKey));
    return hubline;
  }

  @Test
  void anAppendOnlyTableThatWasPurgedBeforeTheUpgradeGoesOn() {
    String key = Integer.toHexString(List.of("idVARCHAR", "tierVARCHAR").hashCode()) + "_1";
    Hubline hubline = withOlderOffset(LANDED + "    append_only: true\n", ":" + key);
    execute(
        "create table $vault.hubline_landing_crm as select '%s' as offset_key, rowid as id, %s as digest from $landing.customers"
            .formatted(key, DIGEST),
        "delete from $landing.customers where id = 'K2'",
        "insert into $landing.customers values ('K3', 'new')");

    assertThat(hubline.drain("crm")).extracting(LoadReport::rows).containsExactly(1L);

    assertRows("select tier from $vault.sat_crm_current", "gold", "A", "new");
    assertThat(tablesOf("vault")).doesNotContainKey("hubline_landing_crm");
  }

  @Test
  void aTableThatWasUpdatedBeforeTheUpgradeWaitsToBeToldWhatToDo() {
    Hubline hubline = withOlderOffset(LANDED, "");
    execute("update $landing.customers set tier = 'B' where id = 'K2'");

    assertThatThrownBy(() -> hubline.drain("crm")).hasMessageContainingAll("--reread", "--skip");
  }
}
