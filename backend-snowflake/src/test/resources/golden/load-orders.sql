-- land
create transient table if not exists "SHOP"."HUBLINE_LOCK_SOURCE_ORDERS" data_retention_time_in_days = 0 as select true as "TAKEN";
-- On a session of its own, in a transaction that lasts as long as the batch:
update "SHOP"."HUBLINE_LOCK_SOURCE_ORDERS" set "TAKEN" = true;
show streams like 'HUBLINE_LANDING_ORDERS' in schema "SHOP";
-- Only at the first read, or when the stream has to start again:
create or replace stream "SHOP"."HUBLINE_LANDING_ORDERS" on table "LANDING"."ORDERS" show_initial_rows = true comment = '<the table and its creation time>';
select system$stream_has_data('"SHOP"."HUBLINE_LANDING_ORDERS"');
select count(*), count(case when metadata$action = 'DELETE' then 1 end) from "SHOP"."HUBLINE_LANDING_ORDERS";
create transient table "SHOP"."HUBLINE_STAGE_ORDERS" as select *
from "LANDING"."ORDERS" "LANDED"
where (1 = 0);
begin;
insert into "SHOP"."HUBLINE_STAGE_ORDERS" select *
from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_LANDING_ORDERS" where metadata$action = 'INSERT') "LANDED";
select count(*), count(case when metadata$action = 'DELETE' then 1 end) from "SHOP"."HUBLINE_LANDING_ORDERS";
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_LANDING_ORDERS" where 0 = 1;
insert into "SHOP"."HUBLINE_BATCH_LOG" ("SOURCE", "EVENT", "BATCH_ID", "LOAD_TS", "STATUS", "ORIGIN", "ROW_COUNT", "REJECTED", "APPLIED_TS", "FINGERPRINT", "STAGE", "STREAM_OFFSET", "RECORDED_TS") values ('orders', 0, '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), 'pending', '<origin>', 0, 0, cast(null as timestamp_ntz(6)), cast(null as varchar), cast(null as varchar), cast(null as varchar), to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'));
commit;

-- stage
create transient table "SHOP"."HUBLINE_WORK_STAGE" as select
  "ORDER_ID",
  "CUSTOMER_ID",
  "TOTAL",
  "ORDERED_ON",
  "CHANGED_AT",
  "LSN",
  "NET",
  "_PART0_ORDER",
  "_PART0_CUSTOMER",
  case when "_PART0_ORDER" is not null then md5_binary(coalesce("_PART0_ORDER", '')) else to_binary('00000000000000000000000000000000', 'HEX') end as "_ROLE_ORDER",
  case when "_PART0_CUSTOMER" is not null then md5_binary(coalesce(replace(replace("_PART0_CUSTOMER", '\\', '\\\\'), '|', '\\p'), '')) else to_binary('00000000000000000000000000000000', 'HEX') end as "_ROLE_CUSTOMER",
  case when (
    "_PART0_ORDER" is not null
    or "_PART0_CUSTOMER" is not null
  ) then md5_binary(concat(
    coalesce("_PART0_ORDER", ''),
    '||',
    coalesce(replace(replace("_PART0_CUSTOMER", '\\', '\\\\'), '|', '\\p'), '')
  )) else to_binary('00000000000000000000000000000000', 'HEX') end as "_LINK_ORDER_CUSTOMER",
  md5_binary(case when "ORDERED_ON" is null then rtrim(concat(
    coalesce(rtrim(rtrim(cast(cast("TOTAL" as number(12,2)) as varchar), '0'), '.'), ''),
    '||',
    coalesce(rtrim(rtrim(cast(cast("NET" as number(12,2)) as varchar), '0'), '.'), '')
  ), '|') else concat(
    coalesce(rtrim(rtrim(cast(cast("TOTAL" as number(12,2)) as varchar), '0'), '.'), ''),
    '||',
    coalesce(rtrim(rtrim(cast(cast("NET" as number(12,2)) as varchar), '0'), '.'), ''),
    '||',
    coalesce(to_varchar("ORDERED_ON", 'YYYY-MM-DD'), '')
  ) end) as "_DIFF_SAT_ORDER_DETAILS"
from (
  select
    "ORDER_ID",
    "CUSTOMER_ID",
    "TOTAL",
    "ORDERED_ON",
    "CHANGED_AT",
    "LSN",
    "NET",
    "_TRIMMED_PART0_ORDER" as "_PART0_ORDER",
    case when '' <> "_TRIMMED_PART0_CUSTOMER" then translate("_TRIMMED_PART0_CUSTOMER", 'abcdefghijklmnopqrstuvwxyzàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿāăąćĉċčďđēĕėęěĝğġģĥħĩīĭįĳĵķĺļľŀłńņňŋōŏőœŕŗřśŝşšţťŧũūŭůűųŵŷźżžơưșțάέήίαβγδεζηθικλμνξοπρστυφχψωϊϋόύώабвгдежзийклмнопрстуфхцчшщъыьэюяѐёђѓєѕіїјљњћќѝўџґạảấầẩẫậắằẳẵặẹẻẽếềểễệỉịọỏốồổỗộớờởỡợụủứừửữựỳỵỷỹς', 'ABCDEFGHIJKLMNOPQRSTUVWXYZÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞŸĀĂĄĆĈĊČĎĐĒĔĖĘĚĜĞĠĢĤĦĨĪĬĮĲĴĶĹĻĽĿŁŃŅŇŊŌŎŐŒŔŖŘŚŜŞŠŢŤŦŨŪŬŮŰŲŴŶŹŻŽƠƯȘȚΆΈΉΊΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩΪΫΌΎΏАБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯЀЁЂЃЄЅІЇЈЉЊЋЌЍЎЏҐẠẢẤẦẨẪẬẮẰẲẴẶẸẺẼẾỀỂỄỆỈỊỌỎỐỒỔỖỘỚỜỞỠỢỤỦỨỪỬỮỰỲỴỶỸΣ') end as "_PART0_CUSTOMER"
  from (
    select
      "ORDER_ID",
      "CUSTOMER_ID",
      "TOTAL",
      "ORDERED_ON",
      "CHANGED_AT",
      "LSN",
      "NET",
      cast("ORDER_ID" as varchar) as "_TRIMMED_PART0_ORDER",
      trim("CUSTOMER_ID", '\t\n\r \u00a0') as "_TRIMMED_PART0_CUSTOMER"
    from (
      select
        "ORDER_ID",
        "CUSTOMER_ID",
        "TOTAL",
        "ORDERED_ON",
        "CHANGED_AT",
        "LSN",
        cast((total / 1.19) as number(12,2)) as "NET"
      from "SHOP"."HUBLINE_STAGE_ORDERS" "INPUT"
    ) "INPUT"
  ) "INPUT"
) "INPUT";

