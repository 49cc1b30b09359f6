package io.hubline.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.hubline.EnvironmentRequest;
import io.hubline.Hubline;
import io.hubline.Input;
import io.hubline.UndoOptions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The loader is no superuser here, as a superuser passes every policy. */
class RowSecurityTest extends OnPostgres {
  enum Pool {
    HUBLINES,
    SERVICES
  }

  private static final String MODEL =
      CUSTOMERS.replace("[tier]", "[tier], personal: true")
          + "    table: $landing.crm\n"
          + "tasks: {mart: {inputs: [$landing.crm], outputs: {$landing.crm_copy: {}}}}\n";

  private final HikariDataSource pool = new HikariDataSource();
  private String role;
  private Hubline hubline;

  @BeforeEach
  void createLoader() {
    role = schema("loader").name();
    execute(
        "create role " + role + " nosuperuser",
        "do 'begin execute format(''grant create on database %I to "
            + role
            + "'', current_database()); end'",
        "create schema $vault authorization " + role,
        "create schema $landing authorization " + role,
        "create table $landing.crm as select 'K' || n as id, n as tier from generate_series(1, 2) n",
        "alter table $landing.crm owner to " + role);
  }

  @AfterEach
  void dropLoader() {
    hubline.close();
    pool.close();
    execute("drop owned by " + role + " cascade", "drop role " + role);
  }

  private void connect(Pool kind) {
    String url = TestServer.url("options=-c%20role=" + role);
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(3);
    hubline =
        Hubline.open(
            model(MODEL),
            kind == Pool.HUBLINES ? PostgresBackend.url(url) : PostgresBackend.of(pool));
  }

  private void hideFirstKey(String table) {
    execute(
        "alter table " + table + " enable row level security, force row level security",
        "create policy second on " + table + " using (tier = 2)");
  }

  private static void assertRefused(ThrowingCallable work, String table) {
    assertThatThrownBy(work).hasMessageContainingAll("row-level security", table, "BYPASSRLS");
  }

  @ParameterizedTest
  @EnumSource
  void aLandingTableOrAQueryWithHiddenRowsIsNotLoaded(Pool kind) {
    connect(kind);
    hideFirstKey("$landing.crm");
    Input query = Input.query(DSL.select(DSL.asterisk()).from(expand("$landing.crm")));

    assertRefused(() -> hubline.drain("crm"), "crm");
    assertRefused(() -> hubline.load("crm", query), "crm");

    execute("alter role " + role + " bypassrls");
    assertThat(hubline.drain("crm").get(0).rows()).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource
  void aVaultWithHiddenRowsIsNotLoadedCheckedErasedOrShared(Pool kind) {
    connect(kind);
    hubline.drain("crm");
    hideFirstKey("$vault.sat_crm");

    assertRefused(() -> load(hubline, "crm", "id | tier \n K1 | 1"), "sat_crm");
    assertRefused(hubline::check, "sat_crm");
    assertRefused(() -> hubline.environments().create(EnvironmentRequest.named(role)), "sat_crm");
    assertRefused(
        () -> hubline.erase("customer", List.of("K1"), UndoOptions.defaults()), "sat_crm");
  }

  @Test
  void anEnvironmentTakesNoInputWithHiddenRows() {
    connect(Pool.HUBLINES);
    hideFirstKey("$landing.crm");
    EnvironmentRequest live = EnvironmentRequest.named(role).task("mart");

    assertRefused(() -> hubline.environments().create(live), "crm");
    assertRefused(() -> hubline.environments().create(live.pin()), "crm");
  }

  @ParameterizedTest
  @EnumSource
  void aUsersOwnQueryFollowsThePolicyAndLeavesHublineStrict(Pool kind) {
    connect(kind);
    hideFirstKey("$landing.crm");
    hubline.deploy();

    assertThat(hubline.dsl().fetch(expand("select id from $landing.crm")).getValues(0))
        .isEqualTo(List.of("K2"));
    assertRefused(() -> hubline.drain("crm"), "crm");
  }

  @Test
  void aServiceGetsEachConnectionBackWithItsOwnSettings() throws SQLException {
    pool.setConnectionInitSql(
        "set idle_session_timeout = '1h'; set search_path = ''; set random_page_cost = 3");
    connect(Pool.SERVICES);
    hubline.drain("crm");

    try (Connection first = pool.getConnection();
        Connection second = pool.getConnection();
        Connection third = pool.getConnection()) {
      for (Connection connection : List.of(first, second, third)) {
        assertThat(
                List.of("row_security", "idle_session_timeout", "search_path", "random_page_cost"))
            .map(name -> DSL.using(connection).fetchValue("show " + name))
            .containsExactly("on", "1h", "\"\"", "3");
      }
    }
  }
}
