package io.hubline.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.Hubline;
import io.hubline.Input;
import io.hubline.LoadReport;
import io.hubline.Model;
import io.hubline.RefusedException;
import io.hubline.duckdb.DuckDbBackend;
import io.hubline.testkit.conformance.FilesContract;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelDraftTest {
  @TempDir Path folder;

  @Test
  void aDraftHasAHubForEachIdAndTheTypesThatTheValuesShow() throws IOException {
    String draft =
        draft(
            "orders-2024-01-31.csv",
            """
            Export, January

            Order ID;customerId;PLZ;Größe;Paid;Ordered;Shipped;Batch ID;updated_at;On
            1;C1;01067;1.234,5;TRUE;31.01.2024;03/04/2024;;2024-01-31T08:00:00Z;x
            2;C1;10115;7;false;01.02.2024;;;2024-02-01 09:00;y
            """);

    assertThat(draft)
        .contains(
            "  order: {key: [order_id]}",
            "  customer: {key: [customer_id]}",
            "order_relations: {hubs: [order, customer]}",
            "  orders:",
            "order_id: bigint",
            "customer_id: {type: text, header: \"customerId\"}",
            "plz: text",
            "grosse: {type: \"decimal(18,2)\", header: \"Größe\", format: \"1.234,5\"}",
            "paid: boolean",
            "ordered: date",
            "shipped: text  # dates with two readings",
            "batch_id_value: {type: text, header: \"Batch ID\"}",
            "applied_at: updated_at");
    assertThat(Model.parse(draft).sources()).containsExactly("orders");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name\nx\ny\n",
        "id,v\n1,a\n1,b\n",
        "名前,Price $,Price %,2024,\"a\"\"b: #c\",\nx,1.5,2,1e-30,,\ny,1,3,1.5,,\n",
        "{\"_id\":\"a\",\"id\":1,\"tags\":[],\"n\":1.25}\n{\"_id\":\"b\",\"id\":2,\"more\":true}"
      })
  void aDraftLoadsItsOwnSample(String text) throws IOException {
    Model model = Model.parse(draft("sample", text));

    assertThat(load(model, folder.resolve("sample"))).isEqualTo(2);
  }

  static Stream<Arguments> feeds() {
    return Stream.of(
        Arguments.of("1;Alice;2024-01-31\n2;Bob;2024-02-01\n", "header: false"),
        Arguments.of("K1|Alice\nK2|Bob\n", "separator: \"|\""),
        Arguments.of("ALFKI,Alfreds Futterkiste\nANATR,Ana Trujillo\n", "header: false"),
        Arguments.of("Alice,Oslo\nBob,Bergen\n", "header: false"),
        Arguments.of("1\t\\N\n2\t5\n", "null_values: [\"\\\\N\"]"),
        Arguments.of("id,born\nA,N/A\nB,2001-02-03\n", "born: date"),
        Arguments.of("id,name\n1,a\n2,b\n\nEnd of file\n\n2 rows written\n", "skip_last: 3"),
        Arguments.of("id,n\n1,5\n2,6\nTotal,11\n", "skip_last: 1"),
        Arguments.of("id|a|b\n1|x|y\n2|x|y\nT|2\n", "skip_last: 1"),
        Arguments.of("id,a\nK1,x\nK2,y\nTRL000002\n", "skip_last: 1"),
        Arguments.of("id,a\nab,x\ncd,y\nEND\n", "skip_last: 1"),
        Arguments.of("id,a,b\n1,x\n2,y,z\nCOUNT=2\n", "skip_last: 1"),
        Arguments.of("id,a,b\n1,x\n2,y\n(2 rows)\n", "skip_last: 1"),
        Arguments.of("id;fee\n1;1.230\n2;7\n", "fee: text  # numbers with two readings"),
        Arguments.of("id,a,b\n1,x\n2,y\n", "short_rows: true"),
        Arguments.of("id,name\n1,\"a \\\"b\\\" c\"\n2,d\n", "escape: \"\\\\\""),
        Arguments.of("id,fee\n1,\"£1,200.50\"\n2,-£3\n", "format: \"£1,234.5\""),
        Arguments.of("id;fee\n1;1.200,50 €\n2;3 €\n", "format: \"€1.234,5\""),
        Arguments.of(
            "{\"after\":{\"id\":1,\"a.b\":2}}\nnull\n{\"after\":{\"id\":2}}",
            "after_id: {type: bigint, path: \"after.id\"}"));
  }

  @ParameterizedTest
  @MethodSource("feeds")
  void aDraftDeclaresWhatItsSampleNeedsAndLosesNoRow(String text, String declaration)
      throws IOException {
    String draft = draft("sample", text);

    assertThat(draft).contains(declaration);
    assertThat(load(Model.parse(draft), folder.resolve("sample"))).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Stadt,Land\nBerlin,DE\n",
        "Name,City\nAlice,Oslo\n",
        "k,v\na,b\n",
        "ID,NAME\nAB,ALICE\n",
        "Region,2023,2024\nNorth,1.5,2.5\n",
        "id,line1\n"
      })
  void aHeaderIsStillAHeader(String text) throws IOException {
    assertThat(draft("sample", text)).doesNotContain("header: false");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id,a,b\n1,x,y\n2,x,y\n99,2\n", "city,n\nSan Jose,1\nNew York\n"})
  void aShortLastLineThatCouldBeARowIsNeitherLoadedNorDropped(String text) throws IOException {
    Model model = Model.parse(draft("sample", text));

    assertThatThrownBy(() -> load(model, folder.resolve("sample")))
        .hasMessageContainingAll("file.short_rows", "file.skip_last");
  }

  @Test
  void aSampleInAnotherEncodingNeedsItNamed() throws IOException {
    Charset czech = Charset.forName("windows-1250");
    Path sample = Files.writeString(folder.resolve("a.csv"), "id,name\n1,Dvořák\n", czech);

    assertThatThrownBy(() -> Model.draft(sample, DuckDbBackend.inMemory()))
        .hasMessageContaining("--encoding");
    String draft = Model.draft(sample, czech, DuckDbBackend.inMemory());
    assertThat(draft).contains("encoding: windows-1250");
    assertThat(load(Model.parse(draft), sample)).isEqualTo(1);
  }

  @Test
  void aParquetSampleGivesItsOwnTypes() throws IOException {
    Path sample = folder.resolve("accounts.parquet");
    try (InputStream in = FilesContract.class.getResourceAsStream("accounts.parquet")) {
      Files.copy(in, sample);
    }

    String draft = Model.draft(sample, DuckDbBackend.inMemory());

    assertThat(draft).contains("account: {key: [id]}", "credit: double", "\"tags\" is left out");
    assertThat(load(Model.parse(draft), sample)).isEqualTo(1);
  }

  @Test
  void anEmptySampleIsRefused() {
    assertThatThrownBy(() -> draft("a.csv", ""))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("empty");
  }

  private static long load(Model model, Path file) {
    try (Hubline hubline = Hubline.open(model, DuckDbBackend.inMemory())) {
      LoadReport report = hubline.load(model.sources().get(0), Input.file(file));
      report.requirePassed();
      return report.rows();
    }
  }

  private String draft(String name, String text) throws IOException {
    return Model.draft(Files.writeString(folder.resolve(name), text), DuckDbBackend.inMemory());
  }
}
