package io.hubline.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.EnvironmentRequest;
import io.hubline.Hubline;
import io.hubline.Input;
import io.hubline.Model;
import io.hubline.RefusedException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyChangesTest extends OnAFile {
  private static String keyedBy(String type) {
    return "vault: v\nhubs: {c: {key: [id]}}\nsources:\n  s: {columns: {id: "
        + type
        + "}, keys: {c: [id]}}\n";
  }

  private <T> T inEnvironment(String model, Function<Hubline, T> work) {
    DuckDbBackend backend = DuckDbBackend.file(folder.resolve("db.duckdb"));
    try (Hubline hubline = Hubline.builder(Model.parse(model), backend).environment("p").open()) {
      return work.apply(hubline);
    }
  }

  @ParameterizedTest
  @CsvSource({"date, timestamp, current_date", "text, bigint, '''007'''"})
  void aKeyColumnCannotBecomeATypeWithAnotherText(String from, String to, String value) {
    load(keyedBy(from), "select " + value + " as id");

    assertThatThrownBy(() -> with(keyedBy(to), Hubline::deploy))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("key column id would change from " + from);
  }

  @ParameterizedTest
  @ValueSource(strings = {"bigint", "text"})
  void aNumberKeepsItsKeyAsAWiderNumberOrAsText(String to) {
    load(keyedBy("integer"), "select 7 as id");

    assertThat(load(keyedBy(to), "select '7' as id").target("hub_c").total()).isEqualTo(1);
  }

  @Test
  void theKeyOfAReferenceTableCanWiden() {
    String model =
        """
        vault: v
        sources: {s: {columns: {code: integer, label: text}}}
        references: {r: {source: s, key: [code], payload: [label]}}
        """;
    load(model, "select 1 as code, 'a' as label");

    load(
            model.replace("integer", "bigint"),
            "from (values (1, 'a'), (9000000000, 'b')) t(code, label)")
        .requirePassed();

    assertThat(sql("select code, label from v.ref_r_history"))
        .containsExactlyInAnyOrder("1 a", "9000000000 b");
  }

  @Test
  void inAnEnvironmentOnlyALoadedSourceHasItsKeysFixed() {
    String model = keyedBy("integer") + "  u: {columns: {x: text, y: text}, keys: {c: [x]}}\n";
    load(keyedBy("integer"), "select 7 as id");
    with(model, hubline -> hubline.environments().create(EnvironmentRequest.named("p")));

    assertThat(inEnvironment(model.replace("[x]", "[y]"), Hubline::deploy))
        .containsExactly("source u: changed key for c");
    assertThatThrownBy(() -> inEnvironment(keyedBy("date"), Hubline::deploy))
        .hasMessageContaining("source s has been loaded");
  }

  @Test
  void aDeployRestoresAnOverlaysViewAndKeepsItsRows() {
    String model = keyedBy("integer");
    load(model, "select 7 as id");
    with(model, hubline -> hubline.environments().create(EnvironmentRequest.named("p")));
    inEnvironment(model, hubline -> hubline.load("s", Input.rows(List.of(Map.of("id", 8)))));
    sql("drop view v_p.hub_c");

    inEnvironment(model, Hubline::deploy);

    assertThat(sql("select id from v_p.hub_c where id is not null"))
        .containsExactlyInAnyOrder("7", "8");
  }
}
