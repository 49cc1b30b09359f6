package io.hubline.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.hubline.ChecksFailedException;
import io.hubline.HashAlgorithm;
import io.hubline.Hubline;
import io.hubline.LoadReport;
import java.util.Arrays;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A change stream hands over each new row once, whoever inserted it. */
public abstract class StreamContract extends Contract {
  protected StreamContract(Subject subject) {
    super(subject);
  }

  @Test
  void eachRowOfALandingTableIsLoadedOnce() {
    createTable("landing", "customers", "id text", "tier text");
    execute("insert into $landing.customers values ('K1', 'A'), ('K2', 'A')");
    Hubline hubline = open(Models.UNDATED + "    table: $landing.customers\n");
    hubline.deploy();
    Set<String> deployed = tablesOf("vault").keySet();

    assertThat(hubline.drain("crm")).extracting(LoadReport::rows).containsExactly(2L);
    assertThat(hubline.drain("crm")).isEmpty();
    execute(
        "insert into $landing.customers values ('K1', 'B')",
        "insert into $landing.customers values ('K3', 'A')");
    assertThat(hubline.drain("crm"))
        .extracting(LoadReport::rows, LoadReport::passed)
        .containsExactly(tuple(2L, true));

    assertRows(
        Models.history("id, tier, is_current"),
        "K1 | A | false",
        "K1 | B | true",
        "K2 | A | true",
        "K3 | A | true");
    assertThat(tablesOf("vault").keySet())
        .as("tables, with no stage left")
        .filteredOn(
            table -> !table.startsWith("hubline_kept_") && !table.equals("hubline_held_crm"))
        .containsExactlyInAnyOrderElementsOf(deployed);
  }

  @Test
  void theNextLoadFindsDuplicatesAndOrphansThatAnotherProgramInserted() {
    Hubline hubline = open(Models.HOLDINGS);
    load(hubline, "holdings", "id | account_no | tier \n K1 | N1 | A \n K2 | N2 | B");
    // The copies keep an old load_ts and batch_id, so only a physical offset sees them as new.
    copy("hub_customer", "customer_hk, id", "customer_hk, 'OTHER'", "id = 'K1'");
    copy("hub_account", "account_hk, account_no", stray(1) + ", account_no", "account_no = 'N1'");
    String link = "holder_hk, customer_hk, account_hk";
    String ofK2 = "customer_hk in (select customer_hk from $vault.hub_customer where id = 'K2')";
    copy("link_holder", link, stray(2) + ", customer_hk, account_hk", ofK2);
    copy(
        "link_holder",
        link,
        "holder_hk, " + stray(3) + ", account_hk",
        ofK2 + " and holder_hk <> " + stray(2));
    String state = ", applied_ts, applied_seq, hashdiff, tier";
    copy("sat_crm", "customer_hk" + state, "customer_hk" + state, "tier = 'A'");
    copy("sat_crm", "customer_hk" + state, stray(4) + state, "tier = 'B'");

    LoadReport report = hubline.load("holdings", rows("id | account_no | tier \n K3 | N3 | C"));

    String[] failures = {
      "hub_customer duplicate_hash_key",
      "hub_account duplicate_business_key",
      "link_holder duplicate_hash_key",
      "link_holder duplicate_hub_keys",
      "link_holder orphan hub_customer",
      "sat_crm duplicate_state",
      "sat_crm orphan hub_customer"
    };
    assertThat(Verdicts.failed(report)).containsExactlyInAnyOrder(failures);
    assertThat(report.failures())
        .allSatisfy(failure -> assertThat(failure.errors()).isEqualTo(1))
        .allSatisfy(failure -> assertThat(failure.sample()).hasSize(1));
    assertThatThrownBy(report::requirePassed).isInstanceOf(ChecksFailedException.class);
    assertRows("select tier from $vault.sat_crm_current where tier = 'C'", "C");
    assertThat(Verdicts.failed(hubline.status())).containsExactlyInAnyOrder(failures);
    assertThat(Verdicts.failed(hubline.check())).contains(failures);
  }

  private void copy(String table, String columns, String values, String where) {
    String metadata = ", load_ts, record_source, batch_id";
    execute(
        "insert into $vault.%s (%s) select %s from $vault.%s where %s"
            .formatted(table, columns + metadata, values + metadata, table, where));
  }

  /** Returns a hash key that no business key has. */
  private String stray(int number) {
    byte[] digest = new byte[HashAlgorithm.MD5.length()];
    Arrays.fill(digest, (byte) number);
    return backend().dialect().syntax().hashLiteral(HashAlgorithm.MD5, digest);
  }
}
