package io.hubline.benchmarks.load;

import io.hubline.Hubline;
import io.hubline.Input;
import io.hubline.ModelAccess;
import io.hubline.benchmarks.harness.Contest;
import io.hubline.benchmarks.harness.Ratio;
import io.hubline.benchmarks.harness.Settings;
import io.hubline.benchmarks.harness.Variant;
import io.hubline.duckdb.DuckDbBackend;
import io.hubline.internal.model.Target;
import io.hubline.spi.Backend;
import io.hubline.spi.JavaValues;
import io.hubline.spi.Syntax;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.duckdb.DuckDBConnection;
import org.jooq.DSLContext;
import org.jooq.Record;
import org.jooq.impl.DSL;
import org.jooq.tools.jdbc.SingleConnectionDataSource;

/**
 * What a unit test does, a new in-memory vault and a checked load of ten rows, beside the same
 * statements over plain JDBC. DuckDB's own query log says what those statements are.
 */
final class UnitTestCost {
  private static final int ROWS = 10;
  private static final int WARM_UP_PER_ROUND = 4;
  private static final int REPEATS = 5;
  private static final String MEMORY = "jdbc:duckdb:";

  /** What the log shows where Java hands over its rows. */
  private static final Pattern APPENDED =
      Pattern.compile("(?is)(insert into \\S+) select .* from hubline_rows\\(.*");

  private final Orders orders;
  private final List<Map<String, Object>> rows = new ArrayList<>();
  private final List<String> statements = new ArrayList<>();

  private UnitTestCost(Settings settings) {
    orders = new Orders(settings, ROWS);
  }

  static Contest contest(Settings settings) {
    UnitTestCost cost = new UnitTestCost(settings);
    int warmUp = WARM_UP_PER_ROUND * (settings.rounds() - 1);
    Variant hubline = cost.new Repeated("Hubline", warmUp, false);
    Variant replay = cost.new Repeated("replay", warmUp, true);
    return new Contest(
        "unit",
        REPEATS + " unit tests, each a new in-memory vault and " + ROWS + " rows",
        List.of(hubline, replay),
        List.of(Ratio.of(hubline, replay).atMost(1.5)));
  }

  private void test(Hubline.Builder builder) {
    try (Hubline hubline = builder.open()) {
      hubline.load(Orders.SOURCE, Input.rows(rows)).requirePassed();
    }
  }

  private void record() throws SQLException {
    try (Connection connection = DriverManager.getConnection(MEMORY)) {
      DSLContext duckDb = DSL.using(connection);
      for (Record row : duckDb.fetch(orders.select())) {
        rows.add(row.intoMap());
      }
      duckDb.execute("call enable_logging('QueryLog', storage = 'memory')");
      // One step at a time, so that the transactions can be replayed on one connection.
      test(Hubline.builder(Orders.MODEL, beside(connection)).parallelism(1));
      for (Record entry :
          duckDb.fetch(
              "select message from duckdb_logs where type = 'QueryLog' order by timestamp")) {
        String sql = entry.get(0, String.class);
        Matcher appended = APPENDED.matcher(sql);
        if (!sql.contains("duckdb_logs") && !sql.contains("enable_logging")) {
          statements.add(appended.matches() ? appended.group(1) + " " + values() : sql);
        }
      }
    }
  }

  private String values() {
    Syntax syntax = DuckDbBackend.inMemory().dialect().syntax();
    return rows.stream()
        .map(
            row ->
                row.values().stream()
                    .map(JavaValues::canonical)
                    .map(value -> value == null ? "null" : syntax.literal(value))
                    .collect(Collectors.joining(", ", "(", ")")))
        .collect(Collectors.joining(", ", "values ", ""));
  }

  private static Backend beside(Connection connection) throws SQLException {
    return DuckDbBackend.of(
        new SingleConnectionDataSource(connection.unwrap(DuckDBConnection.class).duplicate()));
  }

  private final class Repeated implements Variant {
    private final String name;
    private final boolean replays;
    private int warmUp;

    Repeated(String name, int warmUp, boolean replays) {
      this.name = name;
      this.warmUp = warmUp;
      this.replays = replays;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public void prepare() throws SQLException {
      if (statements.isEmpty()) {
        record();
      }
      repeat(warmUp);
      warmUp = 0;
    }

    @Override
    public void run() throws SQLException {
      repeat(REPEATS);
    }

    private void repeat(int times) throws SQLException {
      for (int i = 0; i < times; i++) {
        if (replays) {
          try (Connection connection = DriverManager.getConnection(MEMORY)) {
            BareJdbc.run(connection, statements);
          }
        } else {
          test(Hubline.builder(Orders.MODEL, DuckDbBackend.inMemory()));
        }
      }
    }

    /** A timed run's database is gone with it, so this one is run again where it can be seen. */
    @Override
    public Map<String, String> outcome() throws SQLException {
      try (Connection connection = DriverManager.getConnection(MEMORY)) {
        if (replays) {
          BareJdbc.run(connection, statements);
        } else {
          test(Hubline.builder(Orders.MODEL, beside(connection)));
        }
        Map<String, String> tables = new TreeMap<>();
        for (Target target : ModelAccess.definition(Orders.MODEL).targets()) {
          String select =
              "select t::text from (select * exclude (load_ts, batch_id) from bench."
                  + target.table()
                  + ") t order by 1";
          tables.put(target.table(), DSL.using(connection).fetch(select).getValues(0).toString());
        }
        return tables;
      }
    }
  }
}
