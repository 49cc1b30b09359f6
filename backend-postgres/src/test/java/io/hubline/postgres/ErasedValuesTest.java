package io.hubline.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.EnvironmentRequest;
import io.hubline.Hubline;
import io.hubline.LoadOptions;
import io.hubline.LoadReport;
import io.hubline.RemovalReport;
import io.hubline.UndoOptions;
import io.hubline.spi.Catalog;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class ErasedValuesTest extends OnPostgres {
  private static final String SECRET = "zq7secret";

  private static final String MODEL =
      """
      vault: $vault
      hubs: {person: {key: [login], personal: true}}
      sources:
        people:
          table: $landing.people
          columns: {login: text, device: text, mail: text, seen: date}
          applied_at: seen
          expect: {rows: {max: 4}, rules: {known: {sql: device <> 'none', on_fail: reject}}}
          keys: {person: [login]}
          satellites:
            contact: {parent: person, dependent_key: [device], payload: [mail], personal: true}
      """;

  @Test
  void followingTheAdviceLeavesNoValueInTheFilesOrTheStatistics() {
    execute(
        "create schema $landing",
        "create table $landing.people (login text collate \"POSIX\", device text collate \"C\", mail text, seen date)",
        "insert into $landing.people select 'zq7secret', 'zq7secret', 'zq7secret', date '2024-01-01' + n from generate_series(1, 3) n",
        "insert into $landing.people values ('zq7secret', 'none', 'zq7secret', '2024-01-01')");
    Hubline hubline = open(MODEL);
    hubline.drain("people");
    hubline.environments().create(EnvironmentRequest.named("test"));
    execute(
        "insert into $landing.people select case when n < 3 then 'zq7secret' else 'other' end, 'd',"
            + " case when n < 3 then 'zq7secret' else 'other' end, date '2024-02-01' + n from generate_series(1, 5) n");
    assertThatThrownBy(() -> hubline.drain("people")).hasMessageContaining("stays pending");
    execute("truncate $landing.people");
    tablesOf("vault")
        .forEach(
            (table, kind) -> {
              if (kind == Catalog.Kind.TABLE) {
                execute("analyze $vault." + table);
              }
            });
    assertThat(inStatistics()).contains("sat_contact_seen", "hubline_stage_people");
    assertThat(inFiles()).contains("pg_statistic");

    RemovalReport report = hubline.erase("person", List.of(SECRET), UndoOptions.defaults());

    assertThat(inStatistics()).isEmpty();
    // The server may have pruned the old statistics by itself, or may not.
    assertThat(inFiles()).contains("hubline_frozen_sat_contact", "sat_contact");
    report.notes().stream().filter(note -> note.startsWith("  ")).forEach(this::execute);
    assertThat(inFiles()).isEmpty();
    hubline.drain("people", LoadOptions.defaults().force()).forEach(LoadReport::requirePassed);
    assertRows("select mail from $vault.sat_contact_history", "other");
    assertRows("select count(*) from $vault_test.sat_contact_history", "0");
  }

  private List<String> inStatistics() {
    return query(
        "select tablename::text from pg_stats where starts_with(schemaname, "
            + literal(schema("vault").name())
            + ")"
            + " and concat(most_common_vals, histogram_bounds) ilike '%"
            + SECRET
            + "%'");
  }

  /** Returns the tables and indexes of the whole database whose files have the secret. */
  private List<String> inFiles() {
    execute("checkpoint");
    return query(
        "select relname::text from pg_class, lateral pg_read_binary_file(pg_relation_filepath(oid), 0, 1000000000, true) as bytes"
            + " where position('%s'::bytea in bytes) + position('%s'::bytea in bytes) > 0"
                .formatted(SECRET, SECRET.toUpperCase(Locale.ROOT)));
  }
}
