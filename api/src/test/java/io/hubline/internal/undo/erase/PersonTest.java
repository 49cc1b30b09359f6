package io.hubline.internal.undo.erase;

import static org.assertj.core.api.Assertions.assertThat;

import io.hubline.ResolvedModels;
import io.hubline.internal.model.Definition;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class PersonTest {
  private static final Definition MODEL =
      ResolvedModels.of(
          """
      vault: dv
      hubs:
        customer: {key: [region, id]}
        login: {key: [name], case_sensitive: true}
      """);

  private static Person person(String hub, Object... key) {
    return Person.of(MODEL.hubs().get(hub), Arrays.asList(key), new byte[] {0x0a, (byte) 0xff});
  }

  @Test
  void isFoundAmongValuesInAnyOrderCaseOrPadding() {
    assertThat(person("customer", "eu", "c7").isAmong(List.of(" C7 ", "Ann", "Eu"))).isTrue();
  }

  @Test
  void isNotFoundByOnePartOfItsKey() {
    assertThat(person("customer", "eu", "c7").isAmong(List.of("c7", "us"))).isFalse();
  }

  @Test
  void aMissingPartNeedsNoValue() {
    assertThat(person("customer", null, "c7").isAmong(List.of("c7"))).isTrue();
  }

  @Test
  void aCaseSensitiveKeyIsNotFoundInAnotherCase() {
    assertThat(person("login", "ann").isAmong(List.of("Ann"))).isFalse();
  }

  @Test
  void theHashKeyIsInLowerCaseHex() {
    assertThat(person("login", "ann").hashKey()).isEqualTo("0aff");
  }
}
