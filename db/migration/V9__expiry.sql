-- How far expiry has come. It has one row, which is kept in the database so that a backup carries it.
create table expiry (
    only_row           boolean primary key default true check (only_row),
    -- How long any replica has run, by monotonic clocks.
    running_millis     bigint not null default 0,
    -- Data is deleted as if it were this time, under these settings.
    as_of              timestamptz not null,
    raw_days           int not null,
    rollup_months      int not null,
    -- A leap that waits out its grace period, and running_millis when it was first seen.
    held_as_of         timestamptz,
    held_raw_days      int,
    held_rollup_months int,
    held_since_millis  bigint
);

-- The first start after an upgrade may already have a wrong clock or setting, so neither is asked. 0.1.0 kept a
-- partition for each day and month from its cut-offs until three days ahead, and their names say where it stood.
with partitions as (
    select split_part(relname, '_', 1) as parent, to_date(right(relname, 8), 'YYYYMMDD') as first_day
    from pg_class
    where relnamespace = (select oid from pg_namespace where nspname = current_schema())
      and relname ~ '^(batches|rollups)_\d{8}$'),
days as (
    select max(first_day) filter (where parent = 'batches') - 3 as last_run,
           min(first_day) filter (where parent = 'batches') as raw_start,
           min(first_day) filter (where parent = 'rollups') as rollup_start
    from partitions)
insert into expiry (as_of, raw_days, rollup_months)
select (last_run + time '23:59') at time zone 'UTC',
       last_run - raw_start,
       12 * (extract(year from last_run) - extract(year from rollup_start))
           + extract(month from last_run) - extract(month from rollup_start)
from days
where raw_start is not null and rollup_start is not null;
