package io.hubline.internal.undo.erase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.RefusedException;
import org.junit.jupiter.api.Test;

class RejectTest {
  @Test
  void rewritingARowKeepsItsOrderNullsAndDigits() {
    String row = "{\"z\":null,\"price\":0.12345678901234567890,\"a\":{\"b\":[1,2]}}";

    assertThat(Reject.json(Reject.parse(row))).isEqualTo(row);
  }

  @Test
  void damagedJsonIsRefusedWithoutShowingIt() {
    assertThatThrownBy(() -> Reject.parse("{\"name\":\"Ann"))
        .isInstanceOf(RefusedException.class)
        .hasMessage("Cannot read hubline_rejects: it holds damaged JSON");
  }
}
