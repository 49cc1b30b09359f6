package io.hubline.snowflake.standin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.hubline.spi.TableName;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A server on loopback that answers Snowflake's real driver, with its rows in DuckDB. It takes only
 * a documented part of Snowflake's SQL, and follows the documented rules for literals, names,
 * NULLs, transactions, locks and streams. It is no proof of what a real account does.
 */
public final class StandIn implements AutoCloseable {
  /** A statement as it arrived, with the id of the request that held it. */
  public record Query(String sql, String tag, boolean inTransaction, String request) {}

  /** What a table is to its streams. Every kind is written like an ordinary table here. */
  public enum TableKind {
    ORDINARY,
    DYNAMIC,
    EXTERNAL,
    ICEBERG,
    EXTERNAL_ICEBERG,
    OF_ANOTHER_ROLE
  }

  private final Account account;
  private final Protocol protocol;
  private final HttpServer server;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "stand-in");
            thread.setDaemon(true);
            return thread;
          });

  /** Starts an empty account. */
  public StandIn() {
    // Without it, every small reply waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    try {
      account = new Account();
      protocol =
          new Protocol(
              account, Files.createDirectories(Path.of("target", "stages").toAbsolutePath()));
      server =
          HttpServer.create(
              new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    } catch (IOException | SQLException e) {
      throw new IllegalStateException("The stand-in did not start", e);
    }
    server.createContext("/", protocol);
    server.setExecutor(threads);
    server.start();
  }

  /** Returns the account's URL, without credentials. */
  public String url() {
    return "jdbc:snowflake://127.0.0.1:" + server.getAddress().getPort() + "/?ssl=off&account=test";
  }

  /** Returns the statements since the last call. */
  public List<Query> takeHistory() {
    List<Query> taken = new ArrayList<>();
    for (Query query = protocol.history.poll(); query != null; query = protocol.history.poll()) {
      taken.add(query);
    }
    return taken;
  }

  /** Makes the streams on a table stale, as after 14 days unread. */
  public void expireStreams(TableName table) {
    streamsOn(table, stream -> stream.expired = true);
  }

  /** Makes the streams on a table claim to have data until they are consumed. */
  public void raiseFalsePositive(TableName table) {
    streamsOn(table, stream -> stream.falsePositive = true);
  }

  private void streamsOn(TableName table, Consumer<TableStream> fault) {
    ObjectName name = stored(table);
    synchronized (account) {
      List<TableStream> streams =
          account.streams.values().stream().filter(s -> s.table.name.equals(name)).toList();
      assertThat(streams).as("streams on %s", table).isNotEmpty();
      streams.forEach(fault);
    }
  }

  private static ObjectName stored(TableName table) {
    return new ObjectName(
        table.schema().name().toUpperCase(Locale.ROOT), table.name().toUpperCase(Locale.ROOT));
  }

  /** Leaves a table out of every listing, as if it were another role's. */
  public void hide(TableName table) {
    account.table(stored(table)).hidden = true;
  }

  public void setKind(TableName table, TableKind kind) {
    account.table(stored(table)).kind = kind;
  }

  /**
   * Makes a stage of a local folder's files.
   *
   * @param url what an external stage calls its place, or empty for an internal one
   */
  public void addStage(TableName name, Path folder, String url) {
    account.filledStages.put(stored(name), new Stages.Filled(folder, url));
  }

  /** Refuses the statements that pass the test, for lack of a privilege. */
  public void deny(Predicate<String> statement) {
    protocol.denied = statement;
  }

  /** Makes every wait for a lock time out whose table's stored name passes the test. */
  public void timeOutLocks(Predicate<String> table) {
    account.locks.refuse(table);
  }

  /** Rolls back every open transaction, as Snowflake does to an idle one that blocks another. */
  public void abortTransactions() {
    protocol.sessions.values().stream()
        .filter(session -> session.transaction().isPresent())
        .forEach(ServerSession::abort);
  }

  /** Shows each statement to a hook before it runs. */
  public void beforeStatement(Consumer<String> hook) {
    protocol.beforeStatement = hook;
  }

  /** Shows each login request to a check, which may return why it is refused. */
  public void checkLogins(Function<JsonNode, Optional<String>> refusal) {
    protocol.loginRefusal = refusal;
  }

  public void setAccountParameter(String name, String value) {
    account.parameters.put(name, value);
  }

  @Override
  public void close() throws SQLException {
    server.stop(0);
    protocol.sessions.values().forEach(ServerSession::close);
    threads.shutdown();
    account.close();
  }
}
