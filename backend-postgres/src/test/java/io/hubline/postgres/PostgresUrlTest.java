package io.hubline.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.RefusedException;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresUrlTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "//127.0.0.1:5432?user=ann&password=secret",
        "//127.0.0.1?password=secret",
        "//127.0.0.1:5432/shop/?password=secret",
        "//127.0.0.1:port/shop?password=secret",
        "//127.0.0.1:5432;password=secret",
        "//127.0.0.1/shop;user=ann;password=secret",
        "//127.0.0.1/shop&password=secret",
        "//127.0.0.1/shop?user=ann?password=secret",
        "//127.0.0.1/shop?password=secret%",
        "//ann:secret@127.0.0.1/shop",
        "//ann:secret/x@127.0.0.1/shop",
        "//ann:secret?x@127.0.0.1/shop",
        "//ann:secret/shop",
        "/127.0.0.1/shop?password=secret",
        "ann:secret@127.0.0.1"
      })
  void aMalformedUrlIsRefusedBeforeTheDriverSeesIt(String rest) {
    assertThatThrownBy(() -> PostgresBackend.url("jdbc:postgresql:" + rest))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("jdbc:postgresql://HOST:PORT/DATABASE")
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "shop", "//", "///shop", "//[::1]:5432/", "//127.0.0.1:1,[::1]/a%40b"})
  void eachOfTheDriversFormsIsTakenAndItsPasswordWins(String address) {
    Properties given = new Properties();
    given.put("password", "other");

    assertThat(
            PostgresUrl.login("jdbc:postgresql:" + address + "?user=ann&password=a%26b=c+d", given)
                .properties())
        .containsEntry("password", "a&b=c d");
  }

  @Test
  void theDriversFullestLogHoldsNoPassword() {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    StreamHandler handler = new StreamHandler(text, new SimpleFormatter());
    handler.setLevel(Level.ALL);
    Logger log = Logger.getLogger("org.postgresql");
    log.setLevel(Level.ALL);
    log.addHandler(handler);
    try {
      assertThatThrownBy(
              PostgresBackend.url("jdbc:postgresql://127.0.0.1:99999/shop?password=secret")::open)
          .hasMessageNotContaining("secret");
    } finally {
      log.removeHandler(handler);
      log.setLevel(null);
      handler.close();
    }

    assertThat(text.toString(StandardCharsets.UTF_8)).contains("99999").doesNotContain("secret");
  }
}
