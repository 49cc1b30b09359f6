package io.hubline.support.jdbc;

import io.hubline.EngineException;
import io.hubline.spi.JavaValues;
import io.hubline.spi.Rows;
import io.hubline.spi.Session;
import io.hubline.spi.StatementException;
import io.hubline.spi.UserResult;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A session on one JDBC connection, in autocommit mode outside {@link #inTransaction}. Statements
 * are never prepared, so a question mark in a user's SQL stays what it is.
 *
 * <p>The connection is spoiled, and ended on close, after a user's statement that may have changed
 * the session, a cancellation, a failure of the engine, or a transaction that was left open.
 */
public abstract class JdbcSession implements Session {
  private static final Logger LOG = LoggerFactory.getLogger(JdbcSession.class);
  private static final Executor SOON =
      CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS);

  /** Runs one statement and reads its outcome. */
  protected interface Exchange<T> {
    T with(Statement statement) throws SQLException;
  }

  private final ConnectionSource source;
  private Connection connection;
  private final boolean cameWithAutoCommit;
  private final AtomicReference<@Nullable Statement> running = new AtomicReference<>();
  private volatile boolean spoiled;
  private boolean inTransaction;
  private boolean closed;

  protected JdbcSession(ConnectionSource source) {
    this.source = source;
    this.connection = source.take();
    try {
      this.cameWithAutoCommit = connection.getAutoCommit();
      if (!cameWithAutoCommit) {
        connection.setAutoCommit(true);
      }
    } catch (SQLException e) {
      source.discard(connection);
      SQLException clean = source.secrets().scrub(e);
      throw new EngineException(source.engine() + " failed: " + clean.getMessage(), clean);
    }
  }

  protected final Connection connection() {
    return connection;
  }

  /**
   * Ends the connection and goes on with a new one. Call it outside a transaction, and only for a
   * source whose connections come in autocommit mode.
   */
  public final void reconnect() {
    Connection old = connection;
    connection = source.take();
    spoiled = false;
    source.discard(old);
  }

  /** Returns one cell as {@link Rows} holds it. */
  protected @Nullable Object value(ResultSet row, ResultSetMetaData columns, int column)
      throws SQLException {
    Object value =
        switch (columns.getColumnType(column)) {
          case Types.TIMESTAMP -> row.getObject(column, LocalDateTime.class);
          case Types.BLOB -> row.getBytes(column);
          case Types.ARRAY, Types.STRUCT -> row.getString(column);
          default -> row.getObject(column);
        };
    Object canonical = value instanceof UUID ? null : JavaValues.canonical(value);
    return canonical == null ? value : canonical;
  }

  /** Returns the engine's reason for a failure on one line, without the statement's text. */
  protected String reason(SQLException failure) {
    return String.valueOf(failure.getMessage()).strip().replaceAll("\\s*\\n\\s*", " ");
  }

  /** Returns whether the statement or its data is at fault, and not the engine. */
  protected boolean blamesStatement(SQLException failure) {
    return SqlStates.blamesStatement(failure);
  }

  /** Returns whether another writer was first, which leaves the connection as good as before. */
  protected boolean isContention(SQLException failure) {
    return false;
  }

  /** Sets a statement up before it runs, such as with a tag. */
  protected void prepare(Statement statement) throws SQLException {}

  /** Returns a driver's failure as {@link Session} reports it. */
  public final EngineException failure(SQLException cause) {
    String reason = source.secrets().scrub(reason(cause));
    // Drivers quote the statement and the URL in their messages, so the cause gets the reason too.
    SQLException clean =
        new SQLException(
            reason,
            cause.getSQLState(),
            cause.getErrorCode(),
            cause.getCause() instanceof IOException
                ? source.secrets().scrub(cause).getCause()
                : null);
    clean.setStackTrace(cause.getStackTrace());
    if (blamesStatement(cause)) {
      return new StatementException(reason, clean);
    } else if (!isContention(cause)) {
      spoil();
    }
    return new EngineException(source.engine() + " failed: " + reason, clean);
  }

  /** Makes sure that nobody gets this connection after this session. */
  public final void spoil() {
    spoiled = true;
  }

  @Override
  public void execute(String sql) {
    perform(sql);
  }

  @Override
  public Rows query(String sql) {
    return perform(sql)
        .orElseThrow(() -> new EngineException("The engine returned no result for a query"));
  }

  @Override
  public Optional<Rows> run(String sql) {
    if (UserStatements.mayChangeSession(sql)) {
      spoil();
    }
    return perform(sql);
  }

  /** Runs a statement, and returns its rows if it has any. */
  protected Optional<Rows> perform(String sql) {
    return exchange(
        statement ->
            statement.execute(sql)
                ? Optional.of(read(statement.getResultSet()))
                : Optional.empty());
  }

  /** Runs every statement, so that it is prepared, can be cancelled, and fails in the same way. */
  protected <T> T exchange(Exchange<T> exchange) {
    try (Statement statement = connection.createStatement()) {
      prepare(statement);
      running.set(statement);
      try {
        return exchange.with(statement);
      } finally {
        running.set(null);
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public UserResult stream(String sql) {
    boolean plain = !UserStatements.mayChangeSession(sql);
    if (!plain) {
      spoil();
    }
    Statement statement;
    try {
      statement = connection.createStatement();
    } catch (SQLException e) {
      throw failure(e);
    }
    try {
      prepare(statement);
      if (plain) {
        startStreaming(statement);
      }
      running.set(statement);
      return new JdbcResult(this, statement, sql);
    } catch (SQLException e) {
      EngineException failure = failure(e);
      endStream(statement);
      throw failure;
    }
  }

  /** Makes the driver fetch a plain statement's rows as they are read, if it does not already. */
  protected void startStreaming(Statement statement) throws SQLException {}

  /** Undoes {@link #startStreaming}, if that was called, once the statement is closed. */
  protected void stopStreaming() throws SQLException {}

  final void endStream(Statement statement) {
    running.set(null);
    try {
      statement.close();
      stopStreaming();
    } catch (SQLException e) {
      spoil();
      throw failure(e);
    }
  }

  /** Reads a whole result. */
  protected final Rows read(ResultSet result) throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    List<String> names = names(columns);
    List<List<@Nullable Object>> values = new ArrayList<>();
    while (result.next()) {
      values.add(row(result, columns));
    }
    return new Rows(names, values);
  }

  static List<String> names(ResultSetMetaData columns) throws SQLException {
    List<String> names = new ArrayList<>();
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      names.add(columns.getColumnLabel(column));
    }
    return names;
  }

  final List<@Nullable Object> row(ResultSet result, ResultSetMetaData columns)
      throws SQLException {
    List<@Nullable Object> row = new ArrayList<>(columns.getColumnCount());
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      row.add(value(result, columns, column));
    }
    return row;
  }

  /** Runs work in a transaction, or in the one that is already open. */
  @Override
  public void inTransaction(Runnable work) {
    if (inTransaction) {
      work.run();
      return;
    }
    try {
      begin();
      work.run();
      execute("commit");
      inTransaction = false;
    } catch (RuntimeException | Error e) {
      try {
        rollback();
      } catch (RuntimeException notRolledBack) {
        e.addSuppressed(notRolledBack);
      }
      throw e;
    }
  }

  /** Returns whether a transaction that this class began is open. */
  protected final boolean isInTransaction() {
    return inTransaction;
  }

  /** Opens a transaction, for a caller that ends it with {@link #rollback}. */
  public void begin() {
    inTransaction = true;
    execute(beginStatement());
  }

  protected String beginStatement() {
    return "begin";
  }

  public final void rollback() {
    inTransaction = false;
    restore("rollback");
  }

  /** Runs a statement without which the connection must not be used again. */
  public final void restore(String sql) {
    // Some drivers send nothing from an interrupted thread.
    boolean interrupted = Thread.interrupted();
    try {
      execute(sql);
    } catch (RuntimeException e) {
      spoil();
      throw e;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public void cancel() {
    spoil();
    Statement statement = running.get();
    if (statement != null) {
      cancelUntilEnded(statement);
    }
  }

  /** A cancellation that overtakes its statement does nothing, so it is repeated. */
  private void cancelUntilEnded(Statement statement) {
    if (statement.equals(running.get())) {
      try {
        statement.cancel();
      } catch (SQLException e) {
        LOG.debug("A statement could not be cancelled", source.secrets().scrub(e));
      }
      SOON.execute(() -> cancelUntilEnded(statement));
    }
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    if (spoiled || inTransaction || !restoreConnection()) {
      source.discard(connection);
    } else {
      source.giveBack(connection);
    }
  }

  /** Puts back the settings that this session changed. If it fails, the connection is ended. */
  protected void beforeGivingBack() {}

  private boolean restoreConnection() {
    try {
      beforeGivingBack();
      if (!cameWithAutoCommit) {
        connection.setAutoCommit(false);
      }
      return true;
    } catch (SQLException | EngineException e) {
      return false;
    }
  }
}
