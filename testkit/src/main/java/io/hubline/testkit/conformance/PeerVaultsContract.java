package io.hubline.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.hubline.AdoptOptions;
import io.hubline.AdoptReport;
import io.hubline.Hubline;
import io.hubline.Input;
import io.hubline.LoadReport;
import io.hubline.TargetReport;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Adopts vaults that the dbt packages really built, and goes on loading them. It is for engines
 * that take PostgreSQL's DDL as it is, so it is no part of {@link Conformance}.
 */
public abstract class PeerVaultsContract extends Contract {
  private static final Pattern TABLE =
      Pattern.compile("(?s)CREATE TABLE vault\\.(\\w+) \\((.*?)\\);");
  private static final Pattern FIELD = Pattern.compile("(?:^|,)(\"(?:[^\"]|\"\")*\"|[^,]*)");
  private static final List<String> SOURCES = List.of("customers", "phones", "orders");

  protected PeerVaultsContract(Subject subject) {
    super(subject);
  }

  @Test
  void automateDvsVaultIsAdoptedAndLoadsGoOn(@TempDir Path folder) throws IOException {
    Hubline hubline = open(shop("$vault"));
    AdoptReport report = hubline.adopt(AdoptOptions.fromAutomateDv(restore("automatedv")));

    assertThat(counts(report))
        .containsExactlyInAnyOrder(
            "hub_customer 13 = 13 + 0 + 0 + 0",
            "hub_order 20 = 20 + 0 + 0 + 0",
            "hub_store 5 = 5 + 0 + 0 + 0",
            "link_sale 21 = 21 + 0 + 0 + 0",
            "sat_customer_details 19 = 18 + 1 + 0 + 0",
            "sat_order_details 23 = 22 + 1 + 0 + 0",
            "sat_sale_details 26 = 23 + 1 + 0 + 2",
            "sat_customer_phones 16 = 16 + 0 + 0 + 0",
            "sat_sale_effectivity 24 = 24 + 0 + 0 + 0");
    assertThat(report.unmatched()).contains("sat_sale_status has no match");
    assertRows(
        "select table_name, reason from $vault.hubline_rejects",
        "sat_sale_details | orphan",
        "sat_sale_details | orphan");
    assertAgreesWithDirectLoads(hubline, report, folder, 7);
  }

  @Test
  void datavault4dbtsVaultIsAdoptedAndLoadsGoOn(@TempDir Path folder) throws IOException {
    Hubline hubline = open(shop("$vault"));
    AdoptReport report = hubline.adopt(AdoptOptions.fromDatavault4dbt(restore("datavault4dbt")));

    assertThat(counts(report))
        .containsExactlyInAnyOrder(
            "hub_customer 15 = 13 + 2 + 0 + 0",
            "hub_order 22 = 20 + 2 + 0 + 0",
            "hub_store 7 = 5 + 2 + 0 + 0",
            "link_sale 25 = 23 + 2 + 0 + 0",
            "sat_customer_details 22 = 20 + 2 + 0 + 0",
            "sat_order_details 24 = 22 + 2 + 0 + 0",
            "sat_sale_details 27 = 25 + 2 + 0 + 0",
            "sat_customer_phones 18 = 16 + 2 + 0 + 0",
            "sat_sale_status 31 = 31 + 0 + 0 + 0");
    assertThat(report.unmatched()).contains("sat_sale_effectivity has no match");
    LoadReport orders = assertAgreesWithDirectLoads(hubline, report, folder, 5);
    assertThat(orders.targets())
        .extracting(TargetReport::table, TargetReport::inserted)
        .contains(
            tuple("hub_order", 1L),
            tuple("link_sale", 2L),
            tuple("sat_sale_details", 3L),
            tuple("sat_sale_status", 4L));
  }

