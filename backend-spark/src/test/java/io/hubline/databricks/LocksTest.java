package io.hubline.databricks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.EngineException;
import io.hubline.databricks.standin.Warehouse;
import io.hubline.spi.Engine;
import io.hubline.spi.Locks;
import io.hubline.spi.Session;
import io.hubline.spi.TableSpec;
import io.hubline.spi.UniqueInsert;
import java.io.BufferedReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class LocksTest extends StandInTest {
  private static final Duration LONG = Duration.ofMinutes(2);

  private void createHub() {
    List<TableSpec.ColumnSpec> columns = List.of(new TableSpec.ColumnSpec("hk", "int"));
    TableSpec hub =
        new TableSpec(schema.table("hub"), TableSpec.Purpose.UNIQUE_LIST, columns, List.of("hk"));
    backend.dialect().ddl().createTable(hub).forEach(session::execute);
  }

  private UniqueInsert newKeys(String keys, String condition) {
    String rows =
        "select hk from (select cast(id as int) as hk from range(%s) where %s) s where not exists (select 1 from %s.hub h where h.hk = s.hk)"
            .formatted(keys, condition, schema);
    return new UniqueInsert(schema.table("hub"), List.of("hk"), "hk", rows);
  }

  @Test
  void aWriterThatStalledAddsNoKeyThatAnotherAddedMeanwhile() throws Exception {
    createHub();
    Future<?> stalled;
    try (AutoCloseable plain = Warehouse.get().plainDelta();
        Warehouse.Gate gate = Warehouse.gate()) {
      stalled =
          background.submit(
              () -> {
                try (Session other = engine.session()) {
                  engine.locks().insertExclusively(other, newKeys("1, 3", gate.sql()), LONG);
                }
              });
      gate.awaitStatement();
      engine.locks().insertExclusively(session, newKeys("2, 4", "true"), LONG);
    }
    stalled.get();

    assertThat(column("select hk from $.hub")).containsExactlyInAnyOrder(1, 2, 3);
  }

  @Test
  void aWriterThatAlwaysLosesTimesOut() {
    createHub();
    server.refuse(
        sql -> sql.startsWith("insert"), "2D521", "[DELTA_CONCURRENT_APPEND] Files were added");

    assertThatThrownBy(
            () ->
                engine
                    .locks()
                    .insertExclusively(session, newKeys("1", "true"), Duration.ofMillis(200)))
        .isInstanceOf(EngineException.class)
        .hasMessageContainingAll("Timed out", schema + ".hub");
  }

  @Test
  void ofThoseWhoAskAtOnceOneGetsTheLock() throws Exception {
    backend.dialect().ddl().prepareVault(schema).forEach(session::execute);
    execute(
        "insert into $.hubline_locks select 'deploy', concat('dead ', id), timestamp '2000-01-01' from range(30)");
    Callable<Locks.Lease> ask = () -> engine.locks().acquire(schema, "deploy", Duration.ZERO);
    List<Locks.Lease> granted = new ArrayList<>();

    for (Future<Locks.Lease> answer : background.invokeAll(List.of(ask, ask, ask))) {
      try {
        granted.add(answer.get());
      } catch (ExecutionException e) {
        assertThat(e.getCause()).hasMessageContainingAll("Timed out", schema + ".deploy");
      }
    }

    assertThat(granted).hasSize(1);
    assertThat(column("select holder from $.hubline_locks"))
        .as("former holders are forgotten")
        .hasSize(1);
    assertThat(engine.locks().isHeld(schema, "source_a")).isFalse();
    granted.get(0).close();
    assertThat(engine.locks().isHeld(schema, "deploy")).isFalse();
  }

  @Test
  void aRenewedClaimKeepsItsLockAndALapsedOneCannotBeRenewed() throws InterruptedException {
    backend.dialect().ddl().prepareVault(schema).forEach(session::execute);
    Duration term = Duration.ofSeconds(20);
    try (Engine holding = backend.withLockLease(term).open();
        Locks.Lease lease = holding.locks().acquire(schema, "deploy", LONG)) {
      assertThatThrownBy(() -> engine.locks().acquire(schema, "deploy", term.plusSeconds(2)))
          .hasMessageContaining("Timed out");
      lease.verify();

      execute("delete from $.hubline_locks");
      Thread.sleep(term.toMillis() / 2);

      assertThatThrownBy(lease::verify).hasMessageContaining("Lost the lock");
      assertThat(engine.locks().isHeld(schema, "deploy")).isFalse();
    }
  }

  @Test
  void aProcessWithNoSparkHoldsALockUntilItIsKilled() throws Exception {
    backend.dialect().ddl().prepareVault(schema).forEach(session::execute);
    Process holder = LockHolder.start(url(), schema);
    try (BufferedReader output = holder.inputReader(StandardCharsets.UTF_8)) {
      assertThat(output.readLine()).isEqualTo(LockHolder.READY);
      assertThatThrownBy(() -> engine.locks().acquire(schema, "deploy", Duration.ZERO))
          .hasMessageContaining("process " + holder.pid());
    } finally {
      holder.destroyForcibly().waitFor();
    }

    try (Locks.Lease lease = engine.locks().acquire(schema, "deploy", LONG)) {
      lease.verify();
    }
    assertThat(engine.locks().isHeld(schema, "deploy")).isFalse();
  }

  @Test
  void aHubThatWouldLetInDuplicatesIsNotWritten() {
    execute("create table $.hub (hk int)");

    assertThatThrownBy(() -> engine.locks().insertExclusively(session, newKeys("1", "true"), LONG))
        .hasMessageContainingAll("alter table", "'delta.isolationLevel' = 'Serializable'");
    assertThat(server.received()).noneMatch(sql -> sql.startsWith("insert"));
  }

  @Test
  void anInsertThatWasFencedOffNeverCommits() throws Exception {
    execute("create table $.sat (id bigint)");
    Future<?> stalled;
    try (Warehouse.Gate gate = Warehouse.gate()) {
      stalled =
          background.submit(
              () -> {
                try (Session dead = engine.session()) {
                  dead.execute(
                      "insert into " + schema + ".sat select id from range(1) where " + gate.sql());
                }
              });
      gate.awaitStatement();
      engine.locks().fence(session, List.of(schema.table("sat")), LONG);
    }

    assertThatThrownBy(stalled::get).hasMessageContaining("METADATA_CHANGED");
    assertThat(column("select id from $.sat")).isEmpty();
  }

  @Test
  void anInsertThatLeavesTheQueueAfterItsLockHasPassedOnFails() {
    backend.dialect().ddl().prepareVault(schema).forEach(session::execute);
    execute("create table $.sat (id bigint)");
    String insert = "insert into `" + schema + "`.`sat` (`id`) select id from range(1)";
    try (Locks.Lease dead = engine.locks().acquire(schema, "source_a", LONG)) {
      String queued = dead.guarded(insert);
      execute("update $.hubline_locks set expires_at = timestamp '2000-01-01'");

      try (Locks.Lease next = engine.locks().acquire(schema, "source_a", LONG)) {
        engine.locks().fence(session, List.of(schema.table("sat")), LONG);
        assertThatThrownBy(() -> session.execute(queued))
            .hasMessageContaining("Lost the lock " + schema + ".source_a");
        session.execute(next.guarded(insert));
      }
    }
    assertThat(column("select id from $.sat")).containsExactly(0L);
  }
}
