-- stage
create transient table if not exists "SHOP"."HUBLINE_LOCK_SOURCE_CUSTOMERS" data_retention_time_in_days = 0 as select true as "TAKEN";
-- On a session of its own, in a transaction that lasts as long as the batch:
update "SHOP"."HUBLINE_LOCK_SOURCE_CUSTOMERS" set "TAKEN" = true;
create transient table "SHOP"."HUBLINE_WORK_INPUT" ("CUSTOMER_ID" varchar, "PHONE" varchar, "VERIFIED" boolean) data_retention_time_in_days = 0 default_ddl_collation = '';
create temporary stage "SHOP"."HUBLINE_WORK_INPUT_FILES";
put 'file://<temporary folder>/*' '@"SHOP"."HUBLINE_WORK_INPUT_FILES"' auto_compress = false overwrite = true;
copy into "SHOP"."HUBLINE_WORK_INPUT" from '@"SHOP"."HUBLINE_WORK_INPUT_FILES"' file_format = (type = csv compression = gzip field_optionally_enclosed_by = '"' escape_unenclosed_field = none null_if = () empty_field_as_null = true error_on_column_count_mismatch = false binary_format = hex date_format = 'YYYY-MM-DD' timestamp_format = 'YYYY-MM-DD HH24:MI:SS.FF6') on_error = abort_statement;
drop stage if exists "SHOP"."HUBLINE_WORK_INPUT_FILES";
create transient table "SHOP"."HUBLINE_WORK_STAGE" as select
  "CUSTOMER_ID",
  "PHONE",
  "VERIFIED",
  "_PART0_CUSTOMER",
  case when "_PART0_CUSTOMER" is not null then md5_binary(coalesce(replace(replace("_PART0_CUSTOMER", '\\', '\\\\'), '|', '\\p'), '')) else to_binary('00000000000000000000000000000000', 'HEX') end as "_ROLE_CUSTOMER",
  md5_binary(case when "VERIFIED" is null then rtrim(coalesce(case when "PHONE" = '' then '\\e' else replace(replace("PHONE", '\\', '\\\\'), '|', '\\p') end, ''), '|') else concat(
    coalesce(case when "PHONE" = '' then '\\e' else replace(replace("PHONE", '\\', '\\\\'), '|', '\\p') end, ''),
    '||',
    coalesce(case when "VERIFIED" then 'true' when not ("VERIFIED") then 'false' end, '')
  ) end) as "_DIFF_SAT_PHONES"
