-- stage
create transient table if not exists "SHOP"."HUBLINE_LOCK_SOURCE_PAYMENTS" data_retention_time_in_days = 0 as select true as "TAKEN";
-- On a session of its own, in a transaction that lasts as long as the batch:
update "SHOP"."HUBLINE_LOCK_SOURCE_PAYMENTS" set "TAKEN" = true;
create transient table "SHOP"."HUBLINE_WORK_INPUT" ("ORDER_ID" number(19,0), "PAYMENT_NO" number(10,0), "AMOUNT" number(12,2), "RISK" float, "RECEIPT" binary, "PAID_AT" timestamp_ntz(6)) data_retention_time_in_days = 0 default_ddl_collation = '';
create temporary stage "SHOP"."HUBLINE_WORK_INPUT_FILES";
put 'file://<temporary folder>/*' '@"SHOP"."HUBLINE_WORK_INPUT_FILES"' auto_compress = false overwrite = true;
copy into "SHOP"."HUBLINE_WORK_INPUT" from '@"SHOP"."HUBLINE_WORK_INPUT_FILES"' file_format = (type = csv compression = gzip field_optionally_enclosed_by = '"' escape_unenclosed_field = none null_if = () empty_field_as_null = true error_on_column_count_mismatch = false binary_format = hex date_format = 'YYYY-MM-DD' timestamp_format = 'YYYY-MM-DD HH24:MI:SS.FF6') on_error = abort_statement;
drop stage if exists "SHOP"."HUBLINE_WORK_INPUT_FILES";
create transient table "SHOP"."HUBLINE_WORK_STAGE" as select
  "ORDER_ID",
  "PAYMENT_NO",
  "AMOUNT",
  "RISK",
  "RECEIPT",
  "PAID_AT",
  "_PART0_ORDER",
  "_DEPENDENT_PAYMENT_NO",
  case when "_PART0_ORDER" is not null then md5_binary(coalesce("_PART0_ORDER", '')) else to_binary('00000000000000000000000000000000', 'HEX') end as "_ROLE_ORDER",
  case when "_PART0_ORDER" is not null then md5_binary(concat(
    coalesce("_PART0_ORDER", ''),
    '||',
    coalesce("_DEPENDENT_PAYMENT_NO", '')
  )) else to_binary('00000000000000000000000000000000', 'HEX') end as "_LINK_PAYMENT",
  md5_binary(coalesce(rtrim(rtrim(cast(cast("AMOUNT" as number(12,2)) as varchar), '0'), '.'), '')) as "_DIFF_LINK_PAYMENT",
  md5_binary(case when "RECEIPT" is null then rtrim(coalesce(case when "RISK" = 0 then '0' when "RISK" = cast('NaN' as float) then 'NaN' when "RISK" = cast('inf' as float) then 'Infinity' when "RISK" = cast('-inf' as float) then '-Infinity' else cast(cast("RISK" / power(2, (least(floor(log(2, abs("RISK"))), 1023) + case when abs("RISK") / power(2, least(floor(log(2, abs("RISK"))), 1023)) >= 2 then 1 when abs("RISK") / power(2, least(floor(log(2, abs("RISK"))), 1023)) < 1 then -1 else 0 end)) * 4503599627370496 as number(19,0)) as varchar) || 'p' || cast(cast((least(floor(log(2, abs("RISK"))), 1023) + case when abs("RISK") / power(2, least(floor(log(2, abs("RISK"))), 1023)) >= 2 then 1 when abs("RISK") / power(2, least(floor(log(2, abs("RISK"))), 1023)) < 1 then -1 else 0 end) - 52 as number(19,0)) as varchar) end, ''), '|') else concat(
    coalesce(case when "RISK" = 0 then '0' when "RISK" = cast('NaN' as float) then 'NaN' when "RISK" = cast('inf' as float) then 'Infinity' when "RISK" = cast('-inf' as float) then '-Infinity' else cast(cast("RISK" / power(2, (least(floor(log(2, abs("RISK"))), 1023) + case when abs("RISK") / power(2, least(floor(log(2, abs("RISK"))), 1023)) >= 2 then 1 when abs("RISK") / power(2, least(floor(log(2, abs("RISK"))), 1023)) < 1 then -1 else 0 end)) * 4503599627370496 as number(19,0)) as varchar) || 'p' || cast(cast((least(floor(log(2, abs("RISK"))), 1023) + case when abs("RISK") / power(2, least(floor(log(2, abs("RISK"))), 1023)) >= 2 then 1 when abs("RISK") / power(2, least(floor(log(2, abs("RISK"))), 1023)) < 1 then -1 else 0 end) - 52 as number(19,0)) as varchar) end, ''),
    '||',
    coalesce(case when '' = hex_encode("RECEIPT", 0) then '\\e' else hex_encode("RECEIPT", 0) end, '')
  ) end) as "_DIFF_SAT_SCORES"
