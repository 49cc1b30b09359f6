package io.hubline.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.Hubline;
import io.hubline.LoadReport;
import io.hubline.RefusedException;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** What a database's change log needs: a filter, a record source in each row, and log positions. */
public abstract class ChangeLogContract extends Contract {
  private static final String MODEL =
      """
      vault: $vault
      hubs:
        customer: {key: [id]}
      sources:
        log:
          columns: {id: text, tier: text, op: text, site: text, day: date,
                    segment: text, lsn: "decimal(38,0)", step: binary}
          where: "op <> 'before'"
          record_source: {column: site}
          applied_at: day
          sequence: [segment, lsn, step]
          keys: {customer: [id]}
          satellites:
            crm: {parent: customer, payload: [tier]}
      pits:
        daily: {parent: customer, satellites: [crm], every: day, from: 2024-01-01}
      """;
  private static final String HEADER = "id | tier | op | site | day | segment | lsn | step\n";
  private static final String MOST = "9".repeat(38);

  protected ChangeLogContract(Subject subject) {
    super(subject);
  }

  @Test
  void rowsAreFilteredOrderedByEachSequenceColumnAndKeepTheirRecordSource() {
    Hubline hubline = open(MODEL);
    LoadReport first =
        load(
            hubline,
            "log",
            HEADER
                + """
                K | 1 | after  | east  | 2024-01-01 | a0 | -%1$s | 0xff
                K | 1 | after  | west  | 2024-01-01 | a0 | -%1$s | 0xff
                K | 1 | after  | north | 2024-01-01 | a0 | -9    | 0xff
                K | 4 | after  |       | 2024-01-01 | a0 | 9     | 0x7f
                K | 5 | after  | east  | 2024-01-01 | a0 | 9     | 0x7f00
                K | 6 | after  | east  | 2024-01-01 | a0 | 9     | 0x80
                K | 7 | after  | east  | 2024-01-01 | a0 | %1$s  | 0x00
                K | 8 | after  | east  | 2024-01-01 | b0 | -1    | 0x00
                K | 9 | after  | east  | 2024-01-01 | é0 | -1    | 0x00
                X | 0 | before | GHOST |            |    |       |
                X | 0 |        | east  | 2024-01-01 | a0 | 0     | 0x00
                """
                    .formatted(MOST));
    assertThat(first.rows()).isEqualTo(9);
    assertThat(first.leftOut()).isEqualTo(2);
    assertThat(first.target("sat_crm").inserted()).isEqualTo(7);

    load(hubline, "log", HEADER + "K | 2 | after | south | 2024-01-01 | a0 | -10 | 0x00");
    hubline.refresh(Instant.parse("2024-01-01T00:00:00Z"));

    assertThat(query("select tier, record_source from $vault.sat_crm_history order by applied_seq"))
        .containsExactly(
            "1 | east",
            "2 | south",
            "1 | north",
            "4 | log",
            "5 | east",
            "6 | east",
            "7 | east",
            "8 | east",
            "9 | east");
    // The encoding is part of the stored format.
    assertRows(
        "select applied_seq from $vault.sat_crm_history where tier = '8'",
        "6230ff00" + "00" + "9".repeat(37) + "8" + "00");
    assertRows("select id, crm_tier from $vault.mart_daily", "K | 9");
    assertRows("select id, record_source from $vault.hub_customer", "K | east", "NULL | GHOST");
    hubline.check().requirePassed();

    assertThatThrownBy(
            () ->
                load(hubline, "log", HEADER + "L | 1 | after | GHOST | 2024-01-01 | a | 1 | 0x00"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("column site", "GHOST");
    assertThatThrownBy(
            () -> load(hubline, "log", HEADER + "K | 1 | after | east | 2024-01-01 | a | 1 | 0x00"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("column segment", "different lengths", "Key: K");
  }
}
