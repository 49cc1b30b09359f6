package io.hubline.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.CancelledException;
import io.hubline.ColumnType;
import io.hubline.EngineException;
import io.hubline.Input;
import io.hubline.LoadReport;
import io.hubline.RefusedException;
import io.hubline.spi.Engine;
import io.hubline.spi.RowSource;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Session;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Inputs that are long enough to be inserted in several parcels. */
class ManyRowsTest extends OnAFile {
  private static final int ROWS = 300_000;
  private static final String MODEL =
      """
      vault: v
      hubs: {c: {key: [id]}}
      sources:
        s:
          columns: {id: bigint, value: "%s"}
          keys: {c: [id]}
          satellites: {c: {parent: c, payload: [value]}}
      """;

  private LoadReport loadCsvEndingIn(String lastValue) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("rows.csv"),
            IntStream.range(1, ROWS)
                .mapToObj(id -> id + ";2\n")
                .collect(Collectors.joining("", "id;value\n", ROWS + ";" + lastValue + "\n")));
    return with(MODEL.formatted("decimal(9,1)"), hubline -> hubline.load("s", Input.file(file)));
  }

  @Test
  void aFileThatMustBeReadAgainInAnotherSpellingGivesEachRowOnce() throws IOException {
    assertThat(loadCsvEndingIn("0,5").rows()).isEqualTo(ROWS);
    assertThat(sql("select count(*), sum(value) from v.sat_c_current"))
        .containsExactly("300000 599998.5");
  }

  @Test
  void aBadLastRowLoadsNothing() {
    assertThatThrownBy(() -> loadCsvEndingIn("many"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("line 300001");
    assertThat(sql("select count(*) from v.sat_c_current")).containsExactly("0");
  }

  @Test
  void anIteratorMayFillOneArrayAgainAndAgain() {
    ByteBuffer shared = ByteBuffer.allocate(Integer.BYTES);
    List<Integer> ids = IntStream.range(0, ROWS).boxed().toList();
    Input rows =
        Input.rows(
            () ->
                ids.stream()
                    .<Map<String, ?>>map(
                        id -> Map.of("id", id, "value", shared.putInt(0, id).array()))
                    .iterator());

    with(MODEL.formatted("binary"), hubline -> hubline.load("s", rows)).requirePassed();

    assertThat(sql("select count(distinct value) from v.sat_c_current")).containsExactly("300000");
  }

  @Test
  void textsAndNullsKeepTheirPlacesWhenAParcelIsReused() {
    // About 20 MB, which fills each of the two parcels more than once.
    List<String> texts = Arrays.asList("", null, "a\0b", "Dvořák 😀", "x".repeat(500), null, "é");
    List<Map<String, ?>> rows = new ArrayList<>();
    for (int id = 0; id < 280_000; id++) {
      Map<String, Object> row = new HashMap<>(Map.of("id", id));
      row.put("value", texts.get(id % texts.size()));
      rows.add(row);
    }

    with(MODEL.formatted("text"), hubline -> hubline.load("s", Input.rows(rows))).requirePassed();

    assertThat(
            sql(
                "select coalesce(left(hex(value), 26), 'none'), coalesce(strlen(value), -1), count(*)"
                    + " from v.sat_c_current join v.hub_c using (c_hk)"
                    + " group by cast(id as bigint) % 7, value order by cast(id as bigint) % 7"))
        .containsExactly(
            " 0 40000",
            "none -1 40000",
            "610062 3 40000",
            "44766FC599C3A16B20F09F9880 13 40000",
            "78".repeat(13) + " 500 40000",
            "none -1 40000",
            "C3A9 2 40000");
  }

  @Test
  void aRowThatDuckDbRefusesFailsTheWholeInput() {
    assertThat(failureOfIngesting(sink -> sink.accept(new Object[] {new BigDecimal("1e30")})))
        .isInstanceOf(EngineException.class);
  }

  @Test
  void anInterruptEndsTheInserts() {
    assertThat(failureOfIngesting(sink -> Thread.currentThread().interrupt()))
        .isInstanceOf(CancelledException.class);
  }

  /** Ingests rows with an event in their middle, which must leave no table behind. */
  private static RuntimeException failureOfIngesting(Consumer<RowSource.Sink> event) {
    RowSource rows =
        new RowSource() {
          @Override
          public Map<String, ColumnType> columns() {
            return Map.of("value", ColumnType.decimal(5, 0));
          }

          @Override
          public List<String> read(Sink sink) {
            for (int row = 0; row < 4 * ROWS; row++) {
              sink.accept(new Object[] {BigDecimal.ONE});
              if (row == ROWS) {
                event.accept(sink);
              }
            }
            return List.of();
          }
        };
    try (Engine engine = DuckDbBackend.inMemory().open();
        Session session = engine.session()) {
      try {
        engine.workspace().ingest(session, SchemaName.of("v").table("hubline_work_1"), rows);
      } catch (RuntimeException e) {
        Thread.interrupted();
        assertThat(session.query("from duckdb_tables() where table_name = 'hubline_work_1'").size())
            .isZero();
        return e;
      }
    }
    throw new AssertionError("The rows were ingested");
  }
}