  /** Returns the report of the fifth day's orders. */
  private LoadReport assertAgreesWithDirectLoads(
      Hubline hubline, AdoptReport report, Path folder, long changedCustomers) throws IOException {
    report.requirePassed();
    Hubline direct = open(shop("$direct"));
    for (int day = 1; day <= 4; day++) {
      loadDay(direct, day, folder);
    }
    for (AdoptReport.Adopted table : report.tables()) {
      List<String> columns = new ArrayList<>(table.columns().keySet());
      columns.removeAll(List.of("applied_seq", "load_ts", "record_source"));
      String select =
          "select "
              + String.join(", ", columns)
              + " from %s."
              + table.table()
              + (table.table().startsWith("sat_") ? "_history" : "");
      assertThat(query(select.formatted("$direct")))
          .as(table.table())
          .containsAll(query(select.formatted("$vault")));
    }
    assertRows(
        "select distinct load_ts, record_source from $vault.sat_customer_details_history",
        "2024-03-01 06:00:00 | CRM",
        "2024-03-02 06:00:00 | CRM",
        "2024-03-04 06:00:00 | CRM");

    List<LoadReport> fifth = loadDay(hubline, 5, folder);
    assertThat(fifth.get(0).target("sat_customer_details").inserted()).isEqualTo(changedCustomers);
    assertThat(fifth.get(1).target("sat_customer_phones").inserted()).isEqualTo(2);
    assertThat(fifth.get(2).target("sat_order_details").inserted()).isEqualTo(2);
    hubline.check().requirePassed();
    return fifth.get(2);
  }

  private static List<LoadReport> loadDay(Hubline hubline, int day, Path folder)
      throws IOException {
    List<LoadReport> reports = new ArrayList<>();
    for (String source : SOURCES) {
      String name = source + "-2024-03-0" + day + ".csv";
      LoadReport report =
          hubline.load(
              source,
              Input.file(Files.writeString(folder.resolve(name), resource("source/" + name))));
      report.requirePassed();
      reports.add(report);
    }
    return reports;
  }

  /** Returns each table's rows as loaded, ghosts, duplicates and rejected. */
  static List<String> counts(AdoptReport report) {
    return report.tables().stream()
        .map(
            table ->
                "%s %s = %s + %s + %s + %s"
                    .formatted(
                        table.table(),
                        table.rows(),
                        table.loaded(),
                        table.ghosts(),
                        table.duplicates(),
                        table.rejected()))
        .toList();
  }

  private static String shop(String vault) throws IOException {
    return resource("source/hubline.yaml").replace("vault: shop", "vault: " + vault);
  }

  /** Makes a peer's tables from its dump, and returns their schema. */
  private String restore(String peer) throws IOException {
    execute("create schema $peer");
    for (Matcher table = TABLE.matcher(resource(peer + "/ddl.sql")); table.find(); ) {
      execute(table.group().replace("vault.", "$peer."));
      List<String> columns = table.group(2).strip().lines().toList();
      List<String> rows = new ArrayList<>();
      for (String line : resource(peer + "/" + table.group(1) + ".csv").lines().skip(1).toList()) {
        List<String> values = new ArrayList<>();
        for (Matcher field = FIELD.matcher(line); field.find(); ) {
          values.add(value(field.group(1), columns.get(values.size()).contains("bytea")));
        }
        rows.add("(" + String.join(", ", values) + ")");
      }
      execute("insert into $peer." + table.group(1) + " values " + String.join(", ", rows));
    }
    return schema("peer").name();
  }

  private String value(String field, boolean binary) {
    if (field.isEmpty()) {
      return "null";
    } else if (binary) {
      return literal(HexFormat.of().parseHex(field));
    }
    String text =
        field.startsWith("\"")
            ? field.substring(1, field.length() - 1).replace("\"\"", "\"")
            : field;
    return "'" + text.replace("'", "''") + "'";
  }

  private static String resource(String name) throws IOException {
    try (InputStream bytes =
        Objects.requireNonNull(
            PeerVaultsContract.class.getResourceAsStream("peer-vaults/" + name))) {
      return new String(bytes.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
