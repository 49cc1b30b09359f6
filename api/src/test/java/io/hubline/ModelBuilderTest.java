package io.hubline;

import static io.hubline.ColumnType.BIGINT;
import static io.hubline.ColumnType.BOOLEAN;
import static io.hubline.ColumnType.DATE;
import static io.hubline.ColumnType.INTEGER;
import static io.hubline.ColumnType.TEXT;
import static io.hubline.ColumnType.TIMESTAMP;
import static io.hubline.ColumnType.decimal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.internal.model.Column;
import io.hubline.internal.model.Definition;
import io.hubline.internal.model.Hub;
import io.hubline.internal.model.Lineage;
import io.hubline.internal.model.Target;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.Test;

class ModelBuilderTest {
  static final Path BANK = Path.of("../docs/examples/models/bank.yaml");

  @Test
  void saysWhateverYamlCan() {
    LocalDate start = LocalDate.of(2024, 1, 1);
    Model model =
        Model.builder()
            .vault("bank")
            .hash(HashAlgorithm.SHA256)
            .hub("customer", hub -> hub.key("tenant", "customer_id").scope("tenant"))
            .hub("account", hub -> hub.key("iban").caseSensitive())
            .hub("branch", hub -> hub.key("branch_no"))
            .link("holding", link -> link.hubs("account", "customer"))
            .link("kept_at", link -> link.hubs("account", "branch"))
            .link(
                "transfer",
                link ->
                    link.role("payer", "account")
                        .role("payee", "account")
                        .dependentKey("transfer_no")
                        .payload("amount"))
            .source("accounts", ModelBuilderTest::accounts)
            .source("cards", ModelBuilderTest::cards)
            .source(
                "transfers",
                source ->
                    source
                        .column("from_iban", TEXT)
                        .column("to_iban", TEXT)
                        .column("transfer_no", BIGINT)
                        .column("amount", decimal(12, 2))
                        .key("payer", "from_iban")
                        .key("payee", "to_iban")
                        .links("transfer"))
            .source(
                "countries",
                source -> source.fullExtract().column("code", TEXT).column("name", TEXT))
            .source(
                "risk",
                source ->
                    source
                        .query("select iban, balance < 0 as overdrawn from {vault}.balances")
                        .column("iban", TEXT)
                        .column("overdrawn", BOOLEAN)
                        .key("account", "iban")
                        .satellite("risk", sat -> sat.parent("account").payload("overdrawn")))
            .reference("country", ref -> ref.source("countries").key("code").payload("name"))
            .pit(
                "daily",
                pit ->
                    pit.parent("account")
                        .satellites("details", "closure")
                        .every(Every.DAY)
                        .from(start))
            .bridge(
                "customer_branches",
                bridge -> bridge.path("holding", "kept_at").every(Every.MONTH).from(start))
            .view(
                "balances",
                "select h.iban, s.balance from {vault}.hub_account h join {vault}.sat_details_current s on s.account_hk = h.account_hk")
            .task(
                "scoring",
                task ->
                    task.inputs("marketing.events")
                        .output(
                            "marketing.scores",
                            out -> out.seedRange("day", "2024-01-01", "2024-01-07"))
                        .output("marketing.segments", out -> out.seedAll())
                        .output(
                            "marketing.weights",
                            out ->
                                out.seedFile(BANK.resolveSibling("weights.csv").toAbsolutePath()))
                        .output("marketing.totals"))
            .build();

    assertThat(model.definition()).isEqualTo(Model.load(BANK).definition());
  }

