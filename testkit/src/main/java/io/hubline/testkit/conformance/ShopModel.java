package io.hubline.testkit.conformance;

import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A model with a table of every kind, and the queries that show each by its business keys. */
final class ShopModel {
  static final String STATES = "states";
  static final String SETS = "sets";
  static final String EXTRACTS = "extracts";
  static final String CHANGES = "changes";
  static final List<String> SOURCES = List.of(STATES, SETS, EXTRACTS, CHANGES);
  static final LocalDateTime START = LocalDateTime.parse("2024-01-01T00:00");

  private static final String TABLES =
      """
      vault: $vault
      hubs:
        customer: {key: [id]}
        order: {key: [order_id]}
        product: {key: [sku]}
        agent: {key: [agent_id]}
      links:
        placed: {hubs: [order, customer]}
        item: {hubs: [order, product]}
        served: {hubs: [agent, customer]}
        payment: {hubs: [order], dependent_key: [line_no], payload: [amount]}
      sources:
        states:
          columns: {id: text, order_id: text, line_no: integer, tier: text, score: integer,
                    quantity: integer, code: text, label: text, gone: boolean,
                    changed_at: timestamp, lsn: bigint}
          applied_at: changed_at
          sequence: lsn
          deleted_when: gone
          on_conflict: refuse
          keys: {customer: [id], order: [order_id]}
          satellites:
            tier: {parent: customer, payload: [tier, score]}
            lines: {parent: order, dependent_key: [line_no], payload: [quantity]}
            alive: {parent: customer, kind: status}
        sets:
          columns: {id: text, order_id: text, line_no: integer, phone: text, page: text, city: text,
                    amount: integer, gone: boolean, changed_at: timestamp, lsn: bigint}
          applied_at: changed_at
          sequence: lsn
          deleted_when: gone
          on_conflict: refuse
          keys: {customer: [id], order: [order_id]}
          links: [placed, payment]
          satellites:
            city: {parent: customer, payload: [city]}
            phones: {parent: customer, kind: multi_active, payload: [phone]}
            clicks: {parent: customer, kind: non_historized, payload: [page]}
            owner: {parent: placed, kind: effectivity, driving_key: [order]}
        extracts:
          columns: {order_id: text, sku: text, price: integer, size: text, sound: boolean,
                    lsn: integer, system: text}
          extract: full
          sequence: lsn
          record_source: {column: system}
          expect:
            rules:
              sound: {sql: sound, on_fail: reject}
          on_conflict: refuse
          keys: {order: [order_id], product: [sku]}
          links: [item]
          satellites:
            price: {parent: item, payload: [price]}
            listed: {parent: item, kind: status}
            stocked: {parent: product, kind: status}
            sized: {parent: product, kind: status, dependent_key: [size]}
            sizes: {parent: order, kind: multi_active, payload: [size]}
            basket: {parent: item, kind: effectivity, driving_key: [order]}
        changes:
          columns: {agent_id: text, id: text, skill: text, op: text, system: text,
                    changed_at: timestamp, lsn: binary, gone: {type: boolean, sql: "op = 'D'"}}
          where: "op <> 'before'"
          record_source: {column: system}
          applied_at: changed_at
          sequence: lsn
          deleted_when: {column: gone, key: agent}
          on_conflict: refuse
          keys: {agent: [agent_id], customer: [id]}
          links: [served]
          satellites:
            employed: {parent: agent, kind: status}
            skilled: {parent: agent, kind: status, dependent_key: [skill]}
            serving: {parent: served, kind: status}
            clients: {parent: served, kind: effectivity, driving_key: [agent]}
            contacts: {parent: served, kind: effectivity, driving_key: [customer]}
      references:
        codes: {source: states, key: [code], payload: [label]}
      """;

  private static final String DERIVED =
      """
      pits:
        customers%1$s: {parent: customer, satellites: [tier, city, alive], every: day, from: 2024-01-01}
        items%1$s: {parent: item, satellites: [price, listed], every: week, from: 2024-01-03}
      bridges:
        bought%1$s: {path: [placed, item], every: day, from: 2024-01-01}
      """;

  private ShopModel() {}

  static String yaml(boolean quarantine) {
    return yaml(quarantine, "");
  }

