package io.hubline.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.EngineException;
import io.hubline.Hubline;
import io.hubline.Input;
import io.hubline.spi.Session;
import io.hubline.spi.TableName;
import java.util.List;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BulkInsertsTest extends OnPostgres {
  private Hubline hubline;
  private TableName hub;

  @BeforeEach
  void deploy() {
    hubline = open(CUSTOMERS);
    hubline.deploy();
    hub = schema("vault").table("hub_customer");
  }

  private void load(long rows) {
    String keys = "(select cast(n as text) as id, 1 as tier from generate_series(1, %s) n) as keys";
    hubline
        .load("crm", Input.query(DSL.select(DSL.asterisk()).from(keys.formatted(rows))))
        .requirePassed();
  }

  /** Returns an expression of each index of the hub. */
  private List<String> indexes(String expression) {
    try (Session session = engine().session()) {
      String query =
          "select %s from pg_index where indrelid = %s order by pg_get_indexdef(indexrelid)";
      return session.query(query.formatted(expression, PostgresCatalog.oid(hub))).values().stream()
          .map(row -> String.valueOf(row.get(0)))
          .toList();
    }
  }

  private List<String> ids() {
    return indexes("cast(indexrelid as text)");
  }

  private List<String> definitions() {
    return indexes("pg_get_indexdef(indexrelid)");
  }

  @Test
  void aLargeFirstLoadBuildsTheSameIndexesAgainAndALaterLoadKeepsThem() {
    List<String> definitions = definitions();
    List<String> deployed = ids();

    load(BulkInserts.MIN_ROWS);
    List<String> rebuilt = ids();
    load(2 * BulkInserts.MIN_ROWS);

    assertThat(rebuilt).hasSameSizeAs(deployed).doesNotContainAnyElementsOf(deployed);
    assertThat(ids()).isEqualTo(rebuilt);
    assertThat(definitions()).isEqualTo(definitions);
  }

  @Test
  void aSessionsOwnMemoryForIndexesIsKept() {
    try (Session session = engine().session()) {
      session.inTransaction(
          () -> {
            session.execute("set local maintenance_work_mem to '77MB'");
            BulkInserts.run(session, hub, BulkInserts.MIN_ROWS, () -> {});

            assertThat(session.query("show maintenance_work_mem").text(0, 0)).isEqualTo("77MB");
          });
    }
  }

  @Test
  void aUsersOwnIndexStays() {
    hubline.sql("create index mine on " + PostgresSyntax.INSTANCE.name(hub) + " (load_ts)");
    List<String> before = ids();

    load(BulkInserts.MIN_ROWS);

    assertThat(ids()).hasSameSizeAs(before).filteredOn(before::contains).hasSize(1);
  }

  @Test
  void aLoadDoesNotWaitForAReaderOfTheTable() {
    List<String> before = ids();

    try (Session reader = engine().session()) {
      reader.inTransaction(
          () -> {
            reader.query("select count(*) from " + PostgresSyntax.INSTANCE.name(hub));
            load(BulkInserts.MIN_ROWS);
          });
    }

    assertThat(ids()).isEqualTo(before);
  }

  @Test
  void aFailedInsertLeavesTheIndexes() {
    List<String> before = ids();

    try (Session session = engine().session()) {
      assertThatThrownBy(
              () ->
                  BulkInserts.run(
                      session, hub, BulkInserts.MIN_ROWS, () -> session.query("select 1 / 0")))
          .isInstanceOf(EngineException.class);
    }

    assertThat(ids()).isEqualTo(before);
  }
}
