package io.hubline.databricks;

import static org.assertj.core.api.Assertions.assertThat;

import io.hubline.Hubline;
import io.hubline.Input;
import io.hubline.Model;
import io.hubline.databricks.standin.StandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example of docs/engines/databricks.md. */
class ManualExampleTest extends StandInTest {
  @Test
  void loadsAFileAndLeavesNoWorkBehind(@TempDir Path folder) throws IOException {
    Model model =
        Model.parse(
            """
            vault: %s
            hubs:
              order: {key: [order_id]}
            sources:
              orders:
                columns: {order_id: bigint}
                keys: {order: [order_id]}
            """
                .formatted(schema));
    Path file = Files.writeString(folder.resolve("orders.csv"), "Order ID\n1\n2\n");
    String url = server.urlWithoutToken();
    String token = StandIn.TOKEN;

    Properties login = new Properties();
    login.setProperty("PWD", token);
    try (Hubline hubline = Hubline.open(model, DatabricksBackend.of(url, login))) {
      hubline.load("orders", Input.file(file)).requirePassed();
    }

    assertThat(column("select order_id from $.hub_order where record_source = 'orders'"))
        .containsExactlyInAnyOrder("1", "2");
    assertThat(engine.catalog().list(session, schema).keySet())
        .noneMatch(name -> name.contains("_work_"));
  }
}
