package io.hubline.databricks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.CheckResult;
import io.hubline.CheckStatus;
import io.hubline.Hubline;
import io.hubline.Input;
import io.hubline.LoadReport;
import io.hubline.Model;
import io.hubline.RefusedException;
import io.hubline.spi.StreamName;
import io.hubline.spi.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables with a column mask or a row filter, which have no history and no versions. */
class MaskTest extends StandInTest {
  private static final String MODEL =
      """
      vault: %s
      hubs:
        customer: {key: [id]}
      sources:
        crm:
          columns: {id: text, email: text}
          keys: {customer: [id]}
          satellites:
            crm: {parent: customer, payload: [email]}
      """;

  @TempDir Path folder;

  private LoadReport load(Hubline hubline, String id) throws IOException {
    Path file = Files.writeString(folder.resolve(id + ".csv"), "id,email\n" + id + ",a@b.c\n");
    return hubline.load("crm", Input.file(file));
  }

  @Test
  void aMaskedSatelliteIsCheckedWholeAndFailsOnlyIfHublineSeesMaskedValues() throws IOException {
    try (Hubline hubline = Hubline.open(Model.parse(MODEL.formatted(schema)), backend)) {
      load(hubline, "K1").requirePassed();
      server.maskColumnOf("sat_crm");

      LoadReport exempt = load(hubline, "K2");
      exempt.requirePassed();
      assertThat(exempt.target("sat_crm").inserted()).isEqualTo(1);
      assertThat(exempt.target("sat_crm").total()).isEqualTo(2);

      execute("update $.sat_crm set email = '***' where email is not null");
      assertThat(load(hubline, "K3").checks())
          .filteredOn(check -> check.status() == CheckStatus.FAILED)
          .extracting(CheckResult::check)
          .containsExactly("hash_mismatch");
    }
  }

  @Test
  void aMaskedTableIsNeitherDrainedNorCopiedIntoAnEnvironment() {
    execute("create table $.t as select 1 as id");
    TableName table = schema.table("t");
    server.maskColumnOf("t");

    assertThatThrownBy(
            () ->
                engine
                    .streams()
                    .open(session, new StreamName(schema.table("s"), table, true), null))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll(schema + ".t", "column mask");
    assertThatThrownBy(() -> engine.sharing().cloneTable(session, table, schema.table("copy")))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll(schema + ".t", "column mask");
  }
}
