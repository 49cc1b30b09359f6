package io.hubline.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.DeployOptions;
import io.hubline.Hubline;
import io.hubline.RefusedException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The loader is no superuser here, so it cannot replace the analyst's views. */
class OtherRolesViewsTest extends OnPostgres {
  private static final String BASE =
      CUSTOMERS.replace("tier: integer", "tier: integer, city: text");
  private static final String WITH_CITY = BASE.replace("[tier]", "[tier, city]");
  private static final String WIDER = WITH_CITY.replace("integer", "\"decimal(12,1)\"");
  private static final String FORMER_VIEWS =
      "select count(*) from pg_class where relname like 'hubline_former%'"
          + " and relnamespace = to_regnamespace('$vault')";

  private String loader;
  private String analyst;

  @BeforeEach
  void createRoles() {
    loader = schema("loader").name();
    analyst = schema("analyst").name();
    execute(
        "create role " + loader,
        "create role " + analyst,
        "create schema $vault authorization " + loader,
        "create schema $mart authorization " + analyst);
    loadWith(BASE, "K1 | 1 | Oslo");
    execute(
        "grant usage on schema $vault to " + analyst,
        "grant select on all tables in schema $vault to " + analyst);
  }

  @AfterEach
  void dropRoles() {
    execute(
        "drop owned by %s, %s cascade".formatted(analyst, loader),
        "drop role %s, %s".formatted(analyst, loader));
  }

  private Hubline asLoader(String yaml) {
    return Hubline.open(
        model(yaml), PostgresBackend.url(TestServer.url("options=-c%20role=" + loader)));
  }

  private void loadWith(String yaml, String row) {
    try (Hubline hubline = asLoader(yaml)) {
      hubline.deployWith(DeployOptions.defaults().dryRun());
      load(hubline, "crm", "id | tier | city \n" + row);
    }
  }

  private void analystCreates(String kind, String select) {
    execute(
        "create " + kind + " $mart.report as " + select,
        "alter " + kind + " $mart.report owner to " + analyst);
  }

  @Test
  void aViewGoesOnWorkingAfterAColumnIsAdded() {
    analystCreates("view", "select * from $vault.sat_crm_current");

    loadWith(WITH_CITY, "K1 | 2 | Oslo");

    assertRows("select tier from $mart.report", "2");
    assertRows("select city from $vault.sat_crm_current", "Oslo");
  }

  @Test
  void aViewKeepsItsTypesAndFailsOnAValueThatTheyCannotHold() {
    analystCreates("view", "select tier, batch_id from $vault.sat_crm_current");
    loadWith(WITH_CITY, "K1 | 2 | Oslo");

    loadWith(WIDER, "K1 | 3 | Oslo");
    assertRows("select tier from $mart.report", "3");
    loadWith(WIDER, "K1 | 3.5 | Oslo");

    assertThatThrownBy(() -> query("select tier from $mart.report"))
        .hasMessageContainingAll("tier", "must be made again");
    assertRows("select count(batch_id) from $mart.report", "1");
    assertRows(FORMER_VIEWS, "1");
  }

  @Test
  void aViewFollowsACorrectedViewOfTheModelThatLostAnotherColumn() {
    loadWith(BASE + "views: {total: 'select 1 as gone, 10 as n'}", "K1 | 1 | Oslo");
    execute("grant select on $vault.total to " + analyst);
    analystCreates("view", "select n from $vault.total");

    loadWith(BASE + "views: {total: 'select 1000 as n'}", "K1 | 1 | Oslo");

    assertRows("select n from $mart.report", "1000");
  }

  @Test
  void aFormerViewGoesOnceNothingReadsIt() {
    analystCreates("materialized view", "select tier from $vault.sat_crm_history");
    loadWith(WITH_CITY, "K1 | 2 | Oslo");
    execute("refresh materialized view $mart.report");
    assertRows("select tier from $mart.report", "1", "2");
    execute("drop materialized view $mart.report");

    loadWith(WIDER, "K1 | 3 | Oslo");

    assertRows(FORMER_VIEWS, "0");
  }

  @Test
  void aViewOnAColumnThatIsRetypedRefusesTheDryRunAndTheDeployAlike() {
    analystCreates("view", "select tier from $vault.sat_crm");
    loadWith(WITH_CITY, "K1 | 2 | Oslo");

    try (Hubline hubline = asLoader(WIDER)) {
      for (DeployOptions options :
          List.of(DeployOptions.defaults().dryRun(), DeployOptions.defaults())) {
        assertThatThrownBy(() -> hubline.deployWith(options))
            .isInstanceOf(RefusedException.class)
            .hasMessageContainingAll("report", analyst, "tier");
      }
      execute("drop view $mart.report");
      analystCreates("view", "select batch_id from $vault.sat_crm");
      assertThat(hubline.deploy()).isNotEmpty();
    }
  }
}