from (
  select
    "ORDER_ID",
    "PAYMENT_NO",
    "AMOUNT",
    "RISK",
    "RECEIPT",
    "PAID_AT",
    "_TRIMMED_PART0_ORDER" as "_PART0_ORDER",
    "_TRIMMED_DEPENDENT_PAYMENT_NO" as "_DEPENDENT_PAYMENT_NO"
  from (
    select
      "ORDER_ID",
      "PAYMENT_NO",
      "AMOUNT",
      "RISK",
      "RECEIPT",
      "PAID_AT",
      cast("ORDER_ID" as varchar) as "_TRIMMED_PART0_ORDER",
      cast("PAYMENT_NO" as varchar) as "_TRIMMED_DEPENDENT_PAYMENT_NO"
    from "SHOP"."HUBLINE_WORK_INPUT" "INPUT"
  ) "INPUT"
) "INPUT";

-- validate
select *
from (
  select
    count(*) as "TOTALS_0",
    count(case when (
      (
        not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_PAYMENT")
        and "STAGE"."AMOUNT" is not null
      )
      or (
        not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_PAYMENT")
        and (
          "STAGE"."RISK" is not null
          or "STAGE"."RECEIPT" is not null
        )
      )
    ) then 1 end) as "TOTALS_1",
    min(cast("STAGE"."PAID_AT" as timestamp_ntz(6))) as "TOTALS_2",
    max(cast("STAGE"."PAID_AT" as timestamp_ntz(6))) as "TOTALS_3",
    count(case when "STAGE"."PAID_AT" is null then 1 end) as "TOTALS_4",
    count(case when to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_ORDER" then 1 end) as "TOTALS_5",
    count(case when to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_PAYMENT" then 1 end) as "TOTALS_6",
    count(case when to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_PAYMENT" then 1 end) as "TOTALS_7"
  from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
) "TOTALS"
  cross join (
    select count(distinct "STAGE"."_ROLE_ORDER") as "KEYS_0_0"
    from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
  ) "KEYS_0";

-- prepare link_payment
select count(*)
from (
  select
    "PAYMENT_HK",
    max("_STORED") as "_STORED"
  from (
    select
      "PAYMENT_HK",
      0 as "_STORED"
    from (
      select distinct *
      from (
        select
          "STAGE"."_LINK_PAYMENT" as "PAYMENT_HK",
          "STAGE"."_ROLE_ORDER" as "ORDER_HK",
          "STAGE"."_DEPENDENT_PAYMENT_NO" as "PAYMENT_NO",
          "STAGE"."AMOUNT" as "AMOUNT",
          "STAGE"."_DIFF_LINK_PAYMENT" as "_HASHDIFF"
        from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
        where to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_PAYMENT"
      ) "K"
    ) "C"
    group by "PAYMENT_HK"
    having count(*) > 1
    union all
    select
      "C"."PAYMENT_HK",
      1 as "_STORED"
    from (
      select distinct *
      from (
        select
          "STAGE"."_LINK_PAYMENT" as "PAYMENT_HK",
          "STAGE"."_ROLE_ORDER" as "ORDER_HK",
          "STAGE"."_DEPENDENT_PAYMENT_NO" as "PAYMENT_NO",
          "STAGE"."AMOUNT" as "AMOUNT",
          "STAGE"."_DIFF_LINK_PAYMENT" as "_HASHDIFF"
        from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
        where to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_PAYMENT"
      ) "K"
    ) "C"
      join "SHOP"."LINK_PAYMENT" "T"
        on "C"."PAYMENT_HK" = "T"."PAYMENT_HK"
    where ("C"."AMOUNT" is distinct from "T"."AMOUNT")
  ) "U"
  group by "PAYMENT_HK"
) "COUNTED";

-- prepare sat_scores
create transient table "SHOP"."HUBLINE_WORK_SAT_SCORES" as select distinct *
from (
  select
    "STAGE"."_LINK_PAYMENT" as "PAYMENT_HK",
    cast("STAGE"."PAID_AT" as timestamp_ntz(6)) as "APPLIED_TS",
    cast(0 as number(19,0)) as "APPLIED_SEQ",
    "STAGE"."_DIFF_SAT_SCORES" as "HASHDIFF",
    "STAGE"."RISK" as "RISK",
    "STAGE"."RECEIPT" as "RECEIPT"
  from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
  where to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_PAYMENT"
) "D";
select count(*)
from (
  select
    "PAYMENT_HK",
    "APPLIED_TS",
    "APPLIED_SEQ",
    max("_STORED") as "_STORED"
  from (
    select
      "PAYMENT_HK",
      "APPLIED_TS",
      "APPLIED_SEQ",
      0 as "_STORED"
    from "SHOP"."HUBLINE_WORK_SAT_SCORES" "C"
    group by "PAYMENT_HK", "APPLIED_TS", "APPLIED_SEQ"
    having count(*) > 1
    union all
    select
      "C"."PAYMENT_HK",
      "C"."APPLIED_TS",
      "C"."APPLIED_SEQ",
      1 as "_STORED"
    from "SHOP"."HUBLINE_WORK_SAT_SCORES" "C"
      join "SHOP"."SAT_SCORES" "T"
        on (
          "C"."PAYMENT_HK" = "T"."PAYMENT_HK"
          and "C"."APPLIED_TS" = "T"."APPLIED_TS"
          and "C"."APPLIED_SEQ" = "T"."APPLIED_SEQ"
        )
    where ("C"."HASHDIFF" is distinct from "T"."HASHDIFF")
  ) "U"
  group by "PAYMENT_HK", "APPLIED_TS", "APPLIED_SEQ"
) "COUNTED";
create transient table "SHOP"."HUBLINE_WORK_SAT_SCORES_MOVES" as select
  "PAYMENT_HK",
  "APPLIED_TS",
  "APPLIED_SEQ",
  "HASHDIFF",
  case when "_RANK" = 3 then 1 else 0 end as "_STAGED",
  case when (
    "_RANK" = 3
    and "_BEATEN_RANK" = 0
  ) then 1 else 0 end as "_TO_SATELLITE",
  case when (
    "_RANK" = 3
    and not (
      "_RANK" = 3
      and "_BEATEN_RANK" = 0
    )
    and (
      "_BEATEN_RANK" = 0
      or (
        "_RANK" = 3
        and not ("_BEATEN_RANK" = 0)
        and "_BEATEN_HASHDIFF" <> "HASHDIFF"
      )
    )
  ) then 1 else 0 end as "_TO_SEEN",
  case when (
    "_RANK" = 3
    and "_BEATEN_RANK" = 0
    and "_FOLLOWED" = 1
  ) then 1 else 0 end as "_LATE",
  case when (
    "_RANK" = 3
    and not ("_BEATEN_RANK" = 0)
    and "_BEATEN_HASHDIFF" <> "HASHDIFF"
    and "_BEATEN_SETTLED" = 1
  ) then 1 else 0 end as "_RESTATED"
from (
  select
    "PAYMENT_HK",
    "APPLIED_TS",
    "APPLIED_SEQ",
    "HASHDIFF",
    "_RANK",
    "_BEATEN_RANK",
    "_BEATEN_HASHDIFF",
    "_BEATEN_SETTLED",
    lag("HASHDIFF") over (
      partition by "PAYMENT_HK"
      order by "APPLIED_TS", "APPLIED_SEQ"
    ) as "_BEFORE",
    max(case when (
      "_SETTLED" = 1
      or "_BEATEN_SETTLED" = 1
    ) then 1 else 0 end) over (
      partition by "PAYMENT_HK"
      order by "APPLIED_TS" desc, "APPLIED_SEQ" desc
      rows between unbounded preceding and current row
    ) as "_FOLLOWED"
  from (
    select
      "PAYMENT_HK",
      "APPLIED_TS",
      "APPLIED_SEQ",
      "HASHDIFF",
      "_RANK",
      "_SETTLED",
      row_number() over (
        partition by "PAYMENT_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ) as "_PLACE",
      coalesce(lead("_RANK") over (
        partition by "PAYMENT_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ), 0) as "_BEATEN_RANK",
      lead("HASHDIFF") over (
        partition by "PAYMENT_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ) as "_BEATEN_HASHDIFF",
      coalesce(lead("_SETTLED") over (
        partition by "PAYMENT_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ), 0) as "_BEATEN_SETTLED"
    from (
      select
        "PAYMENT_HK",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "HASHDIFF",
        to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
        3 as "_RANK",
        0 as "_SETTLED"
      from "SHOP"."HUBLINE_WORK_SAT_SCORES" "S"
      union all
      select
        "PAYMENT_HK",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "HASHDIFF",
        "LOAD_TS",
        2 as "_RANK",
        case when (1 = 1) then 1 else 0 end as "_SETTLED"
      from "SHOP"."SAT_SCORES" "T"
      where (
        ("T"."RECORD_SOURCE" is distinct from 'GHOST')
        and exists (
          select 1
          from "SHOP"."HUBLINE_WORK_SAT_SCORES" "OTHER"
          where "OTHER"."PAYMENT_HK" = "T"."PAYMENT_HK"
        )
      )
      union all
      select
        "PAYMENT_HK",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "HASHDIFF",
        "LOAD_TS",
        1 as "_RANK",
        case when (1 = 1) then 1 else 0 end as "_SETTLED"
      from "SHOP"."SAT_SCORES_SEEN" "T"
      where (
        "T"."APPLIED_TS" >= to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6')
        and exists (
          select 1
          from "SHOP"."HUBLINE_WORK_SAT_SCORES" "OTHER"
          where "OTHER"."PAYMENT_HK" = "T"."PAYMENT_HK"
        )
      )
    ) "E"
  ) "R"
  where "_PLACE" = 1
) "W"
where (
  (
    "_RANK" = 3
    and "_BEATEN_RANK" = 0
  )
  or (
    "_RANK" = 3
    and not (
      "_RANK" = 3
      and "_BEATEN_RANK" = 0
    )
    and (
      "_BEATEN_RANK" = 0
      or (
        "_RANK" = 3
        and not ("_BEATEN_RANK" = 0)
        and "_BEATEN_HASHDIFF" <> "HASHDIFF"
      )
    )
  )
);

-- start
insert into "SHOP"."HUBLINE_BATCH_LOG" ("SOURCE", "EVENT", "BATCH_ID", "LOAD_TS", "STATUS", "ORIGIN", "ROW_COUNT", "REJECTED", "APPLIED_TS", "FINGERPRINT", "STAGE", "STREAM_OFFSET", "RECORDED_TS") values ('payments', 0, '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), 'started', '<origin>', 0, 0, cast(null as timestamp_ntz(6)), cast(null as varchar), cast(null as varchar), cast(null as varchar), to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'));

-- load hub_order
begin;
update "SHOP"."HUBLINE_LOCK_HUB_ORDER" set "TAKEN" = true;
merge into "SHOP"."HUB_ORDER" as "STORED" using (select
  "R"."ORDER_HK",
  "R"."ORDER_ID",
  to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
  'payments' as "RECORD_SOURCE",
  '<batch id>' as "BATCH_ID"
from (
  select distinct *
  from (
    select
      "STAGE"."_ROLE_ORDER" as "ORDER_HK",
      "STAGE"."_PART0_ORDER" as "ORDER_ID"
    from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
    where to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_ORDER"
  ) "K"
) "R"
  left outer join "SHOP"."HUB_ORDER" "T"
    on "R"."ORDER_HK" = "T"."ORDER_HK"
where "T"."ORDER_HK" is null) as "STAGED" on "STORED"."ORDER_HK" = "STAGED"."ORDER_HK" when not matched then insert ("ORDER_HK", "ORDER_ID", "LOAD_TS", "RECORD_SOURCE", "BATCH_ID") values ("STAGED"."ORDER_HK", "STAGED"."ORDER_ID", "STAGED"."LOAD_TS", "STAGED"."RECORD_SOURCE", "STAGED"."BATCH_ID");
commit;

-- load link_payment
begin;
update "SHOP"."HUBLINE_LOCK_LINK_PAYMENT" set "TAKEN" = true;
merge into "SHOP"."LINK_PAYMENT" as "STORED" using (select
  "R"."PAYMENT_HK",
  "R"."ORDER_HK",
  "R"."PAYMENT_NO",
  "R"."AMOUNT",
  to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
  'payments' as "RECORD_SOURCE",
  '<batch id>' as "BATCH_ID"
from (
  select distinct *
  from (
    select
      "STAGE"."_LINK_PAYMENT" as "PAYMENT_HK",
      "STAGE"."_ROLE_ORDER" as "ORDER_HK",
      "STAGE"."_DEPENDENT_PAYMENT_NO" as "PAYMENT_NO",
      "STAGE"."AMOUNT" as "AMOUNT",
      "STAGE"."_DIFF_LINK_PAYMENT" as "_HASHDIFF"
    from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
    where to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_PAYMENT"
  ) "K"
) "R"
  left outer join "SHOP"."LINK_PAYMENT" "T"
    on "R"."PAYMENT_HK" = "T"."PAYMENT_HK"
where "T"."PAYMENT_HK" is null) as "STAGED" on "STORED"."PAYMENT_HK" = "STAGED"."PAYMENT_HK" when not matched then insert ("PAYMENT_HK", "ORDER_HK", "PAYMENT_NO", "AMOUNT", "LOAD_TS", "RECORD_SOURCE", "BATCH_ID") values ("STAGED"."PAYMENT_HK", "STAGED"."ORDER_HK", "STAGED"."PAYMENT_NO", "STAGED"."AMOUNT", "STAGED"."LOAD_TS", "STAGED"."RECORD_SOURCE", "STAGED"."BATCH_ID");
commit;

-- load sat_scores
insert into "SHOP"."SAT_SCORES" ("PAYMENT_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF", "RISK", "RECEIPT", "LOAD_TS", "RECORD_SOURCE", "BATCH_ID") select
  "R"."PAYMENT_HK",
  "R"."APPLIED_TS",
  "R"."APPLIED_SEQ",
  "R"."HASHDIFF",
  "R"."RISK",
  "R"."RECEIPT",
  to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
  'payments' as "RECORD_SOURCE",
  '<batch id>' as "BATCH_ID"
from (
  select
    "S"."PAYMENT_HK",
    "S"."APPLIED_TS",
    "S"."APPLIED_SEQ",
    "S"."HASHDIFF",
    "S"."RISK",
    "S"."RECEIPT"
  from "SHOP"."HUBLINE_WORK_SAT_SCORES" "S"
  where exists (
    select 1
    from (
      select "PAYMENT_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
      from "SHOP"."HUBLINE_WORK_SAT_SCORES_MOVES" "F"
      where (
        "_TO_SATELLITE" = 1
        and "_STAGED" = 1
      )
    ) "OTHER"
    where (
      "OTHER"."PAYMENT_HK" = "S"."PAYMENT_HK"
      and "OTHER"."APPLIED_TS" = "S"."APPLIED_TS"
      and "OTHER"."APPLIED_SEQ" = "S"."APPLIED_SEQ"
    )
  )
  union all
  select distinct
    "M"."PAYMENT_HK",
    "M"."APPLIED_TS",
    "M"."APPLIED_SEQ",
    "M"."HASHDIFF",
    "T"."RISK",
    "T"."RECEIPT"
  from (
    select "PAYMENT_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
    from "SHOP"."HUBLINE_WORK_SAT_SCORES_MOVES" "F"
    where (
      "_TO_SATELLITE" = 1
      and not ("_STAGED" = 1)
    )
  ) "M"
    join "SHOP"."SAT_SCORES" "T"
      on (
        "M"."PAYMENT_HK" = "T"."PAYMENT_HK"
        and "M"."HASHDIFF" = "T"."HASHDIFF"
      )
) "R";
insert into "SHOP"."SAT_SCORES_SEEN" ("PAYMENT_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF", "LOAD_TS", "RECORD_SOURCE", "BATCH_ID") select
  "R"."PAYMENT_HK",
  "R"."APPLIED_TS",
  "R"."APPLIED_SEQ",
  "R"."HASHDIFF",
  to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
  'payments' as "RECORD_SOURCE",
  '<batch id>' as "BATCH_ID"
from (
  select "PAYMENT_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
  from "SHOP"."HUBLINE_WORK_SAT_SCORES_MOVES" "F"
  where "_TO_SEEN" = 1
) "R";

-- reject
insert into "SHOP"."HUBLINE_REJECTS" ("SOURCE", "BATCH_ID", "LOAD_TS", "TABLE_NAME", "REASON", "CONTENT") select
  'payments' as "_0",
  '<batch id>' as "_1",
  to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "_2",
  case when (
    not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_PAYMENT")
    and "STAGE"."AMOUNT" is not null
  ) then 'link_payment' when (
    not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_PAYMENT")
    and (
      "STAGE"."RISK" is not null
      or "STAGE"."RECEIPT" is not null
    )
  ) then 'sat_scores' end as "_3",
  case when (
    not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_PAYMENT")
    and "STAGE"."AMOUNT" is not null
  ) then 'missing key' when (
    not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_PAYMENT")
    and (
      "STAGE"."RISK" is not null
      or "STAGE"."RECEIPT" is not null
    )
  ) then 'missing key' end as "_4",
  to_json(object_construct_keep_null(
    'order_id',
    cast("STAGE"."ORDER_ID" as varchar),
    'payment_no',
    cast("STAGE"."PAYMENT_NO" as varchar),
    'amount',
    rtrim(rtrim(cast(cast("STAGE"."AMOUNT" as number(12,2)) as varchar), '0'), '.'),
    'risk',
    case when try_cast(cast("STAGE"."RISK" as varchar) as float) = "STAGE"."RISK" then cast("STAGE"."RISK" as varchar) else to_varchar("STAGE"."RISK", 'FM0.0000000000000000EE') end,
    'receipt',
    hex_encode("STAGE"."RECEIPT", 0),
    'paid_at',
    to_varchar("STAGE"."PAID_AT", 'YYYY-MM-DD HH24:MI:SS.FF6')
  )) as "_5"
from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
where (
  (
    (
      not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_PAYMENT")
      and "STAGE"."AMOUNT" is not null
    )
    or (
      not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_PAYMENT")
      and (
        "STAGE"."RISK" is not null
        or "STAGE"."RECEIPT" is not null
      )
    )
  )
  and not exists (
    select 1
    from "SHOP"."HUBLINE_REJECTS" "J"
    where (
      "J"."SOURCE" = 'payments'
      and "J"."BATCH_ID" = '<batch id>'
    )
  )
);

-- check hub_order
show streams like 'HUBLINE_STREAM_HUB_ORDER' in schema "SHOP";
select system$stream_has_data('"SHOP"."HUBLINE_STREAM_HUB_ORDER"');
begin;
select
  0 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(case when ("S"."ORDER_ID" is distinct from "T"."ORDER_ID") then 1 end)
from (
  select
    "STAGE"."_ROLE_ORDER" as "ORDER_HK",
    "STAGE"."_PART0_ORDER" as "ORDER_ID"
  from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
  where to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_ORDER"
) "S"
  left outer join "SHOP"."HUB_ORDER" "T"
    on "S"."ORDER_HK" = "T"."ORDER_HK") "M"
union all
select
  1 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from (
  select "ORDER_HK"
  from "SHOP"."HUB_ORDER" "T"
  where exists (
    select 1
    from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_HUB_ORDER") "OTHER"
    where "OTHER"."ORDER_HK" = "T"."ORDER_HK"
  )
  group by "ORDER_HK"
  having count(*) > 1
) "COUNTED") "M"
union all
select
  2 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from (
  select "ORDER_ID"
  from "SHOP"."HUB_ORDER" "T"
  where exists (
    select 1
    from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_HUB_ORDER") "OTHER"
    where (coalesce("OTHER"."ORDER_ID", '') = coalesce("T"."ORDER_ID", ''))
  )
  group by "ORDER_ID"
  having count(*) > 1
) "COUNTED") "M"
union all
select
  3 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from "SHOP"."HUB_ORDER" "T"
where "ORDER_HK" = to_binary('00000000000000000000000000000000', 'HEX')) "M"
union all
select
  4 as "_PLACE",
  "M".*
from (
  select
    count(case when ("T"."RECORD_SOURCE" is distinct from 'GHOST') then 1 end) as "_0",
    count(case when (
      "LOAD_TS" = to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6')
      and "BATCH_ID" = '<batch id>'
      and "RECORD_SOURCE" = 'payments'
    ) then 1 end) as "_1"
  from "SHOP"."HUB_ORDER" "T"
) "M";
insert into "SHOP"."HUBLINE_CHECKS" ("SOURCE", "BATCH_ID", "LOAD_TS", "TABLE_NAME", "CHECK_NAME", "PARENT", "STATUS", "ERRORS", "SAMPLE", "RUN", "STREAM_NAME", "STREAM_OFFSET") values ('payments', '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), '<table>', '<check>', cast(null as varchar), 'passed', 0, cast(null as varchar), 0, '<stream>', '<offset>');
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_STREAM_HUB_ORDER" where 0 = 1;
commit;

-- check link_payment
show streams like 'HUBLINE_STREAM_LINK_PAYMENT' in schema "SHOP";
select system$stream_has_data('"SHOP"."HUBLINE_STREAM_LINK_PAYMENT"');
show streams like 'HUBLINE_STREAM_LINK_PAYMENT__HUB_ORDER' in schema "SHOP";
select system$stream_has_data('"SHOP"."HUBLINE_STREAM_LINK_PAYMENT__HUB_ORDER"');
begin;
select
  0 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(case when (
  ("S"."ORDER_HK" is distinct from "T"."ORDER_HK")
  or ("S"."PAYMENT_NO" is distinct from "T"."PAYMENT_NO")
) then 1 end)
from (
  select
    "STAGE"."_LINK_PAYMENT" as "PAYMENT_HK",
    "STAGE"."_ROLE_ORDER" as "ORDER_HK",
    "STAGE"."_DEPENDENT_PAYMENT_NO" as "PAYMENT_NO",
    "STAGE"."AMOUNT" as "AMOUNT",
    "STAGE"."_DIFF_LINK_PAYMENT" as "_HASHDIFF"
  from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
  where to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_PAYMENT"
) "S"
  left outer join "SHOP"."LINK_PAYMENT" "T"
    on "S"."PAYMENT_HK" = "T"."PAYMENT_HK") "M"
union all
select
  1 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from (
  select "PAYMENT_HK"
  from "SHOP"."LINK_PAYMENT" "T"
  where exists (
    select 1
    from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_LINK_PAYMENT") "OTHER"
    where "OTHER"."PAYMENT_HK" = "T"."PAYMENT_HK"
  )
  group by "PAYMENT_HK"
  having count(*) > 1
) "COUNTED") "M"
union all
select
  2 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from (
  select "ORDER_HK", "PAYMENT_NO"
  from "SHOP"."LINK_PAYMENT" "T"
  where exists (
    select 1
    from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_LINK_PAYMENT") "OTHER"
    where (
      "OTHER"."ORDER_HK" = "T"."ORDER_HK"
      and (coalesce("OTHER"."PAYMENT_NO", '') = coalesce("T"."PAYMENT_NO", ''))
    )
  )
  group by "ORDER_HK", "PAYMENT_NO"
  having count(*) > 1
) "COUNTED") "M"
union all
select
  3 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from "SHOP"."LINK_PAYMENT" "T"
where "PAYMENT_HK" = to_binary('00000000000000000000000000000000', 'HEX')) "M"
union all
select
  4 as "_PLACE",
  "M".*
from (
  select
    count(case when ("T"."RECORD_SOURCE" is distinct from 'GHOST') then 1 end) as "_0",
    count(case when (
      "LOAD_TS" = to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6')
      and "BATCH_ID" = '<batch id>'
      and "RECORD_SOURCE" = 'payments'
    ) then 1 end) as "_1"
  from "SHOP"."LINK_PAYMENT" "T"
) "M";
select
  0 as "_PLACE",
  "M".*
from (select count(*)
from (
  select
    "C"."ORDER_HK" as "_MISSING",
    "C"."BATCH_ID",
    "C"."LOAD_TS"
  from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_LINK_PAYMENT__HUB_ORDER") "C"
    left outer join "SHOP"."HUB_ORDER" "P"
      on "P"."ORDER_HK" = "C"."ORDER_HK"
  where "P"."ORDER_HK" is null
) "COUNTED") "M";
insert into "SHOP"."HUBLINE_CHECKS" ("SOURCE", "BATCH_ID", "LOAD_TS", "TABLE_NAME", "CHECK_NAME", "PARENT", "STATUS", "ERRORS", "SAMPLE", "RUN", "STREAM_NAME", "STREAM_OFFSET") values ('payments', '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), '<table>', '<check>', cast(null as varchar), 'passed', 0, cast(null as varchar), 0, '<stream>', '<offset>');
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_STREAM_LINK_PAYMENT" where 0 = 1;
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_STREAM_LINK_PAYMENT__HUB_ORDER" where 0 = 1;
commit;

-- check sat_scores
show streams like 'HUBLINE_STREAM_SAT_SCORES' in schema "SHOP";
select system$stream_has_data('"SHOP"."HUBLINE_STREAM_SAT_SCORES"');
show streams like 'HUBLINE_STREAM_SAT_SCORES__LINK_PAYMENT' in schema "SHOP";
select system$stream_has_data('"SHOP"."HUBLINE_STREAM_SAT_SCORES__LINK_PAYMENT"');
begin;
select
  0 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from (
  select distinct "PAYMENT_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
  from "SHOP"."HUBLINE_WORK_SAT_SCORES" "S"
  where not exists (
    select 1
    from "SHOP"."SAT_SCORES" "OTHER"
    where (
      "OTHER"."PAYMENT_HK" = "S"."PAYMENT_HK"
      and "OTHER"."APPLIED_TS" = "S"."APPLIED_TS"
      and "OTHER"."APPLIED_SEQ" = "S"."APPLIED_SEQ"
      and "OTHER"."HASHDIFF" = "S"."HASHDIFF"
    )
  )
) "COUNTED") "M"
union all
select
  1 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from (
  select "PAYMENT_HK", "APPLIED_TS", "APPLIED_SEQ", "LOAD_TS"
  from "SHOP"."SAT_SCORES" "T"
  where exists (
    select 1
    from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_SAT_SCORES") "OTHER"
    where (
      "OTHER"."PAYMENT_HK" = "T"."PAYMENT_HK"
      and "OTHER"."APPLIED_TS" = "T"."APPLIED_TS"
      and "OTHER"."APPLIED_SEQ" = "T"."APPLIED_SEQ"
      and "OTHER"."LOAD_TS" = "T"."LOAD_TS"
    )
  )
  group by "PAYMENT_HK", "APPLIED_TS", "APPLIED_SEQ", "LOAD_TS"
  having count(*) > 1
) "COUNTED") "M"
union all
select
  2 as "_PLACE",
  "M".*
