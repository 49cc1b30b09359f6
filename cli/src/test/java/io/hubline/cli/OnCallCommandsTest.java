package io.hubline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OnCallCommandsTest {
  private Shell shell;

  @BeforeEach
  void writeTheModel(@TempDir Path folder) throws IOException {
    shell = new Shell(folder);
    shell.write(
        "hubline.yaml",
        """
        vault: v
        hubs:
          item: {key: [id]}
        sources:
          prices:
            file: {encoding: ISO-8859-1}
            columns:
              id: {type: text, header: Item No}
              price: {type: "decimal(12,2)", format: "1.234,5"}
              day: {type: date, format: dd.MM.yyyy}
              cents: {type: bigint, sql: price * 100}
            applied_at: day
            on_bad_value: reject
            expect:
              rules:
                cheap: {sql: price < 1000, on_fail: reject}
            keys: {item: [id]}
            satellites:
              price: {parent: item, payload: [price]}
          stock:
            extract: full
            columns: {id: text, quantity: integer}
            on_bad_value: reject
            expect: {rows: {min: 2}}
            keys: {item: [id]}
            satellites:
              stock: {parent: item, payload: [quantity]}
              listed: {parent: item, kind: status}
        """);
  }

  @Test
  void printedRejectsLoadOnceMendedWhateverTheSourceDeclares() throws IOException {
    Files.writeString(
        shell.folder().resolve("prices.csv"),
        "Item No;price;day\nKÄ;1.200,50;31.01.2024\nKÖ;free;31.01.2024\nK3;5,00;31.01.2024\n",
        StandardCharsets.ISO_8859_1);
    shell.ok("load", "prices", "prices.csv");
    shell.run("status", "--strict").exits(1);

    String rejects = shell.ok("rejects", "prices").out();
    shell.write("mended.jsonl", rejects.replace("1200.5", "200.5").replace("free", "0,5"));
    Shell.Outcome mended = shell.ok("load", "prices", "mended.jsonl");

    assertThat(mended.out()).contains("2 rows, 0 rejected");
    assertThat(mended.err()).isEmpty();
    assertThat(
            shell
                .ok(
                    "sql",
                    "select id, price, applied_ts from v.sat_price_current join v.hub_item using (item_hk)")
                .out())
        .containsPattern("KÄ +200.50 +2024-01-31")
        .containsPattern("KÖ +0.50 +2024-01-31");
    assertThat(shell.ok("rejects", "prices", "--dismiss").err()).contains("Dismissed 2 rejects");
    assertThat(shell.ok("rejects", "prices").out()).isEmpty();
    shell.ok("status", "--strict");
  }

  @Test
  void rejectsOfAFullExtractCannotBeLoadedAlone() throws IOException {
    shell.write("stock.csv", "id,quantity\nK1,1\nK2,lots\n");
    shell.ok("load", "stock", "stock.csv", "--applied-at", "2024-01-01");

    Shell.Outcome rejects = shell.ok("rejects", "stock", "--json");

    assertThat(rejects.out()).contains("lots");
    assertThat(rejects.err()).contains("whole file", "--applied-at '2024-01-01 00:00:00'");
    shell.write("rest.jsonl", rejects.out());
    shell.run("load", "stock", "rest.jsonl", "--force").exits(2);
  }

  @Test
  void aRefusalIsAlsoJsonAndOnlyStrictStatusFailsForIt() throws IOException {
    shell.run("status", "--strict").exits(1);
    shell.ok("deploy");
    shell.write("stock.csv", "id,quantity\nK1,1\n");

    List<String> error =
        shell.run("load", "stock", "stock.csv", "--json").exits(2).err().lines().toList();

    assertThat(error.get(0)).startsWith("error: ");
    assertThat(error.get(error.size() - 1))
        .startsWith("{\"error\":\"Cannot load")
        .contains("rows.min")
        .endsWith("\"kind\":\"refused\",\"exit_code\":2}");
    assertThat(shell.ok("status", "--json").out())
        .contains("\"attention\":[{\"kind\":\"refused\",\"subject\":\"stock\"");
    assertThat(shell.run("status", "--strict").exits(1).out())
        .contains("Needs attention", "rows.min");

    shell.ok("load", "stock", "stock.csv", "--force");

    shell.ok("status", "--strict");
    assertThat(shell.ok("batches", "stock").out()).contains("forced: rows.min is 2");
    assertThat(shell.ok("batches", "prices", "--json").out().strip()).isEqualTo("[]");
    assertThat(shell.run("batches", "stok").exits(2).err()).contains("stock");
    assertThat(shell.run("batches", "--nope", "--json").exits(2).err())
        .contains("\"kind\":\"usage\"");
  }
}
