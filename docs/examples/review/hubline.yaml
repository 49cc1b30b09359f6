vault: shop

hubs:
  order: {key: [order_id]}

sources:
  orders:
    columns: {order_id: text, day: date, total: double}
    keys: {order: [order_id]}
    satellites:
      order_details: {parent: order, payload: [day, total]}

views:
  takings: select sum(total) as total from {vault}.sat_order_details_current

tasks:
  daily:
    inputs: [raw.*, shop.sat_order_details_current]
    outputs:
      marts.revenue: {key: [day], tolerance: 0.000001, seed: {column: day, last: 7d}}
      marts.large_orders: {}
