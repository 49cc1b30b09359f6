package io.hubline.postgres;

import io.hubline.EngineException;
import io.hubline.spi.ColumnInfo;
import io.hubline.spi.JavaValues;
import io.hubline.spi.Rows;
import io.hubline.spi.UserResult;
import io.hubline.support.jdbc.JdbcConnections;
import io.hubline.support.jdbc.JdbcSession;
import io.hubline.support.jdbc.SqlStates;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** A session whose writes commit only when this process says so. */
final class PostgresSession extends JdbcSession {
  static final String LOCK_TIMEOUT = "55P03";

  private static final int FETCH_SIZE = 1000;
  private static final Pattern WRITE =
      Pattern.compile("\\s*(insert|update|delete|merge)\\b", Pattern.CASE_INSENSITIVE);

  /** A dependent object, and a statement that is past one of PostgreSQL's limits. */
  private static final Pattern MORE_STATEMENT_STATES = Pattern.compile("2B|3F|54|55000");

  private final DependentViews views = new DependentViews(this::perform);
  private final SessionSettings settings;
  private volatile boolean cancelled;

  PostgresSession(JdbcConnections connections) {
    super(connections);
    this.settings = new SessionSettings(this::perform, connections.owned());
  }

  BaseConnection driver() throws SQLException {
    return connection().unwrap(BaseConnection.class);
  }

  /**
   * In autocommit mode, a killed process's write would run on and commit after its locks had passed
   * to another process.
   */
  @Override
  public void execute(String sql) {
    settings.forHubline();
    if (WRITE.matcher(sql).lookingAt()) {
      inTransaction(() -> perform(ReplicaIdentity.beforeWrite(sql)));
    } else if (DependentViews.mayBlock(sql)) {
      inTransaction(() -> views.execute(sql));
    } else {
      perform(ReplicaIdentity.afterCreate(sql));
    }
  }

  @Override
  public Rows query(String sql) {
    settings.forHubline();
    return super.query(sql);
  }

  @Override
  public Optional<Rows> run(String sql) {
    beforeUsersStatement();
    return super.run(sql);
  }

  @Override
  public UserResult stream(String sql) {
    beforeUsersStatement();
    return super.stream(sql);
  }

  private void beforeUsersStatement() {
    if (!isInTransaction()) {
      settings.forUser();
    }
  }

  @Override
  protected void beforeGivingBack() {
    settings.putBack();
  }

  @Override
  public void inTransaction(Runnable work) {
    if (isInTransaction()) {
      work.run();
      return;
    }
    super.inTransaction(
        () -> {
          views.forget();
          work.run();
          // PostgreSQL answers such a commit with a rollback, and no error.
          if (exchange(any -> driver().getTransactionState()) == TransactionState.FAILED) {
            throw new EngineException("PostgreSQL failed: a statement aborted the transaction");
          }
          views.reattach();
        });
  }

  /** Each statement must see what was committed before it, whatever the server's default. */
  @Override
  protected String beginStatement() {
    return "begin isolation level read committed";
  }

  @Override
  protected void prepare(Statement statement) throws SQLException {
    statement.setEscapeProcessing(false);
  }

  /** The driver fetches in parts only in a transaction of its own. */
  @Override
  protected void startStreaming(Statement statement) throws SQLException {
    if (driver().getTransactionState() == TransactionState.IDLE) {
      connection().setAutoCommit(false);
      statement.setFetchSize(FETCH_SIZE);
    }
  }

  /** Turning autocommit on commits. */
  @Override
  protected void stopStreaming() throws SQLException {
    connection().setAutoCommit(true);
  }

  @Override
  public List<ColumnInfo> describe(String select) {
    settings.forHubline();
    // On lines of its own, in case the query ends in a comment.
    String noRows = "select * from (\n" + select + "\n) as described limit 0";
    return exchange(
        statement -> PostgresCatalog.columnsOf(statement.executeQuery(noRows).getMetaData()));
  }

  @Override
  protected @Nullable Object value(ResultSet row, ResultSetMetaData columns, int column)
      throws SQLException {
    return switch (columns.getColumnType(column)) {
      case Types.DATE -> row.getObject(column, LocalDate.class);
      case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> {
        OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
        boolean infinite = OffsetDateTime.MAX.equals(time) || OffsetDateTime.MIN.equals(time);
        yield infinite ? row.getString(column) : JavaValues.canonical(time);
      }
      case Types.OTHER -> row.getObject(column) instanceof UUID id ? id : row.getString(column);
      default -> super.value(row, columns, column);
    };
  }

  /** The server's detail is left out where it may quote a row. */
  @Override
  protected String reason(SQLException failure) {
    ServerErrorMessage server =
        failure instanceof PSQLException reported ? reported.getServerErrorMessage() : null;
    if (server == null) {
      return super.reason(failure);
    }
    boolean namesObjects =
        server.getDetail() != null && SqlStates.of(failure).matches("2BP01|0A000");
    return (server.getMessage() + (namesObjects ? ": " + server.getDetail() : ""))
            .replace('\n', ' ')
        + remedy(server);
  }

  /** Goes by the server's routine, as its messages may be in any language. */
  private static String remedy(ServerErrorMessage error) {
    return switch (String.valueOf(error.getRoutine())) {
      case "check_enable_rls" ->
          ". Hubline must see every row, and row-level security may hide some. Give its role"
              + " BYPASSRLS, or use the table's owner without FORCE ROW LEVEL SECURITY";
      case "CheckCmdReplicaIdentity" ->
          ". As the table's owner, run ALTER TABLE ... REPLICA IDENTITY FULL";
      case "ParseFuncOrColumn" ->
          String.valueOf(error.getMessage()).contains("digest(bytea, unknown)")
              ? ". SHA-1 needs the extension pgcrypto, and USAGE on its schema"
              : "";
      default -> "";
    };
  }

  @Override
  protected boolean blamesStatement(SQLException failure) {
    return super.blamesStatement(failure)
        || MORE_STATEMENT_STATES.matcher(SqlStates.of(failure)).lookingAt();
  }

  @Override
  protected boolean isContention(SQLException failure) {
    return SqlStates.of(failure).equals(LOCK_TIMEOUT);
  }

  @Override
  public void cancel() {
    cancelled = true;
    super.cancel();
  }

  /** A copy is no JDBC statement, so it asks. */
  boolean isCancelled() {
    return cancelled;
  }
}