-- validate
select *
from (
  select
    count(*) as "TOTALS_0",
    count(case when (
      (
        not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_ORDER")
        and (
          "STAGE"."TOTAL" is not null
          or "STAGE"."NET" is not null
          or "STAGE"."ORDERED_ON" is not null
        )
      )
      or (
        not (
          to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_ORDER_CUSTOMER"
          and to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_ORDER"
        )
        and to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_ORDER_CUSTOMER"
      )
    ) then 1 end) as "TOTALS_1",
    min(cast("STAGE"."CHANGED_AT" as timestamp_ntz(6))) as "TOTALS_2",
    max(cast("STAGE"."CHANGED_AT" as timestamp_ntz(6))) as "TOTALS_3",
    count(case when "STAGE"."CHANGED_AT" is null then 1 end) as "TOTALS_4",
    count(case when "STAGE"."LSN" is null then 1 end) as "TOTALS_5",
    count(case when to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_ORDER" then 1 end) as "TOTALS_6",
    count(case when to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_CUSTOMER" then 1 end) as "TOTALS_7",
    count(case when to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_ORDER_CUSTOMER" then 1 end) as "TOTALS_8",
    count(case when to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_ORDER" then 1 end) as "TOTALS_9",
    count(case when (
      to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_ORDER_CUSTOMER"
      and to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_ORDER"
    ) then 1 end) as "TOTALS_10"
  from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
) "TOTALS"
  cross join (
    select count(distinct "STAGE"."_ROLE_ORDER") as "KEYS_0_0"
    from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
  ) "KEYS_0"
  cross join (
    select count(distinct "STAGE"."_ROLE_CUSTOMER") as "KEYS_1_0"
    from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
  ) "KEYS_1";

-- prepare sat_order_details
create transient table "SHOP"."HUBLINE_WORK_SAT_ORDER_DETAILS" as select distinct *
from (
  select
    "STAGE"."_ROLE_ORDER" as "ORDER_HK",
    cast("STAGE"."CHANGED_AT" as timestamp_ntz(6)) as "APPLIED_TS",
    cast("STAGE"."LSN" as number(19,0)) as "APPLIED_SEQ",
    "STAGE"."_DIFF_SAT_ORDER_DETAILS" as "HASHDIFF",
    "STAGE"."TOTAL" as "TOTAL",
    "STAGE"."NET" as "NET",
    "STAGE"."ORDERED_ON" as "ORDERED_ON"
  from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
  where to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_ORDER"
) "D";
select count(*)
from (
  select
    "ORDER_HK",
    "APPLIED_TS",
    "APPLIED_SEQ",
    0 as "_STORED"
  from "SHOP"."HUBLINE_WORK_SAT_ORDER_DETAILS" "C"
  group by "ORDER_HK", "APPLIED_TS", "APPLIED_SEQ"
  having count(*) > 1
) "COUNTED";
create transient table "SHOP"."HUBLINE_WORK_SAT_ORDER_DETAILS_MOVES" as select
  "ORDER_HK",
  "APPLIED_TS",
  "APPLIED_SEQ",
  "HASHDIFF",
  case when "_RANK" = 3 then 1 else 0 end as "_STAGED",
  case when (
    (
      "_RANK" = 3
      and not ("_BEATEN_RANK" = 0)
      and "_BEATEN_HASHDIFF" <> "HASHDIFF"
      and "_BEATEN_RANK" = 2
    )
    or (
      "_RANK" <> 2
      and not ("_BEATEN_RANK" = 2)
      and ("_BEFORE" is distinct from "HASHDIFF")
    )
  ) then 1 else 0 end as "_TO_SATELLITE",
  case when (
    "_RANK" = 3
    and not (
      (
        "_RANK" = 3
        and not ("_BEATEN_RANK" = 0)
        and "_BEATEN_HASHDIFF" <> "HASHDIFF"
        and "_BEATEN_RANK" = 2
      )
      or (
        "_RANK" <> 2
        and not ("_BEATEN_RANK" = 2)
        and ("_BEFORE" is distinct from "HASHDIFF")
      )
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
    "ORDER_HK",
    "APPLIED_TS",
    "APPLIED_SEQ",
    "HASHDIFF",
    "_RANK",
    "_BEATEN_RANK",
    "_BEATEN_HASHDIFF",
    "_BEATEN_SETTLED",
    lag("HASHDIFF") over (
      partition by "ORDER_HK"
      order by "APPLIED_TS", "APPLIED_SEQ"
    ) as "_BEFORE",
    max(case when (
      "_SETTLED" = 1
      or "_BEATEN_SETTLED" = 1
    ) then 1 else 0 end) over (
      partition by "ORDER_HK"
      order by "APPLIED_TS" desc, "APPLIED_SEQ" desc
      rows between unbounded preceding and current row
    ) as "_FOLLOWED"
  from (
    select
      "ORDER_HK",
      "APPLIED_TS",
      "APPLIED_SEQ",
      "HASHDIFF",
      "_RANK",
      "_SETTLED",
      row_number() over (
        partition by "ORDER_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ) as "_PLACE",
      coalesce(lead("_RANK") over (
        partition by "ORDER_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ), 0) as "_BEATEN_RANK",
      lead("HASHDIFF") over (
        partition by "ORDER_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ) as "_BEATEN_HASHDIFF",
      coalesce(lead("_SETTLED") over (
        partition by "ORDER_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ), 0) as "_BEATEN_SETTLED"
    from (
      select
        "ORDER_HK",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "HASHDIFF",
        to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
        3 as "_RANK",
        0 as "_SETTLED"
      from "SHOP"."HUBLINE_WORK_SAT_ORDER_DETAILS" "S"
      union all
      select
        "ORDER_HK",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "HASHDIFF",
        "LOAD_TS",
        2 as "_RANK",
        case when (1 = 1) then 1 else 0 end as "_SETTLED"
      from "SHOP"."SAT_ORDER_DETAILS" "T"
      where (
        ("T"."RECORD_SOURCE" is distinct from 'GHOST')
        and exists (
          select 1
          from "SHOP"."HUBLINE_WORK_SAT_ORDER_DETAILS" "OTHER"
          where "OTHER"."ORDER_HK" = "T"."ORDER_HK"
        )
      )
      union all
      select
        "ORDER_HK",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "HASHDIFF",
        "LOAD_TS",
        1 as "_RANK",
        case when (1 = 1) then 1 else 0 end as "_SETTLED"
      from "SHOP"."SAT_ORDER_DETAILS_SEEN" "T"
      where (
        "T"."APPLIED_TS" >= to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6')
        and exists (
          select 1
          from "SHOP"."HUBLINE_WORK_SAT_ORDER_DETAILS" "OTHER"
          where "OTHER"."ORDER_HK" = "T"."ORDER_HK"
        )
      )
    ) "E"
  ) "R"
  where "_PLACE" = 1
) "W"
where (
  (
    "_RANK" = 3
    and not ("_BEATEN_RANK" = 0)
    and "_BEATEN_HASHDIFF" <> "HASHDIFF"
    and "_BEATEN_RANK" = 2
  )
  or (
    "_RANK" <> 2
    and not ("_BEATEN_RANK" = 2)
    and ("_BEFORE" is distinct from "HASHDIFF")
  )
  or (
    "_RANK" = 3
    and not (
      (
        "_RANK" = 3
        and not ("_BEATEN_RANK" = 0)
        and "_BEATEN_HASHDIFF" <> "HASHDIFF"
        and "_BEATEN_RANK" = 2
      )
      or (
        "_RANK" <> 2
        and not ("_BEATEN_RANK" = 2)
        and ("_BEFORE" is distinct from "HASHDIFF")
      )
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

-- prepare sat_order_owner
create transient table "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER" as select distinct *
from (
  select
    "STAGE"."_LINK_ORDER_CUSTOMER" as "ORDER_CUSTOMER_HK",
    cast("STAGE"."CHANGED_AT" as timestamp_ntz(6)) as "APPLIED_TS",
    cast("STAGE"."LSN" as number(19,0)) as "APPLIED_SEQ",
    case when (1 = 1) then md5_binary('true') else md5_binary('false') end as "HASHDIFF",
    case when (1 = 1) then true else false end as "IS_ACTIVE",
    "STAGE"."_ROLE_ORDER" as "_DRIVER_ORDER"
  from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
  where (
    to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_ORDER_CUSTOMER"
    and to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_ORDER"
  )
) "D";
select count(*)
from (
  select
    "ORDER_CUSTOMER_HK",
    "APPLIED_TS",
    "APPLIED_SEQ",
    0 as "_STORED"
  from "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER" "C"
  group by "ORDER_CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
  having count(*) > 1
) "COUNTED";
create transient table "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER_CELLS" as select
  "_DRIVER_ORDER",
  "ORDER_CUSTOMER_HK",
  "_ERA",
  "APPLIED_TS",
  "APPLIED_SEQ",
  max("_NOW") as "_NOW",
  max("_WAS") as "_WAS",
  max("_SETTLED") as "_SETTLED"
from (
  select
    "_DRIVER_ORDER",
    "ORDER_CUSTOMER_HK",
    1 as "_ERA",
    "APPLIED_TS",
    "APPLIED_SEQ",
    case when "HASHDIFF" = case when (1 = 1) then md5_binary('true') else md5_binary('false') end then 1 else 0 end as "_NOW",
    nullif(0, 0) as "_WAS",
    0 as "_SETTLED"
  from "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER" "S"
  union all
  select
    "_DRIVER_ORDER",
    "ORDER_CUSTOMER_HK",
    "_ERA",
    "_TIME" as "APPLIED_TS",
    "_SEQUENCE" as "APPLIED_SEQ",
    nullif(0, 0) as "_NOW",
    "_WAS",
    "_SETTLED"
  from (
    select
      "_DRIVER_ORDER",
      "ORDER_CUSTOMER_HK",
      case when "E"."APPLIED_TS" >= to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') then 1 else 0 end as "_ERA",
      case when "E"."APPLIED_TS" >= to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') then "APPLIED_TS" else to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') end as "_TIME",
      case when "E"."APPLIED_TS" >= to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') then "APPLIED_SEQ" else cast(0 as number(19,0)) end as "_SEQUENCE",
      case when "HASHDIFF" = case when (1 = 1) then md5_binary('true') else md5_binary('false') end then 1 else 0 end as "_WAS",
      case when (1 = 1) then 1 else 0 end as "_SETTLED",
      row_number() over (
        partition by
          "ORDER_CUSTOMER_HK",
          case when "E"."APPLIED_TS" >= to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') then 1 else 0 end,
          case when "E"."APPLIED_TS" >= to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') then "APPLIED_TS" else to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') end,
          case when "E"."APPLIED_TS" >= to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') then "APPLIED_SEQ" else cast(0 as number(19,0)) end
        order by "APPLIED_TS" desc, "APPLIED_SEQ" desc, "_RANK" desc, "LOAD_TS" desc
      ) as "_PLACE"
    from (
      select
        "T"."ORDER_CUSTOMER_HK",
        "T"."APPLIED_TS",
        "T"."APPLIED_SEQ",
        "T"."HASHDIFF",
        "T"."LOAD_TS",
        2 as "_RANK",
        "_DRIVER_ORDER"
      from "SHOP"."SAT_ORDER_OWNER" "T"
        join (
          select
            "ORDER_HK" as "_DRIVER_ORDER",
            "ORDER_CUSTOMER_HK"
          from "SHOP"."LINK_ORDER_CUSTOMER"
        ) "L"
          on "T"."ORDER_CUSTOMER_HK" = "L"."ORDER_CUSTOMER_HK"
      where (
        ("T"."RECORD_SOURCE" is distinct from 'GHOST')
        and exists (
          select 1
          from "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER" "OTHER"
          where "OTHER"."_DRIVER_ORDER" = "L"."_DRIVER_ORDER"
        )
      )
      union all
      select
        "T"."ORDER_CUSTOMER_HK",
        "T"."APPLIED_TS",
        "T"."APPLIED_SEQ",
        "T"."HASHDIFF",
        "T"."LOAD_TS",
        1 as "_RANK",
        "_DRIVER_ORDER"
      from "SHOP"."SAT_ORDER_OWNER_SEEN" "T"
        join (
          select
            "ORDER_HK" as "_DRIVER_ORDER",
            "ORDER_CUSTOMER_HK"
          from "SHOP"."LINK_ORDER_CUSTOMER"
        ) "L"
          on "T"."ORDER_CUSTOMER_HK" = "L"."ORDER_CUSTOMER_HK"
      where (
        "T"."APPLIED_TS" >= to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6')
        and exists (
          select 1
          from "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER" "OTHER"
          where "OTHER"."_DRIVER_ORDER" = "L"."_DRIVER_ORDER"
        )
      )
    ) "E"
  ) "R"
  where "_PLACE" = 1
) "U"
group by
  "_DRIVER_ORDER",
  "ORDER_CUSTOMER_HK",
  "_ERA",
  "APPLIED_TS",
  "APPLIED_SEQ";
create transient table "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER_SIGHTINGS" as select
  "ORDER_CUSTOMER_HK",
  "APPLIED_TS",
  "APPLIED_SEQ",
  case when max("_PRESENT") = 1 then md5_binary('true') else md5_binary('false') end as "HASHDIFF",
  case when max("_PRESENT") = 1 then true else false end as "IS_ACTIVE",
  max("_LATE") as "_LATE",
  max("_RESTATED") as "_RESTATED"
from (
  select
    "ORDER_CUSTOMER_HK",
    "C"."APPLIED_TS",
    "C"."APPLIED_SEQ",
    case when "_STAGED" = 1 then coalesce("_NOW", 0) else "_WAS" end as "_PRESENT",
    case when (
      "_STAGED" = 1
      and (
        "_NOW" is not null
        or "_WAS" = 1
      )
    ) then 1 else 0 end as "_WANTED",
    case when (
      "_NOW" is not null
      and not ("_KNOWN" = 1)
      and "_FOLLOWED" = 1
    ) then 1 else 0 end as "_LATE",
    case when (
      "_STAGED" = 1
      and "_KNOWN" = 1
      and case when "_STAGED" = 1 then coalesce("_NOW", 0) else "_WAS" end <> coalesce("_WAS", 0)
    ) then 1 else 0 end as "_RESTATED"
  from "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER_CELLS" "C"
    join (
      select
        "_DRIVER_ORDER",
        "_ERA",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "_STAGED",
        "_KNOWN",
        lead("APPLIED_TS") over (
          partition by "_DRIVER_ORDER"
          order by "_ERA", "APPLIED_TS", "APPLIED_SEQ"
        ) as "_NEXT_TIME",
        lead("APPLIED_SEQ") over (
          partition by "_DRIVER_ORDER"
          order by "_ERA", "APPLIED_TS", "APPLIED_SEQ"
        ) as "_NEXT_SEQUENCE",
        lead("_STAGED") over (
          partition by "_DRIVER_ORDER"
          order by "_ERA", "APPLIED_TS", "APPLIED_SEQ"
        ) as "_NEXT_STAGED",
        max(case when (
          "_ERA" = 1
          and "_KNOWN" = 1
        ) then 1 else 0 end) over (
          partition by "_DRIVER_ORDER"
          order by "APPLIED_TS" desc, "APPLIED_SEQ" desc
          rows between unbounded preceding and current row
        ) as "_FOLLOWED"
      from (
        select
          "_DRIVER_ORDER",
          "_ERA",
          "APPLIED_TS",
          "APPLIED_SEQ",
          max(case when "_NOW" is not null then 1 else 0 end) as "_STAGED",
          max("_SETTLED") as "_KNOWN"
        from "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER_CELLS" "C"
        group by "_DRIVER_ORDER", "_ERA", "APPLIED_TS", "APPLIED_SEQ"
      ) "G"
    ) "P"
      on (
        "C"."_DRIVER_ORDER" = "P"."_DRIVER_ORDER"
        and "C"."_ERA" = "P"."_ERA"
        and "C"."APPLIED_TS" = "P"."APPLIED_TS"
        and "C"."APPLIED_SEQ" = "P"."APPLIED_SEQ"
      )
  where "C"."_ERA" = 1
  union all
  select
    "ORDER_CUSTOMER_HK",
    "_NEXT_TIME" as "APPLIED_TS",
    "_NEXT_SEQUENCE" as "APPLIED_SEQ",
    0 as "_PRESENT",
    1 as "_WANTED",
    0 as "_LATE",
    0 as "_RESTATED"
  from "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER_CELLS" "C"
    join (
      select
        "_DRIVER_ORDER",
        "_ERA",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "_STAGED",
        "_KNOWN",
        lead("APPLIED_TS") over (
          partition by "_DRIVER_ORDER"
          order by "_ERA", "APPLIED_TS", "APPLIED_SEQ"
        ) as "_NEXT_TIME",
        lead("APPLIED_SEQ") over (
          partition by "_DRIVER_ORDER"
          order by "_ERA", "APPLIED_TS", "APPLIED_SEQ"
        ) as "_NEXT_SEQUENCE",
        lead("_STAGED") over (
          partition by "_DRIVER_ORDER"
          order by "_ERA", "APPLIED_TS", "APPLIED_SEQ"
        ) as "_NEXT_STAGED",
        max(case when (
          "_ERA" = 1
          and "_KNOWN" = 1
        ) then 1 else 0 end) over (
          partition by "_DRIVER_ORDER"
          order by "APPLIED_TS" desc, "APPLIED_SEQ" desc
          rows between unbounded preceding and current row
        ) as "_FOLLOWED"
      from (
        select
          "_DRIVER_ORDER",
          "_ERA",
          "APPLIED_TS",
          "APPLIED_SEQ",
          max(case when "_NOW" is not null then 1 else 0 end) as "_STAGED",
          max("_SETTLED") as "_KNOWN"
        from "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER_CELLS" "C"
        group by "_DRIVER_ORDER", "_ERA", "APPLIED_TS", "APPLIED_SEQ"
      ) "G"
    ) "P"
      on (
        "C"."_DRIVER_ORDER" = "P"."_DRIVER_ORDER"
        and "C"."_ERA" = "P"."_ERA"
        and "C"."APPLIED_TS" = "P"."APPLIED_TS"
        and "C"."APPLIED_SEQ" = "P"."APPLIED_SEQ"
      )
  where (
    case when "_STAGED" = 1 then coalesce("_NOW", 0) else "_WAS" end = 1
    and "_NEXT_TIME" is not null
    and (
      "_STAGED" = 1
      or "_NEXT_STAGED" = 1
    )
  )
) "U"
where to_binary('00000000000000000000000000000000', 'HEX') <> "ORDER_CUSTOMER_HK"
group by "ORDER_CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
having max("_WANTED") = 1;
create transient table "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER_MOVES" as select
  "ORDER_CUSTOMER_HK",
  "APPLIED_TS",
  "APPLIED_SEQ",
  "HASHDIFF",
  case when "_RANK" = 3 then 1 else 0 end as "_STAGED",
  case when (
    (
      "_RANK" = 3
      and not ("_BEATEN_RANK" = 0)
      and "_BEATEN_HASHDIFF" <> "HASHDIFF"
      and "_BEATEN_RANK" = 2
    )
    or (
      "_RANK" <> 2
      and not ("_BEATEN_RANK" = 2)
      and ("_BEFORE" is distinct from "HASHDIFF")
    )
  ) then 1 else 0 end as "_TO_SATELLITE",
  case when (
    "_RANK" = 3
    and not (
      (
        "_RANK" = 3
        and not ("_BEATEN_RANK" = 0)
        and "_BEATEN_HASHDIFF" <> "HASHDIFF"
        and "_BEATEN_RANK" = 2
      )
      or (
        "_RANK" <> 2
        and not ("_BEATEN_RANK" = 2)
        and ("_BEFORE" is distinct from "HASHDIFF")
      )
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
    "ORDER_CUSTOMER_HK",
    "APPLIED_TS",
    "APPLIED_SEQ",
    "HASHDIFF",
    "_RANK",
    "_BEATEN_RANK",
    "_BEATEN_HASHDIFF",
    "_BEATEN_SETTLED",
    lag("HASHDIFF") over (
      partition by "ORDER_CUSTOMER_HK"
      order by "APPLIED_TS", "APPLIED_SEQ"
    ) as "_BEFORE",
    max(case when (
      "_SETTLED" = 1
      or "_BEATEN_SETTLED" = 1
    ) then 1 else 0 end) over (
      partition by "ORDER_CUSTOMER_HK"
      order by "APPLIED_TS" desc, "APPLIED_SEQ" desc
      rows between unbounded preceding and current row
    ) as "_FOLLOWED"
  from (
    select
      "ORDER_CUSTOMER_HK",
      "APPLIED_TS",
      "APPLIED_SEQ",
      "HASHDIFF",
      "_RANK",
      "_SETTLED",
      row_number() over (
        partition by "ORDER_CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ) as "_PLACE",
      coalesce(lead("_RANK") over (
        partition by "ORDER_CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ), 0) as "_BEATEN_RANK",
      lead("HASHDIFF") over (
        partition by "ORDER_CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ) as "_BEATEN_HASHDIFF",
      coalesce(lead("_SETTLED") over (
        partition by "ORDER_CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ), 0) as "_BEATEN_SETTLED"
    from (
      select
        "ORDER_CUSTOMER_HK",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "HASHDIFF",
        to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
        3 as "_RANK",
        0 as "_SETTLED"
      from "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER_SIGHTINGS" "S"
      union all
      select
        "ORDER_CUSTOMER_HK",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "HASHDIFF",
        "LOAD_TS",
        2 as "_RANK",
        case when (1 = 1) then 1 else 0 end as "_SETTLED"
      from "SHOP"."SAT_ORDER_OWNER" "T"
      where (
        ("T"."RECORD_SOURCE" is distinct from 'GHOST')
        and exists (
          select 1
          from "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER_SIGHTINGS" "OTHER"
          where "OTHER"."ORDER_CUSTOMER_HK" = "T"."ORDER_CUSTOMER_HK"
        )
      )
      union all
      select
        "ORDER_CUSTOMER_HK",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "HASHDIFF",
        "LOAD_TS",
        1 as "_RANK",
        case when (1 = 1) then 1 else 0 end as "_SETTLED"
      from "SHOP"."SAT_ORDER_OWNER_SEEN" "T"
      where (
        "T"."APPLIED_TS" >= to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6')
        and exists (
          select 1
          from "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER_SIGHTINGS" "OTHER"
          where "OTHER"."ORDER_CUSTOMER_HK" = "T"."ORDER_CUSTOMER_HK"
        )
      )
    ) "E"
  ) "R"
  where "_PLACE" = 1
) "W"
where (
  (
    "_RANK" = 3
    and not ("_BEATEN_RANK" = 0)
    and "_BEATEN_HASHDIFF" <> "HASHDIFF"
    and "_BEATEN_RANK" = 2
  )
  or (
    "_RANK" <> 2
    and not ("_BEATEN_RANK" = 2)
    and ("_BEFORE" is distinct from "HASHDIFF")
  )
  or (
    "_RANK" = 3
    and not (
      (
        "_RANK" = 3
        and not ("_BEATEN_RANK" = 0)
        and "_BEATEN_HASHDIFF" <> "HASHDIFF"
        and "_BEATEN_RANK" = 2
      )
      or (
        "_RANK" <> 2
        and not ("_BEATEN_RANK" = 2)
        and ("_BEFORE" is distinct from "HASHDIFF")
      )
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
insert into "SHOP"."HUBLINE_BATCH_LOG" ("SOURCE", "EVENT", "BATCH_ID", "LOAD_TS", "STATUS", "ORIGIN", "ROW_COUNT", "REJECTED", "APPLIED_TS", "FINGERPRINT", "STAGE", "STREAM_OFFSET", "RECORDED_TS") values ('orders', 0, '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), 'started', '<origin>', 0, 0, cast(null as timestamp_ntz(6)), cast(null as varchar), cast(null as varchar), cast(null as varchar), to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'));

-- load hub_order
begin;
update "SHOP"."HUBLINE_LOCK_HUB_ORDER" set "TAKEN" = true;
merge into "SHOP"."HUB_ORDER" as "STORED" using (select
  "R"."ORDER_HK",
  "R"."ORDER_ID",
  to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
  'orders' as "RECORD_SOURCE",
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

-- load hub_customer
begin;
update "SHOP"."HUBLINE_LOCK_HUB_CUSTOMER" set "TAKEN" = true;
merge into "SHOP"."HUB_CUSTOMER" as "STORED" using (select
  "R"."CUSTOMER_HK",
  "R"."CUSTOMER_ID",
  to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
  'orders' as "RECORD_SOURCE",
  '<batch id>' as "BATCH_ID"
from (
  select distinct *
  from (
    select
      "STAGE"."_ROLE_CUSTOMER" as "CUSTOMER_HK",
      "STAGE"."_PART0_CUSTOMER" as "CUSTOMER_ID"
    from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
    where to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_CUSTOMER"
  ) "K"
) "R"
  left outer join "SHOP"."HUB_CUSTOMER" "T"
    on "R"."CUSTOMER_HK" = "T"."CUSTOMER_HK"
where "T"."CUSTOMER_HK" is null) as "STAGED" on "STORED"."CUSTOMER_HK" = "STAGED"."CUSTOMER_HK" when not matched then insert ("CUSTOMER_HK", "CUSTOMER_ID", "LOAD_TS", "RECORD_SOURCE", "BATCH_ID") values ("STAGED"."CUSTOMER_HK", "STAGED"."CUSTOMER_ID", "STAGED"."LOAD_TS", "STAGED"."RECORD_SOURCE", "STAGED"."BATCH_ID");
commit;

-- load link_order_customer
begin;
update "SHOP"."HUBLINE_LOCK_LINK_ORDER_CUSTOMER" set "TAKEN" = true;
merge into "SHOP"."LINK_ORDER_CUSTOMER" as "STORED" using (select
  "R"."ORDER_CUSTOMER_HK",
  "R"."ORDER_HK",
  "R"."CUSTOMER_HK",
  to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
  'orders' as "RECORD_SOURCE",
  '<batch id>' as "BATCH_ID"
from (
  select distinct *
  from (
    select
      "STAGE"."_LINK_ORDER_CUSTOMER" as "ORDER_CUSTOMER_HK",
      "STAGE"."_ROLE_ORDER" as "ORDER_HK",
      "STAGE"."_ROLE_CUSTOMER" as "CUSTOMER_HK"
    from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
    where to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_ORDER_CUSTOMER"
  ) "K"
) "R"
  left outer join "SHOP"."LINK_ORDER_CUSTOMER" "T"
    on "R"."ORDER_CUSTOMER_HK" = "T"."ORDER_CUSTOMER_HK"
where "T"."ORDER_CUSTOMER_HK" is null) as "STAGED" on "STORED"."ORDER_CUSTOMER_HK" = "STAGED"."ORDER_CUSTOMER_HK" when not matched then insert ("ORDER_CUSTOMER_HK", "ORDER_HK", "CUSTOMER_HK", "LOAD_TS", "RECORD_SOURCE", "BATCH_ID") values ("STAGED"."ORDER_CUSTOMER_HK", "STAGED"."ORDER_HK", "STAGED"."CUSTOMER_HK", "STAGED"."LOAD_TS", "STAGED"."RECORD_SOURCE", "STAGED"."BATCH_ID");
commit;

-- load sat_order_details
insert into "SHOP"."SAT_ORDER_DETAILS" ("ORDER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF", "TOTAL", "NET", "ORDERED_ON", "LOAD_TS", "RECORD_SOURCE", "BATCH_ID") select
  "R"."ORDER_HK",
  "R"."APPLIED_TS",
  "R"."APPLIED_SEQ",
  "R"."HASHDIFF",
  "R"."TOTAL",
  "R"."NET",
  "R"."ORDERED_ON",
  to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
  'orders' as "RECORD_SOURCE",
  '<batch id>' as "BATCH_ID"
from (
  select
    "S"."ORDER_HK",
    "S"."APPLIED_TS",
    "S"."APPLIED_SEQ",
    "S"."HASHDIFF",
    "S"."TOTAL",
    "S"."NET",
    "S"."ORDERED_ON"
  from "SHOP"."HUBLINE_WORK_SAT_ORDER_DETAILS" "S"
  where exists (
    select 1
    from (
      select "ORDER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
      from "SHOP"."HUBLINE_WORK_SAT_ORDER_DETAILS_MOVES" "F"
      where (
        "_TO_SATELLITE" = 1
        and "_STAGED" = 1
      )
    ) "OTHER"
    where (
      "OTHER"."ORDER_HK" = "S"."ORDER_HK"
      and "OTHER"."APPLIED_TS" = "S"."APPLIED_TS"
      and "OTHER"."APPLIED_SEQ" = "S"."APPLIED_SEQ"
    )
  )
  union all
  select distinct
    "M"."ORDER_HK",
    "M"."APPLIED_TS",
    "M"."APPLIED_SEQ",
    "M"."HASHDIFF",
    "T"."TOTAL",
    "T"."NET",
    "T"."ORDERED_ON"
  from (
    select "ORDER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
    from "SHOP"."HUBLINE_WORK_SAT_ORDER_DETAILS_MOVES" "F"
    where (
      "_TO_SATELLITE" = 1
      and not ("_STAGED" = 1)
    )
  ) "M"
    join "SHOP"."SAT_ORDER_DETAILS" "T"
      on (
        "M"."ORDER_HK" = "T"."ORDER_HK"
        and "M"."HASHDIFF" = "T"."HASHDIFF"
      )
) "R";
insert into "SHOP"."SAT_ORDER_DETAILS_SEEN" ("ORDER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF", "LOAD_TS", "RECORD_SOURCE", "BATCH_ID") select
  "R"."ORDER_HK",
  "R"."APPLIED_TS",
  "R"."APPLIED_SEQ",
  "R"."HASHDIFF",
  to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
  'orders' as "RECORD_SOURCE",
  '<batch id>' as "BATCH_ID"
from (
  select "ORDER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
  from "SHOP"."HUBLINE_WORK_SAT_ORDER_DETAILS_MOVES" "F"
  where "_TO_SEEN" = 1
) "R";

-- load sat_order_owner
insert into "SHOP"."SAT_ORDER_OWNER" ("ORDER_CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF", "IS_ACTIVE", "LOAD_TS", "RECORD_SOURCE", "BATCH_ID") select
  "R"."ORDER_CUSTOMER_HK",
  "R"."APPLIED_TS",
  "R"."APPLIED_SEQ",
  "R"."HASHDIFF",
  "R"."IS_ACTIVE",
  to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
  'orders' as "RECORD_SOURCE",
  '<batch id>' as "BATCH_ID"
from (
  select
    "S"."ORDER_CUSTOMER_HK",
    "S"."APPLIED_TS",
    "S"."APPLIED_SEQ",
    "S"."HASHDIFF",
    "S"."IS_ACTIVE"
  from "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER_SIGHTINGS" "S"
  where exists (
    select 1
    from (
      select "ORDER_CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
      from "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER_MOVES" "F"
      where (
        "_TO_SATELLITE" = 1
        and "_STAGED" = 1
      )
    ) "OTHER"
    where (
      "OTHER"."ORDER_CUSTOMER_HK" = "S"."ORDER_CUSTOMER_HK"
      and "OTHER"."APPLIED_TS" = "S"."APPLIED_TS"
      and "OTHER"."APPLIED_SEQ" = "S"."APPLIED_SEQ"
    )
  )
  union all
  select distinct
    "M"."ORDER_CUSTOMER_HK",
    "M"."APPLIED_TS",
    "M"."APPLIED_SEQ",
    "M"."HASHDIFF",
    "T"."IS_ACTIVE"
  from (
    select "ORDER_CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
    from "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER_MOVES" "F"
    where (
      "_TO_SATELLITE" = 1
      and not ("_STAGED" = 1)
    )
  ) "M"
    join "SHOP"."SAT_ORDER_OWNER" "T"
      on (
        "M"."ORDER_CUSTOMER_HK" = "T"."ORDER_CUSTOMER_HK"
        and "M"."HASHDIFF" = "T"."HASHDIFF"
      )
) "R";
insert into "SHOP"."SAT_ORDER_OWNER_SEEN" ("ORDER_CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF", "LOAD_TS", "RECORD_SOURCE", "BATCH_ID") select
  "R"."ORDER_CUSTOMER_HK",
  "R"."APPLIED_TS",
  "R"."APPLIED_SEQ",
  "R"."HASHDIFF",
  to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
  'orders' as "RECORD_SOURCE",
  '<batch id>' as "BATCH_ID"
from (
  select "ORDER_CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
  from "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER_MOVES" "F"
  where "_TO_SEEN" = 1
) "R";

-- reject
insert into "SHOP"."HUBLINE_REJECTS" ("SOURCE", "BATCH_ID", "LOAD_TS", "TABLE_NAME", "REASON", "CONTENT") select
  'orders' as "_0",
  '<batch id>' as "_1",
  to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "_2",
  case when (
    not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_ORDER")
    and (
      "STAGE"."TOTAL" is not null
      or "STAGE"."NET" is not null
      or "STAGE"."ORDERED_ON" is not null
    )
  ) then 'sat_order_details' when (
    not (
      to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_ORDER_CUSTOMER"
      and to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_ORDER"
    )
    and to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_ORDER_CUSTOMER"
  ) then 'sat_order_owner' end as "_3",
  case when (
    not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_ORDER")
    and (
      "STAGE"."TOTAL" is not null
      or "STAGE"."NET" is not null
      or "STAGE"."ORDERED_ON" is not null
    )
  ) then 'missing key' when (
    not (
      to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_ORDER_CUSTOMER"
      and to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_ORDER"
    )
    and to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_ORDER_CUSTOMER"
  ) then 'missing driving key' end as "_4",
  to_json(object_construct_keep_null(
    'order_id',
    cast("STAGE"."ORDER_ID" as varchar),
    'customer_id',
    "STAGE"."CUSTOMER_ID",
    'total',
    rtrim(rtrim(cast(cast("STAGE"."TOTAL" as number(12,2)) as varchar), '0'), '.'),
    'net',
    rtrim(rtrim(cast(cast("STAGE"."NET" as number(12,2)) as varchar), '0'), '.'),
    'ordered_on',
    to_varchar("STAGE"."ORDERED_ON", 'YYYY-MM-DD'),
    'changed_at',
    to_varchar("STAGE"."CHANGED_AT", 'YYYY-MM-DD HH24:MI:SS.FF6'),
    'lsn',
    cast("STAGE"."LSN" as varchar)
  )) as "_5"
from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
where (
  (
    (
      not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_ORDER")
      and (
        "STAGE"."TOTAL" is not null
        or "STAGE"."NET" is not null
        or "STAGE"."ORDERED_ON" is not null
      )
    )
    or (
      not (
        to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_ORDER_CUSTOMER"
        and to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_ORDER"
      )
      and to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_ORDER_CUSTOMER"
    )
  )
  and not exists (
    select 1
    from "SHOP"."HUBLINE_REJECTS" "J"
    where (
      "J"."SOURCE" = 'orders'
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
      and "RECORD_SOURCE" = 'orders'
    ) then 1 end) as "_1"
  from "SHOP"."HUB_ORDER" "T"
) "M";
insert into "SHOP"."HUBLINE_CHECKS" ("SOURCE", "BATCH_ID", "LOAD_TS", "TABLE_NAME", "CHECK_NAME", "PARENT", "STATUS", "ERRORS", "SAMPLE", "RUN", "STREAM_NAME", "STREAM_OFFSET") values ('orders', '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), '<table>', '<check>', cast(null as varchar), 'passed', 0, cast(null as varchar), 0, '<stream>', '<offset>');
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_STREAM_HUB_ORDER" where 0 = 1;
commit;

-- check hub_customer
show streams like 'HUBLINE_STREAM_HUB_CUSTOMER' in schema "SHOP";
select system$stream_has_data('"SHOP"."HUBLINE_STREAM_HUB_CUSTOMER"');
begin;
select
  0 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(case when ("S"."CUSTOMER_ID" is distinct from "T"."CUSTOMER_ID") then 1 end)
from (
  select
    "STAGE"."_ROLE_CUSTOMER" as "CUSTOMER_HK",
    "STAGE"."_PART0_CUSTOMER" as "CUSTOMER_ID"
  from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
  where to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_CUSTOMER"
) "S"
  left outer join "SHOP"."HUB_CUSTOMER" "T"
    on "S"."CUSTOMER_HK" = "T"."CUSTOMER_HK") "M"
union all
select
  1 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from (
  select "CUSTOMER_HK"
  from "SHOP"."HUB_CUSTOMER" "T"
  where exists (
    select 1
    from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_HUB_CUSTOMER") "OTHER"
    where "OTHER"."CUSTOMER_HK" = "T"."CUSTOMER_HK"
  )
  group by "CUSTOMER_HK"
  having count(*) > 1
) "COUNTED") "M"
union all
select
  2 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from (
  select "CUSTOMER_ID"
  from "SHOP"."HUB_CUSTOMER" "T"
  where exists (
    select 1
    from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_HUB_CUSTOMER") "OTHER"
    where (coalesce("OTHER"."CUSTOMER_ID", '') = coalesce("T"."CUSTOMER_ID", ''))
  )
  group by "CUSTOMER_ID"
  having count(*) > 1
) "COUNTED") "M"
union all
select
  3 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from "SHOP"."HUB_CUSTOMER" "T"
where "CUSTOMER_HK" = to_binary('00000000000000000000000000000000', 'HEX')) "M"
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
      and "RECORD_SOURCE" = 'orders'
    ) then 1 end) as "_1"
  from "SHOP"."HUB_CUSTOMER" "T"
) "M";
insert into "SHOP"."HUBLINE_CHECKS" ("SOURCE", "BATCH_ID", "LOAD_TS", "TABLE_NAME", "CHECK_NAME", "PARENT", "STATUS", "ERRORS", "SAMPLE", "RUN", "STREAM_NAME", "STREAM_OFFSET") values ('orders', '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), '<table>', '<check>', cast(null as varchar), 'passed', 0, cast(null as varchar), 0, '<stream>', '<offset>');
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_STREAM_HUB_CUSTOMER" where 0 = 1;
commit;

-- check link_order_customer
show streams like 'HUBLINE_STREAM_LINK_ORDER_CUSTOMER' in schema "SHOP";
select system$stream_has_data('"SHOP"."HUBLINE_STREAM_LINK_ORDER_CUSTOMER"');
show streams like 'HUBLINE_STREAM_LINK_ORDER_CUSTOMER__HUB_ORDER' in schema "SHOP";
select system$stream_has_data('"SHOP"."HUBLINE_STREAM_LINK_ORDER_CUSTOMER__HUB_ORDER"');
show streams like 'HUBLINE_STREAM_LINK_ORDER_CUSTOMER__HUB_CUSTOMER' in schema "SHOP";
select system$stream_has_data('"SHOP"."HUBLINE_STREAM_LINK_ORDER_CUSTOMER__HUB_CUSTOMER"');
begin;
select
  0 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(case when (
  ("S"."ORDER_HK" is distinct from "T"."ORDER_HK")
  or ("S"."CUSTOMER_HK" is distinct from "T"."CUSTOMER_HK")
) then 1 end)
from (
  select
    "STAGE"."_LINK_ORDER_CUSTOMER" as "ORDER_CUSTOMER_HK",
    "STAGE"."_ROLE_ORDER" as "ORDER_HK",
    "STAGE"."_ROLE_CUSTOMER" as "CUSTOMER_HK"
  from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
  where to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_LINK_ORDER_CUSTOMER"
) "S"
  left outer join "SHOP"."LINK_ORDER_CUSTOMER" "T"
    on "S"."ORDER_CUSTOMER_HK" = "T"."ORDER_CUSTOMER_HK") "M"
union all
select
  1 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from (
  select "ORDER_CUSTOMER_HK"
  from "SHOP"."LINK_ORDER_CUSTOMER" "T"
  where exists (
    select 1
    from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_LINK_ORDER_CUSTOMER") "OTHER"
    where "OTHER"."ORDER_CUSTOMER_HK" = "T"."ORDER_CUSTOMER_HK"
  )
  group by "ORDER_CUSTOMER_HK"
  having count(*) > 1
) "COUNTED") "M"
union all
select
  2 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from (
  select "ORDER_HK", "CUSTOMER_HK"
  from "SHOP"."LINK_ORDER_CUSTOMER" "T"
  where exists (
    select 1
    from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_LINK_ORDER_CUSTOMER") "OTHER"
    where (
      "OTHER"."ORDER_HK" = "T"."ORDER_HK"
      and "OTHER"."CUSTOMER_HK" = "T"."CUSTOMER_HK"
    )
  )
  group by "ORDER_HK", "CUSTOMER_HK"
  having count(*) > 1
) "COUNTED") "M"
union all
select
  3 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from "SHOP"."LINK_ORDER_CUSTOMER" "T"
where "ORDER_CUSTOMER_HK" = to_binary('00000000000000000000000000000000', 'HEX')) "M"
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
      and "RECORD_SOURCE" = 'orders'
    ) then 1 end) as "_1"
  from "SHOP"."LINK_ORDER_CUSTOMER" "T"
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
  from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_LINK_ORDER_CUSTOMER__HUB_ORDER") "C"
    left outer join "SHOP"."HUB_ORDER" "P"
      on "P"."ORDER_HK" = "C"."ORDER_HK"
  where "P"."ORDER_HK" is null
) "COUNTED") "M";
select
  0 as "_PLACE",
  "M".*
from (select count(*)
from (
  select
    "C"."CUSTOMER_HK" as "_MISSING",
    "C"."BATCH_ID",
    "C"."LOAD_TS"
  from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_LINK_ORDER_CUSTOMER__HUB_CUSTOMER") "C"
    left outer join "SHOP"."HUB_CUSTOMER" "P"
      on "P"."CUSTOMER_HK" = "C"."CUSTOMER_HK"
  where "P"."CUSTOMER_HK" is null
) "COUNTED") "M";
insert into "SHOP"."HUBLINE_CHECKS" ("SOURCE", "BATCH_ID", "LOAD_TS", "TABLE_NAME", "CHECK_NAME", "PARENT", "STATUS", "ERRORS", "SAMPLE", "RUN", "STREAM_NAME", "STREAM_OFFSET") values ('orders', '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), '<table>', '<check>', cast(null as varchar), 'passed', 0, cast(null as varchar), 0, '<stream>', '<offset>');
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_STREAM_LINK_ORDER_CUSTOMER" where 0 = 1;
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_STREAM_LINK_ORDER_CUSTOMER__HUB_ORDER" where 0 = 1;
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_STREAM_LINK_ORDER_CUSTOMER__HUB_CUSTOMER" where 0 = 1;
commit;

-- check sat_order_details
show streams like 'HUBLINE_STREAM_SAT_ORDER_DETAILS' in schema "SHOP";
select system$stream_has_data('"SHOP"."HUBLINE_STREAM_SAT_ORDER_DETAILS"');
show streams like 'HUBLINE_STREAM_SAT_ORDER_DETAILS__HUB_ORDER' in schema "SHOP";
select system$stream_has_data('"SHOP"."HUBLINE_STREAM_SAT_ORDER_DETAILS__HUB_ORDER"');
begin;
select
  0 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from (
  select "ORDER_HK", "APPLIED_TS", "APPLIED_SEQ"
  from (
    select
      "ORDER_HK",
      "APPLIED_TS",
      "APPLIED_SEQ",
      "HASHDIFF",
      "_STORED",
      max(case when "_STORED" = 1 then "HASHDIFF" end) over (partition by "ORDER_HK", "_REIGN") as "_IN_FORCE"
    from (
      select
        "ORDER_HK",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "HASHDIFF",
        "_STORED",
        count(case when "_STORED" = 1 then "_STORED" end) over (
          partition by "ORDER_HK"
          order by "APPLIED_TS", "APPLIED_SEQ", "_STORED" desc, "LOAD_TS"
          rows between unbounded preceding and current row
        ) as "_REIGN"
      from (
        select
          "ORDER_HK",
          "APPLIED_TS",
          "APPLIED_SEQ",
          "HASHDIFF",
          1 as "_STORED",
          "LOAD_TS"
        from "SHOP"."SAT_ORDER_DETAILS" "T"
        where (
          ("T"."RECORD_SOURCE" is distinct from 'GHOST')
          and exists (
            select 1
            from "SHOP"."HUBLINE_WORK_SAT_ORDER_DETAILS" "OTHER"
            where "OTHER"."ORDER_HK" = "T"."ORDER_HK"
          )
        )
        union all
        select
          "ORDER_HK",
          "APPLIED_TS",
          "APPLIED_SEQ",
          "HASHDIFF",
          0 as "_STORED",
          cast(null as timestamp_ntz(6)) as "LOAD_TS"
        from "SHOP"."HUBLINE_WORK_SAT_ORDER_DETAILS" "S"
      ) "U"
    ) "R"
  ) "F"
  where (
    "_STORED" = 0
    and ("HASHDIFF" is distinct from "_IN_FORCE")
  )
) "COUNTED") "M"
union all
select
  1 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from (
  select "ORDER_HK", "APPLIED_TS", "APPLIED_SEQ", "LOAD_TS"
  from "SHOP"."SAT_ORDER_DETAILS" "T"
  where exists (
    select 1
    from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_SAT_ORDER_DETAILS") "OTHER"
    where (
      "OTHER"."ORDER_HK" = "T"."ORDER_HK"
      and "OTHER"."APPLIED_TS" = "T"."APPLIED_TS"
      and "OTHER"."APPLIED_SEQ" = "T"."APPLIED_SEQ"
      and "OTHER"."LOAD_TS" = "T"."LOAD_TS"
    )
  )
  group by "ORDER_HK", "APPLIED_TS", "APPLIED_SEQ", "LOAD_TS"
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
      and "RECORD_SOURCE" = 'orders'
    ) then 1 end) as "_1"
  from "SHOP"."SAT_ORDER_DETAILS" "T"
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
  from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_SAT_ORDER_DETAILS__HUB_ORDER") "C"
    left outer join "SHOP"."HUB_ORDER" "P"
      on "P"."ORDER_HK" = "C"."ORDER_HK"
  where "P"."ORDER_HK" is null
) "COUNTED") "M";
insert into "SHOP"."HUBLINE_CHECKS" ("SOURCE", "BATCH_ID", "LOAD_TS", "TABLE_NAME", "CHECK_NAME", "PARENT", "STATUS", "ERRORS", "SAMPLE", "RUN", "STREAM_NAME", "STREAM_OFFSET") values ('orders', '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), '<table>', '<check>', cast(null as varchar), 'passed', 0, cast(null as varchar), 0, '<stream>', '<offset>');
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_STREAM_SAT_ORDER_DETAILS" where 0 = 1;
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_STREAM_SAT_ORDER_DETAILS__HUB_ORDER" where 0 = 1;
commit;

-- check sat_order_owner
show streams like 'HUBLINE_STREAM_SAT_ORDER_OWNER' in schema "SHOP";
select system$stream_has_data('"SHOP"."HUBLINE_STREAM_SAT_ORDER_OWNER"');
show streams like 'HUBLINE_STREAM_SAT_ORDER_OWNER__LINK_ORDER_CUSTOMER' in schema "SHOP";
select system$stream_has_data('"SHOP"."HUBLINE_STREAM_SAT_ORDER_OWNER__LINK_ORDER_CUSTOMER"');
begin;
select
  0 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from (
  select "ORDER_CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
  from (
    select
      "ORDER_CUSTOMER_HK",
      "APPLIED_TS",
      "APPLIED_SEQ",
      "HASHDIFF",
      "_STORED",
      max(case when "_STORED" = 1 then "HASHDIFF" end) over (partition by "ORDER_CUSTOMER_HK", "_REIGN") as "_IN_FORCE"
    from (
      select
        "ORDER_CUSTOMER_HK",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "HASHDIFF",
        "_STORED",
        count(case when "_STORED" = 1 then "_STORED" end) over (
          partition by "ORDER_CUSTOMER_HK"
          order by "APPLIED_TS", "APPLIED_SEQ", "_STORED" desc, "LOAD_TS"
          rows between unbounded preceding and current row
        ) as "_REIGN"
      from (
        select
          "ORDER_CUSTOMER_HK",
          "APPLIED_TS",
          "APPLIED_SEQ",
          "HASHDIFF",
          1 as "_STORED",
          "LOAD_TS"
        from "SHOP"."SAT_ORDER_OWNER" "T"
        where (
          ("T"."RECORD_SOURCE" is distinct from 'GHOST')
          and exists (
            select 1
            from "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER_SIGHTINGS" "OTHER"
            where "OTHER"."ORDER_CUSTOMER_HK" = "T"."ORDER_CUSTOMER_HK"
          )
        )
        union all
        select
          "ORDER_CUSTOMER_HK",
          "APPLIED_TS",
          "APPLIED_SEQ",
          "HASHDIFF",
          0 as "_STORED",
          cast(null as timestamp_ntz(6)) as "LOAD_TS"
        from "SHOP"."HUBLINE_WORK_SAT_ORDER_OWNER_SIGHTINGS" "S"
      ) "U"
    ) "R"
  ) "F"
  where (
    "_STORED" = 0
    and ("HASHDIFF" is distinct from "_IN_FORCE")
  )
) "COUNTED") "M"
union all
select
  1 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from (
  select "ORDER_CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "LOAD_TS"
  from "SHOP"."SAT_ORDER_OWNER" "T"
  where exists (
    select 1
    from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_SAT_ORDER_OWNER") "OTHER"
    where (
      "OTHER"."ORDER_CUSTOMER_HK" = "T"."ORDER_CUSTOMER_HK"
      and "OTHER"."APPLIED_TS" = "T"."APPLIED_TS"
      and "OTHER"."APPLIED_SEQ" = "T"."APPLIED_SEQ"
      and "OTHER"."LOAD_TS" = "T"."LOAD_TS"
    )
  )
  group by "ORDER_CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "LOAD_TS"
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
      and "RECORD_SOURCE" = 'orders'
    ) then 1 end) as "_1"
  from "SHOP"."SAT_ORDER_OWNER" "T"
) "M";
select
  0 as "_PLACE",
  "M".*
from (select count(*)
from (
  select
    "C"."ORDER_CUSTOMER_HK" as "_MISSING",
    "C"."BATCH_ID",
    "C"."LOAD_TS"
  from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_SAT_ORDER_OWNER__LINK_ORDER_CUSTOMER") "C"
    left outer join "SHOP"."LINK_ORDER_CUSTOMER" "P"
      on "P"."ORDER_CUSTOMER_HK" = "C"."ORDER_CUSTOMER_HK"
  where "P"."ORDER_CUSTOMER_HK" is null
) "COUNTED") "M";
insert into "SHOP"."HUBLINE_CHECKS" ("SOURCE", "BATCH_ID", "LOAD_TS", "TABLE_NAME", "CHECK_NAME", "PARENT", "STATUS", "ERRORS", "SAMPLE", "RUN", "STREAM_NAME", "STREAM_OFFSET") values ('orders', '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), '<table>', '<check>', cast(null as varchar), 'passed', 0, cast(null as varchar), 0, '<stream>', '<offset>');
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_STREAM_SAT_ORDER_OWNER" where 0 = 1;
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_STREAM_SAT_ORDER_OWNER__LINK_ORDER_CUSTOMER" where 0 = 1;
commit;

-- record
insert into "SHOP"."HUBLINE_LOADS" ("SOURCE", "BATCH_ID", "LOAD_TS", "TABLE_NAME", "STAGED", "DISTINCT_KEYS", "INSERTED", "TOTAL", "LATE", "RESTATED") values ('orders', '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), '<table>', 0, 0, 0, 0, 0, 0);
insert into "SHOP"."HUBLINE_BATCH_LOG" ("SOURCE", "EVENT", "BATCH_ID", "LOAD_TS", "STATUS", "ORIGIN", "ROW_COUNT", "REJECTED", "APPLIED_TS", "FINGERPRINT", "STAGE", "STREAM_OFFSET", "RECORDED_TS") values ('orders', 0, '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), 'passed', '<origin>', 0, 0, cast(null as timestamp_ntz(6)), cast(null as varchar), cast(null as varchar), cast(null as varchar), to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'));
