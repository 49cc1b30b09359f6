package io.hubline.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.Hubline;
import io.hubline.LoadOptions;
import io.hubline.LoadReport;
import io.hubline.UndoOptions;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * On an engine with no stream for landing tables, content alone decides which rows are new. A
 * backend for such an engine extends this contract too.
 */
public abstract class ContentContract extends Contract {
  private static final String LANDED = "    table: $landing.customers\n";
  private static final String EXTRACTS =
      "      listed: {parent: customer, kind: status}\n" + LANDED + "    extract: full\n";
  private static final String DELETED =
      "select id from $vault.sat_listed_current join $vault.hub_customer using (customer_hk) where is_deleted";

  protected ContentContract(Subject subject) {
    super(subject);
  }

  private static long drain(Hubline hubline) {
    List<LoadReport> reports = hubline.drain("crm");
    reports.forEach(LoadReport::requirePassed);
    return reports.stream().mapToLong(LoadReport::rows).sum();
  }

  private void land(String values) {
    execute("insert into $landing.customers values " + values);
  }

  @Test
  void randomInsertsAndPurgesBringExactlyTheCopiesThatTheTableGained() {
    createTable("landing", "customers", "id text", "tier text");
    Hubline hubline = open(Models.UNDATED + LANDED + "    append_only: true\n");
    Random random = new Random(Seeds.FIRST);
    int[] copies = new int[6];
    for (int round = 0; round < 12; round++) {
      long gained = 0;
      for (int key = 0; key < copies.length; key++) {
        int now = random.nextInt(3) == 0 ? random.nextInt(3) : copies[key];
        gained += Math.max(0, now - copies[key]);
        copies[key] = now;
        execute("delete from $landing.customers where id = 'K" + key + "'");
        for (int copy = 0; copy < now; copy++) {
          land("('K" + key + "', 'A')");
        }
      }

      assertThat(drain(hubline)).as("round %s of seed %s", round, Seeds.FIRST).isEqualTo(gained);
    }
    execute("delete from $landing.customers");
    drain(hubline);
    assertRows("select count(*) from $vault.hubline_held_crm", "0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "integer       | 7            | bigint           | 3000000000",
        "integer       | 7            | decimal(12,2)    | 7.5",
        "integer       | 7            | double precision | 7.25",
        "decimal(6,2)  | 1.50         | decimal(12,4)    | 1.5001",
        "decimal(6,2)  | 1.10         | double precision | 1.101",
        "decimal(6,2)  | 1.50         | text             | 'none'",
        "date          | '2024-01-01' | timestamp        | '2024-01-01 10:00:00'",
        "timestamp     | '2024-01-01' | text             | 'never'",
        "boolean       | true         | text             | 'maybe'"
      })
  void aWiderColumnMakesNoRowNew(String from, String old, String to, String added) {
    createTable("landing", "customers", "id text", "tier text", "extra " + from);
    land("('K1', 'silver', " + old + "), ('K2', 'A', null)");
    Hubline hubline = open(Models.UNDATED + LANDED + "    append_only: true\n");
    drain(hubline);
    load(hubline, "crm", "id | tier\nK1 | gold");

    execute("alter table $landing.customers alter column extra type " + to);
    assertThat(drain(hubline)).isZero();
    execute("delete from $landing.customers where id = 'K1'");
    land("('K1', 'silver', " + added + ")");

    assertThat(drain(hubline)).isEqualTo(1);
  }

  @Test
  void aDroppedColumnLeavesRowsEqualThatAreStillCounted() {
    createTable("landing", "customers", "id text", "tier text", "n integer");
    land("('K1', 'A', 1), ('K1', 'A', 2), ('K2', 'A', 3)");
    Hubline hubline = open(Models.UNDATED + LANDED);
    drain(hubline);

    execute("alter table $landing.customers drop column n");
    land("('K2', 'A'), ('K3', 'A')");

    assertThat(drain(hubline)).isEqualTo(2);
    assertThat(drain(hubline)).isZero();
  }

  @Test
  void aViewIsALandingTable() {
    createTable("landing", "raw", "id text", "tier text");
    execute(
        "create view $landing.customers as select * from $landing.raw where tier <> 'hidden'",
        "insert into $landing.raw values ('K1', 'A'), ('K2', 'hidden')");
    Hubline hubline = open(Models.UNDATED + LANDED);
    assertThat(drain(hubline)).isEqualTo(1);

    execute("update $landing.raw set tier = 'B' where id = 'K2'");

    assertThat(drain(hubline)).isEqualTo(1);
    assertRows(Models.history("id, tier"), "K1 | A", "K2 | B");
  }

  @Test
  void anUndatedExtractIsTheWholeTableUnlessItWasAppendedToAnother() {
    createTable("landing", "customers", "id text", "tier text");
    Hubline hubline = open(Models.UNDATED + EXTRACTS);
    land("('K1', 'A'), ('K2', 'A')");
    drain(hubline);

    land("('K3', 'A')");
    assertThat(drain(hubline)).as("grown").isEqualTo(3);
    assertRows(DELETED);

    execute("delete from $landing.customers where id = 'K1'");
    assertThat(drain(hubline)).as("shrunk").isEqualTo(2);
    assertRows(DELETED, "K1");

    land("('K2', 'B')");
    assertThat(drain(hubline)).as("appended").isEqualTo(1);
    assertRows(DELETED, "K1", "K3");

    execute("delete from $landing.customers");
    assertThat(drain(hubline)).as("emptied before its next fill").isZero();
    assertRows(DELETED, "K1", "K3");
  }

