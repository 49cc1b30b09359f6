package io.hubline.databricks.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jooq.JSON;

/** Answers the driver's HTTP calls. Servers of one JVM share their Spark and their data. */
public final class StandIn implements AutoCloseable {
  /** The only token that is accepted. */
  public static final String TOKEN = "stand-in-token-4711";

  /** Without the last two, the driver would also open port 443 of the host. */
  private static final String SETTINGS =
      "/default;transportMode=http;ssl=0;AuthMech=3;httpPath=/sql/1.0/warehouses/abc;"
          + "UseThriftClient=0;EnableQueryResultDownload=0;EnableTelemetry=0;"
          + "telemetryLogLevel=OFF;EnableThriftNativeMetadata=0;UseBoundedSeaApi=0";

  private static final Pattern STATEMENT =
      Pattern.compile("/api/2.0/sql/statements/([^/]+)(/cancel)?");
  private static final String STORAGE = "/storage/";
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration WAIT = Duration.ofSeconds(2);

  private final ExecutorService threads = Executors.newCachedThreadPool(StandIn::daemon);
  private final Map<String, Future<Answer>> statements = new ConcurrentHashMap<>();
  private final Set<String> cancelled = ConcurrentHashMap.newKeySet();
  private final Set<String> sessions = ConcurrentHashMap.newKeySet();
  private final Queue<String> received = new ConcurrentLinkedQueue<>();
  private final Set<String> sessionsUsed = ConcurrentHashMap.newKeySet();
  private final HttpServer server;
  private volatile String settings = "";
  private volatile Function<String, Optional<Answer>> fault = sql -> Optional.empty();

  static {
    // Otherwise each answer waits 40 ms for a delayed acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  /** Starts a server. Spark starts with the first statement. */
  public StandIn() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "stand-in");
    thread.setDaemon(true);
    return thread;
  }

  /** Returns the URL with the accepted token. */
  public String url() {
    return urlWithoutToken() + ";PWD=" + TOKEN;
  }

  public String urlWithoutToken() {
    return "jdbc:databricks://" + address() + SETTINGS;
  }

  private String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  /** Returns the statements so far. */
  public List<String> received() {
    return List.copyOf(received);
  }

  /** Returns the sessions that have sent a statement. */
  public Set<String> sessionsUsed() {
    return Set.copyOf(sessionsUsed);
  }

  /** Returns what the newest session asked to have set, as JSON. */
  public String sessionSettings() {
    return settings;
  }

  public int openSessions() {
    return sessions.size();
  }

  /** Ends every session, as a warehouse does with idle ones. */
  public void expireSessions() {
    sessions.clear();
  }

  /** Fails the statements that match, without running them. */
  public void refuse(Predicate<String> statement, String sqlState, String message) {
    fault = sql -> Optional.of(Answer.failed(sqlState, message)).filter(a -> statement.test(sql));
  }

  private void handle(HttpExchange call) throws IOException {
    try (call) {
      String path = call.getRequestURI().getPath();
      if (path.startsWith(STORAGE)) {
        Warehouse.get().volumes().transfer(path.substring(STORAGE.length()), call.getRequestBody());
        call.sendResponseHeaders(200, -1);
        return;
      }
      JsonNode request = JSON.readTree(call.getRequestBody());
      String credentials = call.getRequestHeaders().getFirst("Authorization");
      if (!("Bearer " + TOKEN).equals(credentials)) {
        // The worst case for secrecy: a server that repeats what it was sent.
        reply(
            call,
            403,
            Map.of(
                "error_code",
                "PERMISSION_DENIED",
                "message",
                "Invalid access token " + credentials));
      } else if (request.has("statement") && call.getRequestMethod().equals("POST")) {
        reply(call, 200, status(start(request)));
      } else {
        reply(call, 200, manage(call.getRequestMethod(), path, request));
      }
    }
  }

  private Map<String, ?> manage(String method, String path, JsonNode request) {
    Matcher statement = STATEMENT.matcher(path);
    if (statement.matches()) {
      String id = statement.group(1);
      if (method.equals("GET")) {
        return status(id);
      } else if (statement.group(2) != null) {
        cancelled.add(id);
        Warehouse.get().cancel(id);
      } else {
        statements.remove(id);
      }
    } else if (method.equals("POST") && path.endsWith("/sessions")) {
      String id = UUID.randomUUID().toString();
      sessions.add(id);
      settings = request.path("session_confs").toString();
      return Map.of("session_id", id);
    } else if (method.equals("DELETE")) {
      sessions.remove(path.substring(path.lastIndexOf('/') + 1));
    } else {
      throw new IllegalArgumentException("The stand-in has no " + method + " " + path);
    }
    return Map.of();
  }

  private String start(JsonNode request) {
    String id = UUID.randomUUID().toString();
    String sql = request.get("statement").asText();
    received.add(sql);
    sessionsUsed.add(request.path("session_id").asText());
    Optional<Answer> refusal =
        sessions.contains(request.path("session_id").asText())
            ? fault.apply(sql)
            : Optional.of(Answer.failed("HY000", "Invalid SessionHandle"));
    String storage = "http://" + address() + STORAGE;
    statements.put(
        id, threads.submit(() -> refusal.orElseGet(() -> Warehouse.get().run(id, sql, storage))));
    return id;
  }

  private Map<String, ?> status(String id) {
    Map<String, Object> status = new HashMap<>(Map.of("statement_id", id));
    try {
      Answer answer = statements.get(id).get(WAIT.toMillis(), TimeUnit.MILLISECONDS);
      status.putAll(cancelled.contains(id) ? Answer.state("CANCELED").body() : answer.body());
    } catch (TimeoutException e) {
      status.putAll(Answer.state("RUNNING").body());
    } catch (InterruptedException | ExecutionException e) {
      status.putAll(Answer.failed("XX000", "The stand-in failed: " + e).body());
    }
    return status;
  }

  private static void reply(HttpExchange call, int status, Map<String, ?> body) throws IOException {
    byte[] bytes = JSON.writeValueAsBytes(body);
    call.getResponseHeaders().add("Content-Type", "application/json");
    call.sendResponseHeaders(status, bytes.length);
    call.getResponseBody().write(bytes);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdown();
  }

  /** Refuses the history and the versions of a table, as a column mask on it does. */
  public void maskColumnOf(String table) {
    Pattern past =
        Pattern.compile(
            "(?i)(describe history |table_changes\\(')\\S*`%1$s`|`%1$s` version as of"
                .formatted(table));
    refuse(
        sql -> past.matcher(sql).find(),
        "0A000",
        "[COLUMN_MASKS_FEATURE_NOT_SUPPORTED.DESCRIBE_HISTORY] Column mask policies for "
            + table
            + " are not supported");
  }
}
