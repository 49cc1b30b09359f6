package io.hubline.internal.batch.drive;

import static org.assertj.core.api.Assertions.assertThat;

import io.hubline.ResolvedModels;
import io.hubline.Step;
import io.hubline.internal.model.Source;
import io.hubline.internal.model.Target;
import java.util.List;
import org.junit.jupiter.api.Test;

class StepsTest {
  private static final Source ORDERS =
      ResolvedModels.of(
              """
      vault: dv
      hubs:
        customer: {key: [id]}
        product: {key: [id]}
      links:
        sale: {hubs: [customer, product], payload: [amount]}
      sources:
        orders:
          table: landing.orders
          columns: {customer: text, product: text, amount: integer, name: text, note: text}
          keys: {customer: [customer], product: [product]}
          links: [sale]
          satellites:
            contact: {parent: customer, payload: [name]}
            remark: {parent: sale, payload: [note]}
      """)
          .sources()
          .get("orders");
  private static final List<Target> TARGETS = ORDERS.mapping().targets();

  private final Steps steps = new Steps(TARGETS);

  private static Target satellite(int index) {
    return ORDERS.mapping().satellites().get(index);
  }

  @Test
  void aLandingSourceIsStagedAfterItsRowsHaveLanded() {
    assertThat(Steps.stage(ORDERS).dependsOn()).containsExactly("land");
  }

  @Test
  void aSatelliteIsPreparedWithoutWaitingForItsHub() {
    assertThat(Steps.prepare(satellite(0)).dependsOn()).containsExactly("validate");
  }

  @Test
  void aSatelliteIsPreparedAfterALinkWithAPayload() {
    assertThat(Steps.prepare(satellite(1)).dependsOn())
        .containsExactly("validate", Steps.prepare(ORDERS.mapping().links().get(0)).name());
  }

  @Test
  void noTableIsWrittenUntilAllArePrepared() {
    List<String> prepares = TARGETS.stream().map(Steps::prepare).map(Step::name).toList();

    assertThat(steps.start(false).dependsOn()).isEqualTo(prepares);
    assertThat(steps.expect().dependsOn()).isEqualTo(prepares);
    assertThat(steps.start(true).dependsOn()).containsExactly("expect");
    assertThat(TARGETS)
        .allSatisfy(target -> assertThat(Steps.load(target).dependsOn()).containsExactly("start"));
  }

  @Test
  void theChecksWaitForEveryWrite() {
    List<String> loads = TARGETS.stream().map(Steps::load).map(Step::name).toList();

    assertThat(steps.check(false).dependsOn()).isEqualTo(loads);
    assertThat(steps.check(true).dependsOn()).containsAll(loads).contains("reject");
  }
}
