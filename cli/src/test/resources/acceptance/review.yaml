# Environments that show what a pull request changes.
models:
  marts:
    tasks:
      daily:
        inputs: ["raw.*"]
        outputs:
          marts.revenue: {key: [day], tolerance: 0.000001, seed: {column: day, last: 2d}}
          marts.added: {}
  shop: &shop
    vault: v
    hubs:
      customer: {key: [id]}
    sources:
      crm:
        columns: {id: text, spend: integer}
        keys: {customer: [id]}
        satellites:
          crm: {parent: customer, payload: [spend]}
    views:
      takings: select sum(spend) as total from {vault}.sat_crm_current
  discounted:
    <<: *shop
    views:
      takings: select sum(spend) - 111 as total from {vault}.sat_crm_current

cases:
  - name: a pull request adds a table and changes a figure, on every push
    model: marts
    steps:
      - sql:
          - create schema raw
          - create schema marts
          - create table raw.sales as select 7 as amount
          - create table marts.revenue (day date, total double)
          - insert into marts.revenue values (date '2024-01-01', 1), (date '2024-01-02', 0.3), (date '2024-01-03', 4321)
      - files:
          daily.sql: |
            create table {marts}.added as select amount from {raw}.sales;
            update {marts}.revenue set total = case when total < 1 then 0.30000000000000004 else 8765 end;
      - &create {run: [env, create, pr1]}
      - {query: select day from marts_pr1.revenue, rows: ["2024-01-02", "2024-01-03"]}
      - &script {run: [sql, -f, daily.sql, --env, pr1]}
      - {run: [env, diff, pr1], says: [marts_pr1.added, '"changed":1', 4321, 8765]}
      - {query: select count(*) as n from marts.revenue where total = 4321, rows: [1]}
      - {run: [env, drop, pr1]}
      - *create
      - *script

  - name: the diff shows a changed view, and business keys
    model: shop
    steps:
      - {load: crm, text: "id,spend\nKEY77,5000\n"}
      - {model: discounted}
      - {run: [deploy, --dry-run], says: [takings]}
      - {query: select total from v.takings, rows: [5000]}
      - {run: [env, create, pr1]}
      - {run: [env, diff, pr1], says: [takings, 4889]}
      - {load: crm, text: "id,spend\nKEY77,6000\n", args: [--env, pr1]}
      - {run: [env, diff, pr1, --markdown, --samples], says: [KEY77]}
