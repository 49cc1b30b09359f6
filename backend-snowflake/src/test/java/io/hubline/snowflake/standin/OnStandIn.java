package io.hubline.snowflake.standin;

import io.hubline.Model;
import io.hubline.snowflake.SnowflakeBackend;
import io.hubline.spi.Dialect;
import io.hubline.spi.Engine;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Session;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test an empty account with the schema {@code vault}, an engine and a session. */
public abstract class OnStandIn {
  protected static final SchemaName VAULT = SchemaName.of("vault");
  protected static final Dialect DIALECT = SnowflakeBackend.offline().dialect();

  /** One source, which drains the table {@code vault.landed}. */
  protected static final Model LANDED_CUSTOMERS =
      Model.parse(
          """
      vault: vault
      hubs:
        customer: {key: [id]}
      sources:
        crm:
          table: vault.landed
          columns: {id: text, tier: text}
          keys: {customer: [id]}
          satellites:
            crm: {parent: customer, payload: [tier]}
      """);

  protected StandIn standIn;
  protected Engine engine;
  protected Session session;

  @BeforeEach
  final void start() {
    standIn = new StandIn();
    engine = backend().open();
    session = engine.session();
    DIALECT.ddl().prepareVault(VAULT).forEach(session::execute);
    standIn.takeHistory();
  }

  @AfterEach
  final void stop() throws SQLException {
    session.close();
    engine.close();
    standIn.close();
  }

  protected final SnowflakeBackend backend() {
    return SnowflakeBackend.url(standIn.url(), Isolation.login());
  }

  protected final void execute(String... statements) {
    List.of(statements).forEach(session::execute);
  }

  /** Returns the first column of a query as texts. */
  protected final List<String> column(String select) {
    return session.query(select).values().stream().map(row -> String.valueOf(row.get(0))).toList();
  }

  /** Returns the statements since the last call. */
  protected final List<String> history() {
    return standIn.takeHistory().stream().map(StandIn.Query::sql).toList();
  }
}