  /** Returns the model with a suffix on the names of its PITs and bridge. */
  static String yaml(boolean quarantine, String suffix) {
    return (quarantine ? TABLES.replace("refuse", "quarantine") : TABLES)
        + DERIVED.formatted(suffix);
  }

  /** Returns the query whose lines {@link ReferenceVault} predicts for a table. */
  static String query(String table) {
    return switch (table) {
      case "hub_customer" -> stored("id", table);
      case "hub_order" -> stored("order_id", table);
      case "hub_product" -> stored("sku", table);
      case "hub_agent" -> stored("agent_id", table);
      case "link_served" -> stored("agent_id, id", table + " t" + hubs("t", "agent", "customer"));
      case "link_placed" -> stored("order_id, id", table + " t" + hubs("t", "order", "customer"));
      case "link_item" -> stored("order_id, sku", table + " t" + hubs("t", "order", "product"));
      case "link_payment" -> stored("order_id, line_no, amount", table + " t" + hubs("t", "order"));
      case "sat_tier" -> history("id, tier, score", table, hubs("t", "customer"));
      case "sat_lines" -> history("order_id, line_no, quantity", table, hubs("t", "order"));
      case "sat_alive" -> history("id, is_deleted", table, hubs("t", "customer"));
      case "sat_city" -> history("id, city", table, hubs("t", "customer"));
      case "sat_phones" -> history("id, phone", table, hubs("t", "customer"));
      case "sat_clicks" -> history("id, page", table, hubs("t", "customer"));
      case "sat_owner" ->
          history("order_id, id, is_active", table, link("placed", "order", "customer"));
      case "sat_price" -> history("order_id, sku, price", table, link("item", "order", "product"));
      case "sat_listed" ->
          history("order_id, sku, is_deleted", table, link("item", "order", "product"));
      case "sat_stocked" -> history("sku, is_deleted", table, hubs("t", "product"));
      case "sat_sized" -> history("sku, size, is_deleted", table, hubs("t", "product"));
      case "sat_sizes" -> history("order_id, size", table, hubs("t", "order"));
      case "sat_basket" ->
          history("order_id, sku, is_active", table, link("item", "order", "product"));
      case "sat_employed" -> history("agent_id, is_deleted", table, hubs("t", "agent"));
      case "sat_skilled" -> history("agent_id, skill, is_deleted", table, hubs("t", "agent"));
      case "sat_serving" ->
          history("agent_id, id, is_deleted", table, link("served", "agent", "customer"));
      case "sat_clients", "sat_contacts" ->
          history("agent_id, id, is_active", table, link("served", "agent", "customer"));
      case "ref_codes" -> history("code, label", table, "");
      case "pit_customers" ->
          "select snapshot_ts, id, tier_tier, tier_score, city_city, alive_is_deleted"
              + " from $vault.mart_customers";
      case "pit_items" ->
          "select snapshot_ts, order_id, sku, price_price, listed_is_deleted from $vault.mart_items";
      case "bridge_bought" ->
          "select snapshot_ts, order_id, id, sku from $vault.bridge_bought t"
              + hubs("t", "order", "customer", "product");
      default -> throw new IllegalArgumentException(table);
    };
  }

  private static String stored(String columns, String from) {
    String table = from.contains(" ") ? from : from + " t";
    return "select %s from $vault.%s where t.record_source <> 'GHOST'".formatted(columns, table);
  }

  private static String history(String columns, String table, String joins) {
    return "select %s, applied_ts, applied_seq, applied_end_ts, is_current from $vault.%s_history t%s"
        .formatted(columns, table, joins);
  }

  private static String link(String link, String... hubs) {
    return " left join $vault.link_%1$s l on l.%1$s_hk = t.%1$s_hk".formatted(link)
        + hubs("l", hubs);
  }

  // Outer joins, so that a row whose parent is missing shows in the difference.
  private static String hubs(String child, String... hubs) {
    return Stream.of(hubs)
        .map(
            hub ->
                " left join $vault.hub_%1$s h_%1$s on h_%1$s.%1$s_hk = %2$s.%1$s_hk"
                    .formatted(hub, child))
        .collect(Collectors.joining());
  }
}