from (
  select
    "CUSTOMER_ID",
    "PHONE",
    "VERIFIED",
    case when '' <> "_TRIMMED_PART0_CUSTOMER" then translate("_TRIMMED_PART0_CUSTOMER", 'abcdefghijklmnopqrstuvwxyzàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿāăąćĉċčďđēĕėęěĝğġģĥħĩīĭįĳĵķĺļľŀłńņňŋōŏőœŕŗřśŝşšţťŧũūŭůűųŵŷźżžơưșțάέήίαβγδεζηθικλμνξοπρστυφχψωϊϋόύώабвгдежзийклмнопрстуфхцчшщъыьэюяѐёђѓєѕіїјљњћќѝўџґạảấầẩẫậắằẳẵặẹẻẽếềểễệỉịọỏốồổỗộớờởỡợụủứừửữựỳỵỷỹς', 'ABCDEFGHIJKLMNOPQRSTUVWXYZÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞŸĀĂĄĆĈĊČĎĐĒĔĖĘĚĜĞĠĢĤĦĨĪĬĮĲĴĶĹĻĽĿŁŃŅŇŊŌŎŐŒŔŖŘŚŜŞŠŢŤŦŨŪŬŮŰŲŴŶŹŻŽƠƯȘȚΆΈΉΊΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩΪΫΌΎΏАБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯЀЁЂЃЄЅІЇЈЉЊЋЌЍЎЏҐẠẢẤẦẨẪẬẮẰẲẴẶẸẺẼẾỀỂỄỆỈỊỌỎỐỒỔỖỘỚỜỞỠỢỤỦỨỪỬỮỰỲỴỶỸΣ') end as "_PART0_CUSTOMER"
  from (
    select
      "CUSTOMER_ID",
      "PHONE",
      "VERIFIED",
      trim("CUSTOMER_ID", '\t\n\r \u00a0') as "_TRIMMED_PART0_CUSTOMER"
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
        not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_CUSTOMER")
        and (
          "STAGE"."PHONE" is not null
          or "STAGE"."VERIFIED" is not null
        )
      )
      or (
        not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_CUSTOMER")
        and (1 = 0)
      )
    ) then 1 end) as "TOTALS_1",
    count(case when to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_CUSTOMER" then 1 end) as "TOTALS_2",
    count(case when to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_CUSTOMER" then 1 end) as "TOTALS_3",
    count(case when to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_CUSTOMER" then 1 end) as "TOTALS_4"
  from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
) "TOTALS"
  cross join (
    select count(distinct "STAGE"."_ROLE_CUSTOMER") as "KEYS_0_0"
    from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
  ) "KEYS_0";

-- prepare sat_phones
create transient table "SHOP"."HUBLINE_WORK_SAT_PHONES" as select
  "M"."CUSTOMER_HK",
  "M"."APPLIED_TS",
  "M"."APPLIED_SEQ",
  "S"."_SET" as "HASHDIFF",
  "M"."PHONE",
  "M"."VERIFIED"
from (
  select distinct *
  from (
    select
      "STAGE"."_ROLE_CUSTOMER" as "CUSTOMER_HK",
      to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "APPLIED_TS",
      cast(0 as number(19,0)) as "APPLIED_SEQ",
      "STAGE"."_DIFF_SAT_PHONES" as "HASHDIFF",
      "STAGE"."PHONE" as "PHONE",
      "STAGE"."VERIFIED" as "VERIFIED"
    from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
    where to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_CUSTOMER"
  ) "D"
) "M"
  join (
    select
      "CUSTOMER_HK",
      "APPLIED_TS",
      "APPLIED_SEQ",
      md5_binary(case when count(hex_encode("HASHDIFF", 0)) > 0 then listagg(distinct hex_encode("HASHDIFF", 0), '||') within group (order by hex_encode("HASHDIFF", 0)) end) as "_SET"
    from (
      select
        "STAGE"."_ROLE_CUSTOMER" as "CUSTOMER_HK",
        to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "APPLIED_TS",
        cast(0 as number(19,0)) as "APPLIED_SEQ",
        "STAGE"."_DIFF_SAT_PHONES" as "HASHDIFF",
        "STAGE"."PHONE" as "PHONE",
        "STAGE"."VERIFIED" as "VERIFIED"
      from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
      where to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_CUSTOMER"
    ) "D"
    group by "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
  ) "S"
    on (
      "M"."CUSTOMER_HK" = "S"."CUSTOMER_HK"
      and "M"."APPLIED_TS" = "S"."APPLIED_TS"
      and "M"."APPLIED_SEQ" = "S"."APPLIED_SEQ"
    );
create transient table "SHOP"."HUBLINE_WORK_SAT_PHONES_MOVES" as select
  "CUSTOMER_HK",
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
    "CUSTOMER_HK",
    "APPLIED_TS",
    "APPLIED_SEQ",
    "HASHDIFF",
    "_RANK",
    "_BEATEN_RANK",
    "_BEATEN_HASHDIFF",
    "_BEATEN_SETTLED",
    lag("HASHDIFF") over (
      partition by "CUSTOMER_HK"
      order by "APPLIED_TS", "APPLIED_SEQ"
    ) as "_BEFORE",
    max(case when (
      "_SETTLED" = 1
      or "_BEATEN_SETTLED" = 1
    ) then 1 else 0 end) over (
      partition by "CUSTOMER_HK"
      order by "APPLIED_TS" desc, "APPLIED_SEQ" desc
      rows between unbounded preceding and current row
    ) as "_FOLLOWED"
  from (
    select
      "CUSTOMER_HK",
      "APPLIED_TS",
      "APPLIED_SEQ",
      "HASHDIFF",
      "_RANK",
      "_SETTLED",
      row_number() over (
        partition by "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ) as "_PLACE",
      coalesce(lead("_RANK") over (
        partition by "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ), 0) as "_BEATEN_RANK",
      lead("HASHDIFF") over (
        partition by "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ) as "_BEATEN_HASHDIFF",
      coalesce(lead("_SETTLED") over (
        partition by "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ), 0) as "_BEATEN_SETTLED"
    from (
      select
        "CUSTOMER_HK",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "HASHDIFF",
        to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
        3 as "_RANK",
        0 as "_SETTLED"
      from (
        select distinct "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
        from "SHOP"."HUBLINE_WORK_SAT_PHONES" "D"
      ) "S"
      union all
      select distinct
        "CUSTOMER_HK",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "HASHDIFF",
        "LOAD_TS",
        2 as "_RANK",
        case when (1 = 1) then 1 else 0 end as "_SETTLED"
      from "SHOP"."SAT_PHONES" "T"
      where (
        ("T"."RECORD_SOURCE" is distinct from 'GHOST')
        and exists (
          select 1
          from (
            select distinct "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
            from "SHOP"."HUBLINE_WORK_SAT_PHONES" "D"
          ) "OTHER"
          where "OTHER"."CUSTOMER_HK" = "T"."CUSTOMER_HK"
        )
      )
      union all
      select distinct
        "CUSTOMER_HK",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "HASHDIFF",
        "LOAD_TS",
        1 as "_RANK",
        case when (1 = 1) then 1 else 0 end as "_SETTLED"
      from "SHOP"."SAT_PHONES_SEEN" "T"
      where (
        "T"."APPLIED_TS" >= to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6')
        and exists (
          select 1
          from (
            select distinct "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
            from "SHOP"."HUBLINE_WORK_SAT_PHONES" "D"
          ) "OTHER"
          where "OTHER"."CUSTOMER_HK" = "T"."CUSTOMER_HK"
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

-- prepare sat_roster
create transient table "SHOP"."HUBLINE_WORK_SAT_ROSTER" as select distinct *
from (
  select
    "STAGE"."_ROLE_CUSTOMER" as "CUSTOMER_HK",
    to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "APPLIED_TS",
    cast(0 as number(19,0)) as "APPLIED_SEQ",
    case when (1 = 0) then md5_binary('true') else md5_binary('false') end as "HASHDIFF",
    case when (1 = 0) then true else false end as "IS_DELETED"
  from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
  where to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_CUSTOMER"
) "D";
select count(*)
from (
  select
    "CUSTOMER_HK",
    "APPLIED_TS",
    "APPLIED_SEQ",
    0 as "_STORED"
  from "SHOP"."HUBLINE_WORK_SAT_ROSTER" "C"
  group by "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
  having count(*) > 1
) "COUNTED";
create transient table "SHOP"."HUBLINE_WORK_SAT_ROSTER_CELLS" as select
  "CUSTOMER_HK",
  "_ERA",
  "APPLIED_TS",
  "APPLIED_SEQ",
  max("_NOW") as "_NOW",
  max("_WAS") as "_WAS",
  max("_SETTLED") as "_SETTLED"
from (
  select
    "CUSTOMER_HK",
    1 as "_ERA",
    "APPLIED_TS",
    "APPLIED_SEQ",
    case when "HASHDIFF" = case when (1 = 0) then md5_binary('true') else md5_binary('false') end then 1 else 0 end as "_NOW",
    nullif(0, 0) as "_WAS",
    0 as "_SETTLED"
  from "SHOP"."HUBLINE_WORK_SAT_ROSTER" "S"
  union all
  select
    "CUSTOMER_HK",
    "_ERA",
    "_TIME" as "APPLIED_TS",
    "_SEQUENCE" as "APPLIED_SEQ",
    nullif(0, 0) as "_NOW",
    "_WAS",
    "_SETTLED"
  from (
    select
      "CUSTOMER_HK",
      case when "E"."APPLIED_TS" >= to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') then 1 else 0 end as "_ERA",
      case when "E"."APPLIED_TS" >= to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') then "APPLIED_TS" else to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') end as "_TIME",
      case when "E"."APPLIED_TS" >= to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') then "APPLIED_SEQ" else cast(0 as number(19,0)) end as "_SEQUENCE",
      case when "HASHDIFF" = case when (1 = 0) then md5_binary('true') else md5_binary('false') end then 1 else 0 end as "_WAS",
      case when (1 = 1) then 1 else 0 end as "_SETTLED",
      row_number() over (
        partition by
          "CUSTOMER_HK",
          case when "E"."APPLIED_TS" >= to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') then 1 else 0 end,
          case when "E"."APPLIED_TS" >= to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') then "APPLIED_TS" else to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') end,
          case when "E"."APPLIED_TS" >= to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') then "APPLIED_SEQ" else cast(0 as number(19,0)) end
        order by "APPLIED_TS" desc, "APPLIED_SEQ" desc, "_RANK" desc, "LOAD_TS" desc
      ) as "_PLACE"
    from (
      select
        "T"."CUSTOMER_HK",
        "T"."APPLIED_TS",
        "T"."APPLIED_SEQ",
        "T"."HASHDIFF",
        "T"."LOAD_TS",
        2 as "_RANK"
      from "SHOP"."SAT_ROSTER" "T"
      where ("T"."RECORD_SOURCE" is distinct from 'GHOST')
      union all
      select
        "T"."CUSTOMER_HK",
        "T"."APPLIED_TS",
        "T"."APPLIED_SEQ",
        "T"."HASHDIFF",
        "T"."LOAD_TS",
        1 as "_RANK"
      from "SHOP"."SAT_ROSTER_SEEN" "T"
      where "T"."APPLIED_TS" >= to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6')
    ) "E"
  ) "R"
  where "_PLACE" = 1
  union all
  select
    to_binary('00000000000000000000000000000000', 'HEX') as "CUSTOMER_HK",
    1 as "_ERA",
    to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "APPLIED_TS",
    cast(0 as number(19,0)) as "APPLIED_SEQ",
    0 as "_NOW",
    nullif(0, 0) as "_WAS",
    0 as "_SETTLED"
) "U"
group by "CUSTOMER_HK", "_ERA", "APPLIED_TS", "APPLIED_SEQ";
create transient table "SHOP"."HUBLINE_WORK_SAT_ROSTER_SIGHTINGS" as select
  "CUSTOMER_HK",
  "APPLIED_TS",
  "APPLIED_SEQ",
  case when max("_PRESENT") = 0 then md5_binary('true') else md5_binary('false') end as "HASHDIFF",
  case when max("_PRESENT") = 0 then true else false end as "IS_DELETED",
  max("_LATE") as "_LATE",
  max("_RESTATED") as "_RESTATED"
from (
  select
    "CUSTOMER_HK",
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
  from "SHOP"."HUBLINE_WORK_SAT_ROSTER_CELLS" "C"
    join (
      select
        "_ERA",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "_STAGED",
        "_KNOWN",
        lead("APPLIED_TS") over (order by "_ERA", "APPLIED_TS", "APPLIED_SEQ") as "_NEXT_TIME",
        lead("APPLIED_SEQ") over (order by "_ERA", "APPLIED_TS", "APPLIED_SEQ") as "_NEXT_SEQUENCE",
        lead("_STAGED") over (order by "_ERA", "APPLIED_TS", "APPLIED_SEQ") as "_NEXT_STAGED",
        max(case when (
          "_ERA" = 1
          and "_KNOWN" = 1
        ) then 1 else 0 end) over (
          order by "APPLIED_TS" desc, "APPLIED_SEQ" desc
          rows between unbounded preceding and current row
        ) as "_FOLLOWED"
      from (
        select
          "_ERA",
          "APPLIED_TS",
          "APPLIED_SEQ",
          max(case when "_NOW" is not null then 1 else 0 end) as "_STAGED",
          max("_SETTLED") as "_KNOWN"
        from "SHOP"."HUBLINE_WORK_SAT_ROSTER_CELLS" "C"
        group by "_ERA", "APPLIED_TS", "APPLIED_SEQ"
      ) "G"
    ) "P"
      on (
        "C"."_ERA" = "P"."_ERA"
        and "C"."APPLIED_TS" = "P"."APPLIED_TS"
        and "C"."APPLIED_SEQ" = "P"."APPLIED_SEQ"
      )
  where "C"."_ERA" = 1
  union all
  select
    "CUSTOMER_HK",
    "_NEXT_TIME" as "APPLIED_TS",
    "_NEXT_SEQUENCE" as "APPLIED_SEQ",
    0 as "_PRESENT",
    1 as "_WANTED",
    0 as "_LATE",
    0 as "_RESTATED"
  from "SHOP"."HUBLINE_WORK_SAT_ROSTER_CELLS" "C"
    join (
      select
        "_ERA",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "_STAGED",
        "_KNOWN",
        lead("APPLIED_TS") over (order by "_ERA", "APPLIED_TS", "APPLIED_SEQ") as "_NEXT_TIME",
        lead("APPLIED_SEQ") over (order by "_ERA", "APPLIED_TS", "APPLIED_SEQ") as "_NEXT_SEQUENCE",
        lead("_STAGED") over (order by "_ERA", "APPLIED_TS", "APPLIED_SEQ") as "_NEXT_STAGED",
        max(case when (
          "_ERA" = 1
          and "_KNOWN" = 1
        ) then 1 else 0 end) over (
          order by "APPLIED_TS" desc, "APPLIED_SEQ" desc
          rows between unbounded preceding and current row
        ) as "_FOLLOWED"
      from (
        select
          "_ERA",
          "APPLIED_TS",
          "APPLIED_SEQ",
          max(case when "_NOW" is not null then 1 else 0 end) as "_STAGED",
          max("_SETTLED") as "_KNOWN"
        from "SHOP"."HUBLINE_WORK_SAT_ROSTER_CELLS" "C"
        group by "_ERA", "APPLIED_TS", "APPLIED_SEQ"
      ) "G"
    ) "P"
      on (
        "C"."_ERA" = "P"."_ERA"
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
where to_binary('00000000000000000000000000000000', 'HEX') <> "CUSTOMER_HK"
group by "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
having max("_WANTED") = 1;
create transient table "SHOP"."HUBLINE_WORK_SAT_ROSTER_MOVES" as select
  "CUSTOMER_HK",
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
    "CUSTOMER_HK",
    "APPLIED_TS",
    "APPLIED_SEQ",
    "HASHDIFF",
    "_RANK",
    "_BEATEN_RANK",
    "_BEATEN_HASHDIFF",
    "_BEATEN_SETTLED",
    lag("HASHDIFF") over (
      partition by "CUSTOMER_HK"
      order by "APPLIED_TS", "APPLIED_SEQ"
    ) as "_BEFORE",
    max(case when (
      "_SETTLED" = 1
      or "_BEATEN_SETTLED" = 1
    ) then 1 else 0 end) over (
      partition by "CUSTOMER_HK"
      order by "APPLIED_TS" desc, "APPLIED_SEQ" desc
      rows between unbounded preceding and current row
    ) as "_FOLLOWED"
  from (
    select
      "CUSTOMER_HK",
      "APPLIED_TS",
      "APPLIED_SEQ",
      "HASHDIFF",
      "_RANK",
      "_SETTLED",
      row_number() over (
        partition by "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ) as "_PLACE",
      coalesce(lead("_RANK") over (
        partition by "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ), 0) as "_BEATEN_RANK",
      lead("HASHDIFF") over (
        partition by "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ) as "_BEATEN_HASHDIFF",
      coalesce(lead("_SETTLED") over (
        partition by "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
        order by "_RANK" desc, "LOAD_TS" desc
      ), 0) as "_BEATEN_SETTLED"
    from (
      select
        "CUSTOMER_HK",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "HASHDIFF",
        to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
        3 as "_RANK",
        0 as "_SETTLED"
      from "SHOP"."HUBLINE_WORK_SAT_ROSTER_SIGHTINGS" "S"
      union all
      select
        "CUSTOMER_HK",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "HASHDIFF",
        "LOAD_TS",
        2 as "_RANK",
        case when (1 = 1) then 1 else 0 end as "_SETTLED"
      from "SHOP"."SAT_ROSTER" "T"
      where (
        ("T"."RECORD_SOURCE" is distinct from 'GHOST')
        and exists (
          select 1
          from "SHOP"."HUBLINE_WORK_SAT_ROSTER_SIGHTINGS" "OTHER"
          where "OTHER"."CUSTOMER_HK" = "T"."CUSTOMER_HK"
        )
      )
      union all
      select
        "CUSTOMER_HK",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "HASHDIFF",
        "LOAD_TS",
        1 as "_RANK",
        case when (1 = 1) then 1 else 0 end as "_SETTLED"
      from "SHOP"."SAT_ROSTER_SEEN" "T"
      where (
        "T"."APPLIED_TS" >= to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6')
        and exists (
          select 1
          from "SHOP"."HUBLINE_WORK_SAT_ROSTER_SIGHTINGS" "OTHER"
          where "OTHER"."CUSTOMER_HK" = "T"."CUSTOMER_HK"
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
insert into "SHOP"."HUBLINE_BATCH_LOG" ("SOURCE", "EVENT", "BATCH_ID", "LOAD_TS", "STATUS", "ORIGIN", "ROW_COUNT", "REJECTED", "APPLIED_TS", "FINGERPRINT", "STAGE", "STREAM_OFFSET", "RECORDED_TS") values ('customers', 0, '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), 'started', '<origin>', 0, 0, cast(null as timestamp_ntz(6)), cast(null as varchar), cast(null as varchar), cast(null as varchar), to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'));

-- load hub_customer
begin;
update "SHOP"."HUBLINE_LOCK_HUB_CUSTOMER" set "TAKEN" = true;
merge into "SHOP"."HUB_CUSTOMER" as "STORED" using (select
  "R"."CUSTOMER_HK",
  "R"."CUSTOMER_ID",
  to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
  'customers' as "RECORD_SOURCE",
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

-- load sat_phones
insert into "SHOP"."SAT_PHONES" ("CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF", "PHONE", "VERIFIED", "LOAD_TS", "RECORD_SOURCE", "BATCH_ID") select
  "R"."CUSTOMER_HK",
  "R"."APPLIED_TS",
  "R"."APPLIED_SEQ",
  "R"."HASHDIFF",
  "R"."PHONE",
  "R"."VERIFIED",
  to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
  'customers' as "RECORD_SOURCE",
  '<batch id>' as "BATCH_ID"
from (
  select
    "S"."CUSTOMER_HK",
    "S"."APPLIED_TS",
    "S"."APPLIED_SEQ",
    "S"."HASHDIFF",
    "S"."PHONE",
    "S"."VERIFIED"
  from "SHOP"."HUBLINE_WORK_SAT_PHONES" "S"
  where exists (
    select 1
    from (
      select "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
      from "SHOP"."HUBLINE_WORK_SAT_PHONES_MOVES" "F"
      where (
        "_TO_SATELLITE" = 1
        and "_STAGED" = 1
      )
    ) "OTHER"
    where (
      "OTHER"."CUSTOMER_HK" = "S"."CUSTOMER_HK"
      and "OTHER"."APPLIED_TS" = "S"."APPLIED_TS"
      and "OTHER"."APPLIED_SEQ" = "S"."APPLIED_SEQ"
    )
  )
  union all
  select distinct
    "M"."CUSTOMER_HK",
    "M"."APPLIED_TS",
    "M"."APPLIED_SEQ",
    "M"."HASHDIFF",
    "T"."PHONE",
    "T"."VERIFIED"
  from (
    select "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
    from "SHOP"."HUBLINE_WORK_SAT_PHONES_MOVES" "F"
    where (
      "_TO_SATELLITE" = 1
      and not ("_STAGED" = 1)
    )
  ) "M"
    join "SHOP"."SAT_PHONES" "T"
      on (
        "M"."CUSTOMER_HK" = "T"."CUSTOMER_HK"
        and "M"."HASHDIFF" = "T"."HASHDIFF"
      )
) "R";
insert into "SHOP"."SAT_PHONES_SEEN" ("CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF", "LOAD_TS", "RECORD_SOURCE", "BATCH_ID") select
  "R"."CUSTOMER_HK",
  "R"."APPLIED_TS",
  "R"."APPLIED_SEQ",
  "R"."HASHDIFF",
  to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
  'customers' as "RECORD_SOURCE",
  '<batch id>' as "BATCH_ID"
from (
  select "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
  from "SHOP"."HUBLINE_WORK_SAT_PHONES_MOVES" "F"
  where "_TO_SEEN" = 1
) "R";

-- load sat_roster
insert into "SHOP"."SAT_ROSTER" ("CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF", "IS_DELETED", "LOAD_TS", "RECORD_SOURCE", "BATCH_ID") select
  "R"."CUSTOMER_HK",
  "R"."APPLIED_TS",
  "R"."APPLIED_SEQ",
  "R"."HASHDIFF",
  "R"."IS_DELETED",
  to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
  'customers' as "RECORD_SOURCE",
  '<batch id>' as "BATCH_ID"
from (
  select
    "S"."CUSTOMER_HK",
    "S"."APPLIED_TS",
    "S"."APPLIED_SEQ",
    "S"."HASHDIFF",
    "S"."IS_DELETED"
  from "SHOP"."HUBLINE_WORK_SAT_ROSTER_SIGHTINGS" "S"
  where exists (
    select 1
    from (
      select "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
      from "SHOP"."HUBLINE_WORK_SAT_ROSTER_MOVES" "F"
      where (
        "_TO_SATELLITE" = 1
        and "_STAGED" = 1
      )
    ) "OTHER"
    where (
      "OTHER"."CUSTOMER_HK" = "S"."CUSTOMER_HK"
      and "OTHER"."APPLIED_TS" = "S"."APPLIED_TS"
      and "OTHER"."APPLIED_SEQ" = "S"."APPLIED_SEQ"
    )
  )
  union all
  select distinct
    "M"."CUSTOMER_HK",
    "M"."APPLIED_TS",
    "M"."APPLIED_SEQ",
    "M"."HASHDIFF",
    "T"."IS_DELETED"
  from (
    select "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
    from "SHOP"."HUBLINE_WORK_SAT_ROSTER_MOVES" "F"
    where (
      "_TO_SATELLITE" = 1
      and not ("_STAGED" = 1)
    )
  ) "M"
    join "SHOP"."SAT_ROSTER" "T"
      on (
        "M"."CUSTOMER_HK" = "T"."CUSTOMER_HK"
        and "M"."HASHDIFF" = "T"."HASHDIFF"
      )
) "R";
insert into "SHOP"."SAT_ROSTER_SEEN" ("CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF", "LOAD_TS", "RECORD_SOURCE", "BATCH_ID") select
  "R"."CUSTOMER_HK",
  "R"."APPLIED_TS",
  "R"."APPLIED_SEQ",
  "R"."HASHDIFF",
  to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "LOAD_TS",
  'customers' as "RECORD_SOURCE",
  '<batch id>' as "BATCH_ID"
from (
  select "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
  from "SHOP"."HUBLINE_WORK_SAT_ROSTER_MOVES" "F"
  where "_TO_SEEN" = 1
) "R";

-- reject
insert into "SHOP"."HUBLINE_REJECTS" ("SOURCE", "BATCH_ID", "LOAD_TS", "TABLE_NAME", "REASON", "CONTENT") select
  'customers' as "_0",
  '<batch id>' as "_1",
  to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6') as "_2",
  case when (
    not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_CUSTOMER")
    and (
      "STAGE"."PHONE" is not null
      or "STAGE"."VERIFIED" is not null
    )
  ) then 'sat_phones' when (
    not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_CUSTOMER")
    and (1 = 0)
  ) then 'sat_roster' end as "_3",
  case when (
    not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_CUSTOMER")
    and (
      "STAGE"."PHONE" is not null
      or "STAGE"."VERIFIED" is not null
    )
  ) then 'missing key' when (
    not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_CUSTOMER")
    and (1 = 0)
  ) then 'missing key' end as "_4",
  to_json(object_construct_keep_null(
    'customer_id',
    "STAGE"."CUSTOMER_ID",
    'phone',
    "STAGE"."PHONE",
    'verified',
    case when "STAGE"."VERIFIED" then 'true' when not ("STAGE"."VERIFIED") then 'false' end
  )) as "_5"
from "SHOP"."HUBLINE_WORK_STAGE" "STAGE"
where (
  (
    (
      not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_CUSTOMER")
      and (
        "STAGE"."PHONE" is not null
        or "STAGE"."VERIFIED" is not null
      )
    )
    or (
      not (to_binary('00000000000000000000000000000000', 'HEX') <> "STAGE"."_ROLE_CUSTOMER")
      and (1 = 0)
    )
  )
  and not exists (
    select 1
    from "SHOP"."HUBLINE_REJECTS" "J"
    where (
      "J"."SOURCE" = 'customers'
      and "J"."BATCH_ID" = '<batch id>'
    )
  )
);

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
      and "RECORD_SOURCE" = 'customers'
    ) then 1 end) as "_1"
  from "SHOP"."HUB_CUSTOMER" "T"
) "M";
insert into "SHOP"."HUBLINE_CHECKS" ("SOURCE", "BATCH_ID", "LOAD_TS", "TABLE_NAME", "CHECK_NAME", "PARENT", "STATUS", "ERRORS", "SAMPLE", "RUN", "STREAM_NAME", "STREAM_OFFSET") values ('customers', '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), '<table>', '<check>', cast(null as varchar), 'passed', 0, cast(null as varchar), 0, '<stream>', '<offset>');
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_STREAM_HUB_CUSTOMER" where 0 = 1;
commit;

-- check sat_phones
show streams like 'HUBLINE_STREAM_SAT_PHONES' in schema "SHOP";
select system$stream_has_data('"SHOP"."HUBLINE_STREAM_SAT_PHONES"');
show streams like 'HUBLINE_STREAM_SAT_PHONES__HUB_CUSTOMER' in schema "SHOP";
select system$stream_has_data('"SHOP"."HUBLINE_STREAM_SAT_PHONES__HUB_CUSTOMER"');
begin;
select
  0 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from (
  select "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
  from (
    select
      "CUSTOMER_HK",
      "APPLIED_TS",
      "APPLIED_SEQ",
      "HASHDIFF",
      "_STORED",
      max(case when "_STORED" = 1 then "HASHDIFF" end) over (partition by "CUSTOMER_HK", "_REIGN") as "_IN_FORCE"
    from (
      select
        "CUSTOMER_HK",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "HASHDIFF",
        "_STORED",
        count(case when "_STORED" = 1 then "_STORED" end) over (
          partition by "CUSTOMER_HK"
          order by "APPLIED_TS", "APPLIED_SEQ", "_STORED" desc, "LOAD_TS"
          rows between unbounded preceding and current row
        ) as "_REIGN"
      from (
        select
          "CUSTOMER_HK",
          "APPLIED_TS",
          "APPLIED_SEQ",
          "HASHDIFF",
          1 as "_STORED",
          "LOAD_TS"
        from "SHOP"."SAT_PHONES" "T"
        where (
          ("T"."RECORD_SOURCE" is distinct from 'GHOST')
          and exists (
            select 1
            from (
              select distinct "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
              from "SHOP"."HUBLINE_WORK_SAT_PHONES" "D"
            ) "OTHER"
            where "OTHER"."CUSTOMER_HK" = "T"."CUSTOMER_HK"
          )
        )
        union all
        select
          "CUSTOMER_HK",
          "APPLIED_TS",
          "APPLIED_SEQ",
          "HASHDIFF",
          0 as "_STORED",
          cast(null as timestamp_ntz(6)) as "LOAD_TS"
        from (
          select distinct "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "HASHDIFF"
          from "SHOP"."HUBLINE_WORK_SAT_PHONES" "D"
        ) "S"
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
  select "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "LOAD_TS"
  from "SHOP"."SAT_PHONES" "T"
  where exists (
    select 1
    from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_SAT_PHONES") "OTHER"
    where (
      "OTHER"."CUSTOMER_HK" = "T"."CUSTOMER_HK"
      and "OTHER"."APPLIED_TS" = "T"."APPLIED_TS"
      and "OTHER"."APPLIED_SEQ" = "T"."APPLIED_SEQ"
      and "OTHER"."LOAD_TS" = "T"."LOAD_TS"
    )
  )
  group by
    "CUSTOMER_HK",
    "APPLIED_TS",
    "APPLIED_SEQ",
    "LOAD_TS",
    "PHONE",
    "VERIFIED"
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
      and "RECORD_SOURCE" = 'customers'
    ) then 1 end) as "_1"
  from "SHOP"."SAT_PHONES" "T"
) "M";
select
  0 as "_PLACE",
  "M".*
from (select count(*)
from (
  select
    "C"."CUSTOMER_HK" as "_MISSING",
    "C"."BATCH_ID",
    "C"."LOAD_TS"
  from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_SAT_PHONES__HUB_CUSTOMER") "C"
    left outer join "SHOP"."HUB_CUSTOMER" "P"
      on "P"."CUSTOMER_HK" = "C"."CUSTOMER_HK"
  where "P"."CUSTOMER_HK" is null
) "COUNTED") "M";
insert into "SHOP"."HUBLINE_CHECKS" ("SOURCE", "BATCH_ID", "LOAD_TS", "TABLE_NAME", "CHECK_NAME", "PARENT", "STATUS", "ERRORS", "SAMPLE", "RUN", "STREAM_NAME", "STREAM_OFFSET") values ('customers', '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), '<table>', '<check>', cast(null as varchar), 'passed', 0, cast(null as varchar), 0, '<stream>', '<offset>');
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_STREAM_SAT_PHONES" where 0 = 1;
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_STREAM_SAT_PHONES__HUB_CUSTOMER" where 0 = 1;
commit;

-- check sat_roster
show streams like 'HUBLINE_STREAM_SAT_ROSTER' in schema "SHOP";
select system$stream_has_data('"SHOP"."HUBLINE_STREAM_SAT_ROSTER"');
show streams like 'HUBLINE_STREAM_SAT_ROSTER__HUB_CUSTOMER' in schema "SHOP";
select system$stream_has_data('"SHOP"."HUBLINE_STREAM_SAT_ROSTER__HUB_CUSTOMER"');
begin;
select
  0 as "_PLACE",
  "M".*,
  0 as "_1"
from (select count(*)
from (
  select "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ"
  from (
    select
      "CUSTOMER_HK",
      "APPLIED_TS",
      "APPLIED_SEQ",
      "HASHDIFF",
      "_STORED",
      max(case when "_STORED" = 1 then "HASHDIFF" end) over (partition by "CUSTOMER_HK", "_REIGN") as "_IN_FORCE"
    from (
      select
        "CUSTOMER_HK",
        "APPLIED_TS",
        "APPLIED_SEQ",
        "HASHDIFF",
        "_STORED",
        count(case when "_STORED" = 1 then "_STORED" end) over (
          partition by "CUSTOMER_HK"
          order by "APPLIED_TS", "APPLIED_SEQ", "_STORED" desc, "LOAD_TS"
          rows between unbounded preceding and current row
        ) as "_REIGN"
      from (
        select
          "CUSTOMER_HK",
          "APPLIED_TS",
          "APPLIED_SEQ",
          "HASHDIFF",
          1 as "_STORED",
          "LOAD_TS"
        from "SHOP"."SAT_ROSTER" "T"
        where (
          ("T"."RECORD_SOURCE" is distinct from 'GHOST')
          and exists (
            select 1
            from "SHOP"."HUBLINE_WORK_SAT_ROSTER_SIGHTINGS" "OTHER"
            where "OTHER"."CUSTOMER_HK" = "T"."CUSTOMER_HK"
          )
        )
        union all
        select
          "CUSTOMER_HK",
          "APPLIED_TS",
          "APPLIED_SEQ",
          "HASHDIFF",
          0 as "_STORED",
          cast(null as timestamp_ntz(6)) as "LOAD_TS"
        from "SHOP"."HUBLINE_WORK_SAT_ROSTER_SIGHTINGS" "S"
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
  select "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "LOAD_TS"
  from "SHOP"."SAT_ROSTER" "T"
  where exists (
    select 1
    from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_SAT_ROSTER") "OTHER"
    where (
      "OTHER"."CUSTOMER_HK" = "T"."CUSTOMER_HK"
      and "OTHER"."APPLIED_TS" = "T"."APPLIED_TS"
      and "OTHER"."APPLIED_SEQ" = "T"."APPLIED_SEQ"
      and "OTHER"."LOAD_TS" = "T"."LOAD_TS"
    )
  )
  group by "CUSTOMER_HK", "APPLIED_TS", "APPLIED_SEQ", "LOAD_TS"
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
      and "RECORD_SOURCE" = 'customers'
    ) then 1 end) as "_1"
  from "SHOP"."SAT_ROSTER" "T"
) "M";
select
  0 as "_PLACE",
  "M".*
from (select count(*)
from (
  select
    "C"."CUSTOMER_HK" as "_MISSING",
    "C"."BATCH_ID",
    "C"."LOAD_TS"
  from (select * exclude (metadata$action, metadata$isupdate, metadata$row_id) from "SHOP"."HUBLINE_STREAM_SAT_ROSTER__HUB_CUSTOMER") "C"
    left outer join "SHOP"."HUB_CUSTOMER" "P"
      on "P"."CUSTOMER_HK" = "C"."CUSTOMER_HK"
  where "P"."CUSTOMER_HK" is null
) "COUNTED") "M";
insert into "SHOP"."HUBLINE_CHECKS" ("SOURCE", "BATCH_ID", "LOAD_TS", "TABLE_NAME", "CHECK_NAME", "PARENT", "STATUS", "ERRORS", "SAMPLE", "RUN", "STREAM_NAME", "STREAM_OFFSET") values ('customers', '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), '<table>', '<check>', cast(null as varchar), 'passed', 0, cast(null as varchar), 0, '<stream>', '<offset>');
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_STREAM_SAT_ROSTER" where 0 = 1;
insert into "SHOP"."HUBLINE_STREAM_SINK" select true from "SHOP"."HUBLINE_STREAM_SAT_ROSTER__HUB_CUSTOMER" where 0 = 1;
commit;

-- record
insert into "SHOP"."HUBLINE_LOADS" ("SOURCE", "BATCH_ID", "LOAD_TS", "TABLE_NAME", "STAGED", "DISTINCT_KEYS", "INSERTED", "TOTAL", "LATE", "RESTATED") values ('customers', '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), '<table>', 0, 0, 0, 0, 0, 0);
insert into "SHOP"."HUBLINE_BATCH_LOG" ("SOURCE", "EVENT", "BATCH_ID", "LOAD_TS", "STATUS", "ORIGIN", "ROW_COUNT", "REJECTED", "APPLIED_TS", "FINGERPRINT", "STAGE", "STREAM_OFFSET", "RECORDED_TS") values ('customers', 0, '<batch id>', to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'), 'passed', '<origin>', 0, 0, cast(null as timestamp_ntz(6)), cast(null as varchar), cast(null as varchar), cast(null as varchar), to_timestamp_ntz('2000-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6'));
