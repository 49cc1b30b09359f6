package io.hubline.internal.vault;

import io.hubline.ResolvedModels;
import java.util.Map;

/** A model with a table of each purpose. */
final class Shop {
  static final String YAML =
      """
      vault: shop
      hubs:
        customer: {key: [id]}
        order: {key: [tenant, order_id], scope: [tenant], case_sensitive: true}
      links:
        placed: {hubs: [order, customer]}
      sources:
        orders:
          columns: {tenant: text, order_id: text, id: text, mail: text, amount: "decimal(12,2)"}
          keys: {order: [tenant, order_id], customer: [id]}
          links: [placed]
          satellites:
            contact: {parent: customer, payload: [mail], personal: true}
            total: {parent: order, payload: [amount]}
            owner: {parent: placed, kind: effectivity, driving_key: [order]}
        roster:
          columns: {id: text}
          extract: full
          keys: {customer: [id]}
          satellites:
            listed: {parent: customer, kind: status}
      pits:
        daily: {parent: customer, satellites: [contact], every: day, from: 2024-01-01}
      """;

  static final Map<String, TableShape> TABLES = Shapes.of(ResolvedModels.of(YAML));

  private Shop() {}

  static TableShape table(String name) {
    return TABLES.get(name);
  }
}
