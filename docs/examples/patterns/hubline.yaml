# The model behind docs/reference/patterns.md: one source for each pattern.
vault: shop

hubs:
  customer: {key: [id]}
  order: {key: [order_id]}

links:
  placed: {hubs: [order, customer]}
  payment: {hubs: [order], dependent_key: [payment_no], payload: [amount]}
  same_as: {hubs: {duplicate: customer, master: customer}}
  belongs: {hubs: {child: customer, group: customer}}

sources:
  crm:
    columns: {id: text, tier: text, day: date}
    applied_at: day
    keys: {customer: [id]}
    satellites:
      tier: {parent: customer, payload: [tier]}
  lines:
    columns: {order_id: text, line_no: integer, quantity: integer, day: date}
    applied_at: day
    keys: {order: [order_id]}
    satellites:
      lines: {parent: order, dependent_key: [line_no], payload: [quantity]}
  phones:
    columns: {id: text, phone: text, day: date}
    applied_at: day
    keys: {customer: [id]}
    satellites:
      phones: {parent: customer, kind: multi_active, payload: [phone]}
  clicks:
    columns: {id: text, page: text, clicked_at: timestamp}
    applied_at: clicked_at
    keys: {customer: [id]}
    satellites:
      clicks: {parent: customer, kind: non_historized, payload: [page]}
  payments:
    columns: {order_id: text, payment_no: text, amount: integer}
    keys: {order: [order_id]}
    links: [payment]
  owners:
    columns: {order_id: text, id: text, day: date}
    applied_at: day
    keys: {order: [order_id], customer: [id]}
    links: [placed]
    satellites:
      owner: {parent: placed, kind: effectivity, driving_key: [order]}
  roster:
    columns: {id: text}
    extract: full
    keys: {customer: [id]}
    satellites:
      roster: {parent: customer, kind: status}
  addresses:
    columns: {id: text, city: text, gone: boolean, day: date}
    applied_at: day
    deleted_when: gone
    keys: {customer: [id]}
    satellites:
      address: {parent: customer, payload: [city]}
      alive: {parent: customer, kind: status}
  orders:
    columns: {order_id: text, id: text, gone: boolean, day: date}
    applied_at: day
    deleted_when: {column: gone, key: order}
    keys: {order: [order_id], customer: [id]}
    links: [placed]
    satellites:
      open: {parent: placed, kind: status}
  baskets:
    columns: {order_id: text, line_no: integer}
    extract: full
    keys: {order: [order_id]}
    satellites:
      basket: {parent: order, kind: status, dependent_key: [line_no]}
  matches:
    columns: {id: text, master_id: text, day: date}
    applied_at: day
    keys: {duplicate: [id], master: [master_id]}
    links: [same_as]
    satellites:
      matched: {parent: same_as, kind: effectivity, driving_key: [duplicate]}
  groups:
    columns: {id: text, group_id: text, day: date}
    applied_at: day
    keys: {child: [id], group: [group_id]}
    links: [belongs]
    satellites:
      member: {parent: belongs, kind: effectivity, driving_key: [child]}
  countries:
    columns: {code: text, currency: text, day: date}
    applied_at: day
  discounts:
    query: select id, case when tier = 'gold' then 10 else 0 end as discount from {vault}.tiers
    columns: {id: text, discount: integer}
    keys: {customer: [id]}
    satellites:
      discount: {parent: customer, payload: [discount]}

references:
  countries: {source: countries, key: [code], payload: [currency]}

pits:
  monthly: {parent: customer, satellites: [tier, address], every: month, from: 2024-01-31}

bridges:
  paid: {path: [placed, payment], every: week, from: 2024-01-01}

views:
  tiers: >-
    select id, tier from {vault}.sat_tier_current
    join {vault}.hub_customer using (customer_hk)
  payers: >-
    select snapshot_ts, id, order_id, amount from {vault}.bridge_paid b
    join {vault}.hub_customer c on c.customer_hk = b.customer_hk
    join {vault}.hub_order o on o.order_hk = b.order_hk
    join {vault}.link_payment p on p.payment_hk = b.payment_hk
  masters: >-
    select d.id, m.id as master_id from {vault}.sat_matched_current s
    join {vault}.link_same_as l on l.same_as_hk = s.same_as_hk
    join {vault}.hub_customer d on d.customer_hk = l.duplicate_hk
    join {vault}.hub_customer m on m.customer_hk = l.master_hk
    where s.is_active
  tree: >-
    select c.id, g.id as group_id, s.applied_ts, s.applied_end_ts from {vault}.sat_member_history s
    join {vault}.link_belongs l on l.belongs_hk = s.belongs_hk
    join {vault}.hub_customer c on c.customer_hk = l.child_hk
    join {vault}.hub_customer g on g.customer_hk = l.group_hk
    where s.is_active
