package io.hubline.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.hubline.spi.Changes;
import io.hubline.spi.Changes.State;
import io.hubline.spi.Engine;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Session;
import io.hubline.spi.StreamName;
import io.hubline.spi.TableName;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamsTest {
  private static final TableName TABLE = SchemaName.of("main").table("t");

  @TempDir Path folder;
  private Engine engine;
  private Session session;

  @BeforeEach
  void open() {
    engine = DuckDbBackend.file(folder.resolve("db.duckdb")).open();
    session = engine.session();
    session.execute("create table if not exists t as select range as n, 'a' as v from range(5)");
  }

  @AfterEach
  void close() {
    session.close();
    engine.close();
  }

  private Changes since(String offset) {
    return engine.streams().open(session, new StreamName(TABLE, TABLE, false), offset);
  }

  private List<Object> numbers(Changes changes) {
    String rows = DuckDbSyntax.INSTANCE.rendering().render(changes.rows());
    return session.query("select n from " + rows + " order by n").values().stream()
        .map(row -> row.get(0))
        .toList();
  }

  private void compactAndReopen() {
    session.execute("checkpoint");
    close();
    open();
  }

  @Test
  void anOffsetOutlivesTheProcessAndARollback() {
    String offset = since(null).offset();
    session.execute("begin; insert into t values (8, 'x'); rollback");
    compactAndReopen();
    assertThat(since(offset).state()).isEqualTo(State.EMPTY);

    session.execute("insert into t values (9, 'b')");

    assertThat(numbers(since(offset))).containsExactly(9L);
  }

  @Test
  void aDeleteThatAnInsertMakesUpForIsNoticedAfterCompaction() {
    String offset = since(null).offset();
    session.execute("delete from t");
    compactAndReopen();
    session.execute("insert into t select range + 10, 'a' from range(5)");

    assertThat(since(offset).state()).isEqualTo(State.INVALID);
  }

  @Test
  void compactingOldDeletesInvalidatesNothing() {
    session.execute("delete from t");
    session.execute("insert into t values (7, 'a')");
    String offset = since(null).offset();
    compactAndReopen();
    session.execute("insert into t values (8, 'a')");

    assertThat(numbers(since(offset))).containsExactly(8L);
  }

  @Test
  void aCheckpointBetweenOpeningAndReadingLosesNoRow() {
    session.execute("insert into t select range, 'a' from range(300000); checkpoint");
    session.execute("delete from t where n < 200000");
    String offset = since(null).offset();
    session.execute("insert into t select -range - 1, 'new' from range(100)");

    Changes changes = since(offset);
    compactAndReopen();

    assertThat(session.query("select max(rowid) from t").number(0, 0)).isLessThan(300_000);
    assertThat(numbers(changes)).hasSize(100).allMatch(n -> (Long) n < 0);
    assertThat(since(changes.offset()).state()).isEqualTo(State.EMPTY);
  }

  @Test
  void aDeleteFromAVaultTableIsNoticedBeforeAndAfterCompaction() {
    String offset = since(null).offset();
    session.execute("delete from t where n = 1; insert into t values (8, 'a'), (9, 'a')");

    assertThat(since(offset).state()).isEqualTo(State.INVALID);
    compactAndReopen();
    assertThat(since(offset).state()).isEqualTo(State.INVALID);
  }

  @Test
  void aDeleteIsNoticedThoughACopyOfTheLastRowTakesItsPlace() {
    String offset = since(null).offset();
    session.execute("delete from t where n = 1; insert into t from t order by rowid desc limit 1");

    assertThat(since(offset).state()).isEqualTo(State.INVALID);
  }
}
