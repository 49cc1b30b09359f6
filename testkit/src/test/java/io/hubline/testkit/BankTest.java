package io.hubline.testkit;

import io.hubline.Model;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A user's test, as docs/guides/testing.md shows it. */
class BankTest {
  static final Model MODEL = Model.load(Path.of("src/test/resources/bank.yaml"));

  @RegisterExtension static final HublineExtension HUBLINE = HublineExtension.of(MODEL);

  @Test
  void aLateRowSplitsTheHistory(TestVault vault) {
    vault.load(
        "crm",
        """
        id | tier   | changed_at
        K1 | silver | 2024-01-01
        K1 | silver | 2024-03-01
        """);
    vault.load(
        "crm",
        """
        id | tier | changed_at
        k1 | gold | 2024-02-01
        """);

    vault.assertHistory(
        "tier",
        """
        id | applied_ts | tier   | is_current
        K1 | 2024-01-01 | silver | false
        K1 | 2024-02-01 | gold   | false
        K1 | 2024-03-01 | silver | true
        """);
  }

  @Test
  void anUndatedSourceTakesItsTimesFromTheClock(TestVault vault) {
    vault.load("transfers", "from_no | to_no | amount \n N1 | N2 | 10");
    vault.setTime(Instant.parse("2025-02-01T08:00:00Z"));
    vault.load("transfers", "from_no | to_no | amount \n N1 | N2 | 12.5");

    vault.assertHistory(
        "standing_order",
        """
        payer.account_no | payee.account_no | amount | applied_ts
        N1               | N2               | 10.00  | 2025-01-01
        N1               | N2               | 12.50  | 2025-02-01 08:00
        """);
  }
}