from (
  select
    count(case when ("T"."RECORD_SOURCE" is distinct from 'GHOST') then 1 end) as "_0",
    count(case when (
      "LOAD_TS" = to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6')
      and "BATCH_ID" = '<batch id>'
      and "RECORD_SOURCE" = 'payments'
    ) then 1 end) as "_1"
  from "SHOP"."SAT_SCORES" "T"
) "M";
select
  0 as "_PLACE",
  "M".*
from (select count(*)
from (
  select
    "C"."PAYMENT_HK" as "_MISSING",
    "C"."BATCH_ID",
    "C"."LOAD_TS"
  from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_SAT_SCORES__LINK_PAYMENT") "C"
    left outer join "SHOP"."LINK_PAYMENT" "P"
      on "P"."PAYMENT_HK" = "C"."PAYMENT_HK"
  where "P"."PAYMENT_HK" is null
) "COUNTED") "M";
insert into "SHOP"."HUBLINE_CHECKS" ("SOURCE", "BATCH_ID", "LOAD_TS", "TABLE_NAME", "CHECK_NAME", "PARENT", "STATUS", "ERRORS", "SAMPLE", "RUN", "STREAM_NAME", "STREAM_OFFSET") values ('payments', '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), '<table>', '<check>', cast(null as varchar), 'passed', 0, cast(null as varchar), 0, '<stream>', '<offset>');
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_STREAM_SAT_SCORES" where 0 = 1;
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_STREAM_SAT_SCORES__LINK_PAYMENT" where 0 = 1;
commit;

-- record
insert into "SHOP"."HUBLINE_LOADS" ("SOURCE", "BATCH_ID", "LOAD_TS", "TABLE_NAME", "STAGED", "DISTINCT_KEYS", "INSERTED", "TOTAL", "LATE", "RESTATED") values ('payments', '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), '<table>', 0, 0, 0, 0, 0, 0);
insert into "SHOP"."HUBLINE_BATCH_LOG" ("SOURCE", "EVENT", "BATCH_ID", "LOAD_TS", "STATUS", "ORIGIN", "ROW_COUNT", "REJECTED", "APPLIED_TS", "FINGERPRINT", "STAGE", "STREAM_OFFSET", "RECORDED_TS") values ('payments', 0, '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), 'passed', '<origin>', 0, 0, cast(null as timestamp_ntz(6)), cast(null as varchar), cast(null as varchar), cast(null as varchar), to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'));
