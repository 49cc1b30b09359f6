package io.hubline.snowflake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import io.hubline.Hubline;
import io.hubline.LoadReport;
import io.hubline.RefusedException;
import io.hubline.snowflake.standin.Isolation;
import io.hubline.snowflake.standin.OnStandIn;
import io.hubline.spi.Backend;
import io.hubline.spi.Engine;
import io.hubline.spi.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import net.snowflake.client.api.datasource.SnowflakeDataSource;
import net.snowflake.client.api.datasource.SnowflakeDataSourceFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads through a user's data source, and with tokens that expire. */
class ConnectionsTest extends OnStandIn {

  private void assertLoads(Backend backend) {
    execute("create table vault.landed (id text, tier text)");
    try (Hubline hubline = Hubline.open(LANDED_CUSTOMERS, backend)) {
      for (String tier : new String[] {"A", "B"}) {
        execute("insert into vault.landed values ('K1', '" + tier + "')");
        hubline.drain("crm").forEach(LoadReport::requirePassed);
      }
    }
    try (Engine fresh = backend.open();
        Session reader = fresh.session()) {
      assertThat(reader.query("select id from vault.hub_customer where id is not null").values())
          .containsExactly(List.of("K1"));
      assertThat(
              reader
                  .query("select tier from vault.sat_crm where tier is not null order by load_ts")
                  .values())
          .containsExactly(List.of("A"), List.of("B"));
    }
  }

  private SnowflakeDataSource driversOwn(String settings) {
    SnowflakeDataSource source = SnowflakeDataSourceFactory.createDataSource();
    source.setUrl(Isolation.url(standIn.url()) + settings);
    source.setUser("loader");
    source.setPassword("stand-in-password");
    return source;
  }

  private HikariDataSource pool(int size) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(standIn.url());
    pool.setDataSourceProperties(Isolation.login("TIMEZONE", "Asia/Tokyo"));
    pool.setMinimumIdle(0);
    pool.setMaximumPoolSize(size);
    return pool;
  }

  private static String zoneInHubline(DataSource source) {
    try (Engine borrowing = SnowflakeBackend.of(source).open();
        Session borrowed = borrowing.session()) {
      return borrowed.query("show parameters like 'TIMEZONE' in session").text(0, 1);
    }
  }

  @Test
  void aPoolIsRefusedWhereItsSessionsMayMissCommits() {
    standIn.setAccountParameter("READ_CONSISTENCY_MODE", "SESSION");
    try (HikariDataSource pool = pool(2)) {
      assertThatThrownBy(SnowflakeBackend.of(pool)::open)
          .isInstanceOf(RefusedException.class)
          .hasMessageContainingAll("pools", "READ_CONSISTENCY_MODE = 'GLOBAL'");
    }
  }

  @Test
  void aPoolLoadsWhereEverySessionSeesEveryCommit() {
    try (HikariDataSource pool = pool(16)) {
      assertLoads(SnowflakeBackend.of(pool));
    }
  }

  @Test
  void aDataSourceThatDoesNotPoolLoadsOnAnyAccountEvenWithoutAutocommit() {
    standIn.setAccountParameter("READ_CONSISTENCY_MODE", "SESSION");
    assertLoads(SnowflakeBackend.of(driversOwn("&AUTOCOMMIT=false")));
  }

  @Test
  void aBorrowedConnectionIsInUtcOnlyWhileHublineHasIt() throws SQLException {
    assertThat(zoneInHubline(driversOwn("&TIMEZONE=CET"))).isEqualTo("UTC");
    try (HikariDataSource pool = pool(1)) {
      assertThat(zoneInHubline(pool)).isEqualTo("UTC");
      try (Connection connection = pool.getConnection();
          Statement statement = connection.createStatement();
          ResultSet zone = statement.executeQuery("show parameters like 'TIMEZONE' in session")) {
        assertThat(zone.next()).isTrue();
        assertThat(zone.getString("value")).isEqualTo("Asia/Tokyo");
      }
    }
  }

  @Test
  void aFixedOAuthTokenIsRefusedBeforeAnyLogin() {
    standIn.checkLogins(login -> Optional.of("No login was expected"));
    Properties token = Isolation.login("AUTHENTICATOR", "OAUTH", "token", "hush");
    String inUrl = "&authenticator=oauth&token=hush";

    assertThat(
            List.of(
                catchThrowable(() -> SnowflakeBackend.url(standIn.url(), token)),
                catchThrowable(() -> SnowflakeBackend.url(Isolation.url(standIn.url()) + inUrl)),
                catchThrowable(SnowflakeBackend.of(driversOwn(inUrl))::open)))
        .allSatisfy(
            refusal ->
                assertThat(refusal)
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("token_file_path")
                    .hasMessageNotContaining("hush"));
  }

  @Test
  void aLoadOutlastsTokensThatServeForOneLogin() {
    standIn.setAccountParameter("READ_CONSISTENCY_MODE", "SESSION");
    Set<String> used = ConcurrentHashMap.newKeySet();
    standIn.checkLogins(
        login ->
            login.path("AUTHENTICATOR").asText().equalsIgnoreCase("oauth")
                    && used.add(login.path("TOKEN").asText())
                ? Optional.empty()
                : Optional.of("OAuth access token expired"));
    AtomicInteger issued = new AtomicInteger();

    assertLoads(
        SnowflakeBackend.oauth(
            Isolation.url(standIn.url()), () -> "token-" + issued.incrementAndGet()));
    assertThat(used).hasSizeGreaterThan(2);
  }

  @Test
  void aTokenFileIsReadAtEachLoginAndItsTokenIsInNoMessage(@TempDir Path folder)
      throws IOException {
    standIn.setAccountParameter("READ_CONSISTENCY_MODE", "SESSION");
    Path file = Files.writeString(folder.resolve("token"), "first-secret\n");
    String url = Isolation.url(standIn.url()) + "&authenticator=oauth&token_file_path=" + file;
    try (Engine renewing = SnowflakeBackend.url(url).open()) {
      standIn.checkLogins(
          login ->
              Optional.of(login.path("TOKEN").asText())
                  .filter(token -> !token.equals("second-secret"))
                  .map(token -> "Expired: " + token));
      assertThatThrownBy(renewing::session)
          .hasMessageContaining("Expired")
          .hasMessageNotContaining("first-secret");

      Files.writeString(file, "second-secret\n");
      try (Session next = renewing.session()) {
        assertThat(next.query("select 1").number(0, 0)).isOne();
      }
    }
  }
}