  @Test
  void theLateEndOfAnExtractJoinsItsStartThoughItsTimeIsDerived() {
    createTable("landing", "customers", "id text", "tier text", "sent timestamp");
    Hubline hubline =
        open(
            Models.DATED
                    .replace(
                        "changed_at: timestamp",
                        "sent: timestamp, changed_at: {type: date, sql: \"cast(sent as date)\"}")
                    .replace("    applied_at: changed_at\n", "")
                + EXTRACTS
                + "    applied_at: changed_at\n");
    land("('K1', 'A', '2024-01-01 08:00'), ('K2', 'A', '2024-01-01 08:01')");
    land("('K1', 'A', '2024-01-02 08:00')");
    drain(hubline);

    land("('K2', 'A', '2024-01-02 08:01')");

    assertThat(drain(hubline)).isEqualTo(2);
    assertRows(DELETED);
  }

  @Test
  void anUndatedSetWithAReplacedMemberIsLoadedWholeAndAnAppendedOneAlone() {
    createTable("landing", "customers", "id text", "tier text");
    Hubline hubline =
        open(
            Models.UNDATED.replace("payload: [tier]", "payload: [tier], kind: multi_active")
                + LANDED
                + "    append_only: true\n");
    land("('K1', 'A'), ('K1', 'B'), ('K2', 'A')");
    drain(hubline);

    execute("delete from $landing.customers where id = 'K1'");
    land("('K1', 'A'), ('K1', 'C'), ('K2', 'D')");
    drain(hubline);

    assertRows(Models.history("id, tier") + " where is_current", "K1 | A", "K1 | C", "K2 | D");
  }

  @Test
  void anExtractThatIsDeliveredAgainWithOneCorrectionDeletesNoKey() {
    createTable(
        "landing", "customers", "id text", "tier text", "changed_at timestamp", "delivery integer");
    Hubline hubline =
        open(
            Models.DATED.replace("    applied_at: changed_at\n", "")
                + EXTRACTS
                + "    applied_at: changed_at\n");
    land("('K1', 'A', '2024-01-01', 1), ('K2', 'wrong', '2024-01-01', 1)");
    drain(hubline);

    execute("delete from $landing.customers");
    land("('K1', 'A', '2024-01-01', 2), ('K2', 'B', '2024-01-01', 2)");

    assertThat(drain(hubline)).isEqualTo(2);
    assertRows(Models.history("id, tier"), "K1 | A", "K2 | B");
    assertRows(DELETED);
  }

  @Test
  void aFlagThatTheSourceDoesNotReadBringsNoRetractedRowBack() {
    createTable(
        "landing", "customers", "id text", "tier text", "changed_at timestamp", "done text");
    Hubline hubline = open(Models.DATED + LANDED);
    land("('K1', 'wrong', '2024-01-01', 'no')");
    hubline.drain("crm", LoadOptions.defaults().batchId("x"));
    hubline.retract("crm", List.of("x"), UndoOptions.defaults());

    execute("update $landing.customers set done = 'yes'");

    assertThat(drain(hubline)).isZero();
    assertThat(drain(hubline)).isZero();
  }

  @Test
  void aDrainThatFailsAtAnyWriteStillSeesWhatTheTableLost() {
    createTable("landing", "customers", "id text", "tier text");
    Hubline hubline =
        open(Models.UNDATED + LANDED + "    append_only: true\n", in -> in.parallelism(1));
    land("('KEPT', 'A'), ('K', 'start')");
    drain(hubline);
    boolean struck = true;
    for (int write = 1; struck; write++) {
      String tier = write % 2 == 0 ? "even" : "odd";
      execute("delete from $landing.customers where id = 'K'");
      land("('K', '" + tier + "')");
      Fault fault = new Fault(write, Fault.Kind.CRASH);

      struck = fault.strikes(backend(), () -> hubline.drain("crm"));
      drain(hubline);

      assertThat(query("select tier from $vault.sat_crm_current"))
          .as("%s", fault)
          .containsExactlyInAnyOrder("A", tier);
    }
  }

  @Test
  void lostDigestsAreNotTakenForNewRows() {
    createTable("landing", "customers", "id text", "tier text");
    land("('K1', 'A')");
    Hubline hubline = open(Models.UNDATED + LANDED);
    drain(hubline);

    execute("delete from $vault.hubline_held_crm");

    assertThatThrownBy(() -> drain(hubline)).hasMessageContainingAll("cannot tell", "--reread");
    assertThat(hubline.drain("crm", LoadOptions.defaults().skip())).isEmpty();
    land("('K2', 'A')");
    assertThat(drain(hubline)).isEqualTo(1);
  }
}