  private static void accounts(SourceBuilder source) {
    source
        .table("landing.accounts")
        .recordSource("core.accounts")
        .column("iban", TEXT)
        .column("customer_id", TEXT)
        .column("branch_no", INTEGER)
        .column("balance", decimal(12, 2))
        .column("opened_on", DATE, column -> column.header("Eröffnet am").format("dd.MM.yyyy"))
        .column("closed", BOOLEAN)
        .column("changed_at", TIMESTAMP)
        .column("lsn", BIGINT)
        .column("tenant", TEXT, column -> column.sql("'EU'"))
        .column(
            "country",
            TEXT,
            column -> column.sql("substring(iban, 1, 2)").sql("snowflake", "left(iban, 2)"))
        .appliedAt("changed_at")
        .sequence("lsn")
        .deletedWhen("closed")
        .quarantineConflicts()
        .refuseLate()
        .key("account", "iban")
        .key("customer", "tenant", "customer_id")
        .key("branch", "branch_no")
        .links("holding", "kept_at")
        .satellite(
            "details", sat -> sat.parent("account").payload("balance", "opened_on", "country"))
        .satellite(
            "holder",
            sat -> sat.parent("holding").kind(SatelliteKind.EFFECTIVITY).drivingKey("account"))
        .satellite("closure", sat -> sat.parent("account").kind(SatelliteKind.STATUS));
  }

  private static void cards(SourceBuilder source) {
    source
        .column("iban", TEXT)
        .column("card_no", INTEGER)
        .column("holder", TEXT)
        .column("event", TEXT)
        .column("at", TIMESTAMP)
        .appliedAt("at")
        .key("account", "iban")
        .satellite("card", sat -> sat.parent("account").dependentKey("card_no").payload("event"))
        .satellite(
            "signers",
            sat -> sat.parent("account").kind(SatelliteKind.MULTI_ACTIVE).payload("holder"))
        .satellite(
            "card_events",
            sat ->
                sat.parent("account")
                    .kind(SatelliteKind.NON_HISTORIZED)
                    .dependentKey("card_no")
                    .payload("event"));
  }

  @Test
  void resolvesNamesToWhatTheyName() {
    Definition bank = Model.load(BANK).definition();

    assertThat(bank.links().get("transfer").payload())
        .containsExactly(new Column("amount", decimal(12, 2)));
    assertThat(bank.sources().get("cards").mapping().satellites().get(0).dependentKey())
        .containsExactly(new Column("card_no", TEXT));
    assertThat(bank.sources().get("transfers").mapping().hubs())
        .extracting(Hub::name)
        .containsExactly("account");
    assertThat(bank.sources().get("countries").mapping().targets())
        .extracting(Target::table)
        .containsExactly("ref_country");
    assertThat(bank.bridges().get(0).hops().get(1).to().name()).isEqualTo("account");
  }

  @Test
  void takesJooqWhereYamlHasSql() {
    Field<String> status = DSL.field(DSL.name("status"), String.class);

    Model model =
        Model.builder()
            .vault("shop")
            .hub("order", hub -> hub.key("order_id"))
            .source(
                "orders",
                source ->
                    source
                        .column("order_id", BIGINT)
                        .column("status", TEXT)
                        .column("open", BOOLEAN, column -> column.sql(status.eq("new")))
                        .key("order", "order_id")
                        .satellite("state", sat -> sat.parent("order").payload("status", "open")))
            .view("statuses", DSL.selectDistinct(status).from(Model.table("sat_state_current")))
            .build();

    assertThat(Lineage.tablesNamed(model.definition().views().get("statuses")))
        .containsExactly("sat_state_current");
  }

  @Test
  void namesTheJavaLineOfEachMistake() {
    int line = new Throwable().getStackTrace()[0].getLineNumber();
    Model.Builder builder = Model.builder().vault("shop").hub("order", hub -> hub.key("id"));
    builder.link("placed", link -> link.hubs("order", "ordr"));
    builder.hub("order", hub -> hub.key("no"));

    assertThatThrownBy(builder::build)
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll(
            "ModelBuilderTest.java, line " + (line + 2) + ": link 'placed': unknown hub 'ordr'",
            "ModelBuilderTest.java, line " + (line + 3) + ": hub 'order' is repeated");
  }

  @Test
  void laterCallsLeaveBuiltModelsAlone() {
    List<HubBuilder> kept = new ArrayList<>();
    Model.Builder builder =
        Model.builder().vault("shop").hub("order", hub -> kept.add(hub.key("id")));
    Model first = builder.build();

    kept.get(0).key("more");

    assertThat(first.definition().hubs().get("order").key()).containsExactly("id");
    assertThat(builder.build().definition().hubs().get("order").key())
        .containsExactly("id", "more");
  }
}
