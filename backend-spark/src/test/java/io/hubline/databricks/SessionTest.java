package io.hubline.databricks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import io.hubline.ColumnType;
import io.hubline.EngineException;
import io.hubline.RefusedException;
import io.hubline.databricks.internal.provider.DatabricksProvider;
import io.hubline.databricks.standin.StandIn;
import io.hubline.databricks.standin.Warehouse;
import io.hubline.spi.Backend;
import io.hubline.spi.ColumnInfo;
import io.hubline.spi.Engine;
import io.hubline.spi.Rows;
import io.hubline.spi.Session;
import io.hubline.spi.StatementException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SessionTest extends StandInTest {
  private static String trace(Throwable failure) {
    StringWriter text = new StringWriter();
    failure.printStackTrace(new PrintWriter(text));
    return text.toString();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select 'payload', nowhere",
        "select 'payload' from from from",
        "select 'payload', 1 / 0"
      })
  void aRejectedStatementIsExplainedAndNotQuoted(String sql) {
    Throwable failure = catchThrowable(() -> session.run(sql));

    assertThat(failure).isInstanceOf(StatementException.class).hasMessageStartingWith("[");
    assertThat(trace(failure)).doesNotContain("payload");
  }

  @Test
  void aWrongTokenIsInNoMessage() {
    Properties properties = new Properties();
    properties.put("PWD", "wrong-secret");
    for (Backend wrong :
        List.of(
            DatabricksBackend.of(server.urlWithoutToken() + ";PWD=wrong-secret"),
            DatabricksBackend.of(server.urlWithoutToken(), properties))) {
      Throwable failure = catchThrowable(wrong::open);

      assertThat(failure)
          .isInstanceOf(EngineException.class)
          .hasMessageStartingWith("Cannot connect to Databricks");
      assertThat(trace(failure) + wrong).doesNotContain("wrong-secret");
    }
  }

  @Test
  void aUrlOfAnotherKindIsRefusedAndNotQuoted() {
    assertThatThrownBy(() -> DatabricksBackend.of("jdbc:other:secret"))
        .isInstanceOf(RefusedException.class)
        .hasMessageNotContaining("secret");
    assertThatThrownBy(new DatabricksProvider().offline()::open)
        .hasMessageContaining("//HOST:PORT");
  }

  @Test
  void aMissingPrivilegeIsNotTheStatementsFault() {
    server.refuse(
        sql -> sql.contains("denied"), "42501", "[INSUFFICIENT_PERMISSIONS] for " + StandIn.TOKEN);

    Throwable failure = catchThrowable(() -> session.query("select 'denied'"));

    assertThat(failure)
        .isExactlyInstanceOf(EngineException.class)
        .hasMessageContaining("INSUFFICIENT_PERMISSIONS");
    assertThat(trace(failure)).doesNotContain(StandIn.TOKEN);
  }

  @Test
  void aConnectionWhoseSessionEndedIsNotUsedAgain() {
    server.expireSessions();

    assertThat(column("select 1")).containsExactly(1);
  }

  @Test
  void aDataSourceIsLeftOpenAndAsItWas() throws SQLException {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(url());
      pool.setDriverClassName("com.databricks.client.jdbc.Driver");
      pool.setMaximumPoolSize(1);
      Engine borrowing = DatabricksBackend.of(pool).open();
      try (borrowing;
          Session borrowed = borrowing.session()) {
        assertThat(borrowed.query("select '?', 2").values()).containsExactly(List.of("?", 2));
      }

      try (Connection connection = pool.getConnection()) {
        assertThat(connection.isClosed()).isFalse();
      }
    }
  }

  @Test
  void closingAnEngineEndsItsSessions() {
    try (StandIn own = new StandIn()) {
      try (Engine other = DatabricksBackend.of(own.url()).open()) {
        other.session().close();
        assertThat(own.openSessions()).isPositive();
      }
      assertThat(own.openSessions()).isZero();
    }
  }

  @Test
  void timesAreExactAndKeepTheirOrderAndInstantsAreInUtc() {
    String select =
        """
        -- a comment
        select timestamp_ntz '2024-03-31 02:30:00.123456' + make_dt_interval(id) as t,
          timestamp '2024-10-27 01:30:00.000001Z' as t
        from range(2) order by id desc;""";

    Rows rows = session.run(select).orElseThrow();
    assertThat(server.received()).filteredOn(sql -> sql.contains("make_dt_interval")).hasSize(1);

    LocalDateTime instant = LocalDateTime.parse("2024-10-27T01:30:00.000001");
    assertThat(rows.columns()).containsExactly("t", "t");
    assertThat(rows.values())
        .containsExactly(
            List.of(LocalDateTime.parse("2024-04-01T02:30:00.123456"), instant),
            List.of(LocalDateTime.parse("2024-03-31T02:30:00.123456"), instant));
  }

  @Test
  void aTagStaysAComment() {
    session.tag("b1 */ drop", "load hub_a");

    assertThat(session.describe("select 1L as `a b`"))
        .containsExactly(new ColumnInfo("a b", "bigint", ColumnType.BIGINT));
    assertThat(server.received())
        .last()
        .asString()
        .startsWith("/* hubline b1 __ drop load hub_a */ describe");
  }

  @Test
  void aStatementIsCancelledEvenBeforeTheServerHasNamedIt() throws InterruptedException {
    try (Warehouse.Gate gate = Warehouse.gate()) {
      Future<Rows> running =
          background.submit(() -> session.query("select " + gate.sql() + " from range(1)"));
      gate.awaitStatement();

      session.cancel();

      assertThatThrownBy(() -> running.get(1, TimeUnit.MINUTES)).hasMessageContaining("cancelled");
    }
  }

  @Test
  void aUsersCatalogOrSchemaDoesNotStayOnAPooledConnection() {
    try (StandIn own = new StandIn();
        Engine other = DatabricksBackend.of(own.url()).open()) {
      own.refuse(sql -> sql.startsWith("use"), "42704", "[CATALOG_NOT_FOUND]");
      try (Session users = other.session()) {
        assertThatThrownBy(() -> users.run("use catalog other"))
            .isInstanceOf(StatementException.class);
      }
      try (Session next = other.session()) {
        next.query("select 1");
      }

      assertThat(own.sessionsUsed()).hasSize(2);
    }
  }

  @Test
  void aSessionAsksForAnsiMode() {
    assertThat(server.sessionSettings()).containsIgnoringCase("\"ansi_mode\":\"true\"");
  }

  @ParameterizedTest
  @CsvSource({
    "40001, Conflict",
    "'', [DELTA_CONCURRENT_APPEND.WITHOUT_HINT] Files were added",
    "'', ConcurrentDeleteReadException"
  })
  void aConflictIsKnownByItsStateOrItsName(String state, String message) {
    AtomicInteger attempts = new AtomicInteger();
    server.refuse(
        sql -> sql.startsWith("create view") && attempts.incrementAndGet() == 1, state, message);

    execute("create view $.v as select 1 as id");

    assertThat(attempts).hasValue(2);
  }

  @Test
  void onlyAReadIsRepeatedWhenTheCatalogDidNotAnswer() {
    AtomicInteger attempts = new AtomicInteger();
    server.refuse(
        sql -> sql.matches("(?s).*(select 7|values).*") && attempts.incrementAndGet() % 2 == 1,
        "08S01",
        "The catalog is unavailable");

    assertThat(column("select 7")).containsExactly(7);
    assertThatThrownBy(() -> execute("insert into $.t values (7)"))
        .hasMessageContaining("unavailable");
  }

  @Test
  void aDataSourceOutOfAnsiModeIsRefused() {
    Warehouse.get().spark().conf().set("spark.sql.ansi.enabled", false);
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(url());
      pool.setDriverClassName("com.databricks.client.jdbc.Driver");
      pool.setMaximumPoolSize(1);

      assertThatThrownBy(DatabricksBackend.of(pool)::open)
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("ansi_mode=true");
    } finally {
      Warehouse.get().spark().conf().set("spark.sql.ansi.enabled", true);
    }
  }
}
