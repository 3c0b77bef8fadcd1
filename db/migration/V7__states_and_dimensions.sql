-- Process states, exits, builds and attributes, and the rollups that hold them.
--
-- The renamed columns also fence off replicas of 0.1.0 during a rolling upgrade: their commits and rollup passes fail
-- whole, and devices send again, where they would otherwise count by the old rules.

alter table sessions
    add build                    text,
    add attributes               jsonb,
    add reports_low_memory_kills boolean,
    add anon_peak_bytes          bigint,
    add exit_reason              text,
    add exit_state               text,
    -- The storage format whose rollups count it. SessionUpgrade brings those of format 1 forward.
    add format                   smallint not null default 1;

alter table sessions alter format drop default;

-- A page's sessions seldom send at the same moment, so room for two more versions of a row is enough.
alter table sessions set (fillfactor = 90);

create index on sessions (started_at) where format = 1;

-- Its values 0 and 1, for background and foreground, keep their meaning.
alter table batches rename foreground to state;

-- How its columns are packed. Rows of format 1 stay as they are until they expire.
alter table batches add format smallint not null default 1;

alter table batches alter format drop default;

alter table rollup_queue rename changes to encoded;

-- An entry of format 1 mixes apps, and takes its turn as app 0.
alter table rollup_queue
    add app_number int not null default 0,
    add format     smallint not null default 1;

alter table rollup_queue alter app_number drop default, alter format drop default;

alter table rollups rename dimensions to layout;

alter table rollups add anon_peak bytea, add exits bytea;

alter table rollups alter anon_peak set storage external;

-- Layout 2 was class and version. Layout 3 adds the environment, so that debug builds can be left out, and layout 9 has
-- always known it. A row whose sessions were all of one environment only gets a new key. The others are made from
-- their rows in layout 9, by joining the tallies: a column's tallies add up.
create temporary table old_environments on commit drop as
select app_number, hours, at,
       split_part(cohort, e'\t', 1) || e'\t' || split_part(cohort, e'\t', 2) as cohort,
       min(split_part(cohort, e'\t', 5)) as first, max(split_part(cohort, e'\t', 5)) as last
from rollups where layout = 9
group by 1, 2, 3, 4;

analyze old_environments;

update rollups r set layout = 3, cohort = r.cohort || e'\t' || e.first
from old_environments e
where r.layout = 2 and (r.app_number, r.hours, r.at, r.cohort) = (e.app_number, e.hours, e.at, e.cohort)
  and e.first = e.last;

insert into rollups (app_number, layout, hours, at, cohort,
                     sessions, peak, utilization, screens, native, anon, gc_activity, gc_events, gc_logs)
select r.app_number, 3, r.hours, r.at, e.cohort || e'\t' || split_part(r.cohort, e'\t', 5),
       string_agg(r.sessions, ''), string_agg(r.peak, ''), string_agg(r.utilization, ''), string_agg(r.screens, ''),
       string_agg(r.native, ''), string_agg(r.anon, ''), string_agg(r.gc_activity, ''), string_agg(r.gc_events, ''),
       string_agg(r.gc_logs, '')
from rollups r join old_environments e
    on (r.app_number, r.hours, r.at, split_part(r.cohort, e'\t', 1) || e'\t' || split_part(r.cohort, e'\t', 2))
        = (e.app_number, e.hours, e.at, e.cohort)
where r.layout = 9 and e.first <> e.last
group by 1, 3, 4, 5;

delete from rollups where layout = 2;

-- What was counted as "other" for a value that found its cap full. It moves if the value gets in after all.
create table waiting_values (
    app_number int not null,
    day        timestamptz not null,
    -- The sessions, or for a screen or GC cause the readings, that these changes add.
    traffic    bigint not null,
    dimension  text not null,
    value      text collate "C" not null,
    encoded    bytea not null
);

create index on waiting_values (app_number, day, dimension, value);

create or replace view raw_sessions as
select a.id as app, s.id as session_id, s.started_at, s.origin, s.app_version, s.process, s.environment,
       s.device_class, s.growth_limit_bytes, s.large_heap, s.install_id, s.manufacturer, s.model, s.api_level,
       s.ram_bytes, s.ram_tier, s.foreground, s.peak_bytes, s.oom_kind,
       s.memory_kill and s.oom_kind is null as killed, s.counted, s.key as session_key,
       s.build, s.attributes, s.reports_low_memory_kills, s.anon_peak_bytes,
       case when s.exit_reason is not null and s.oom_kind is not null then 'oom' else s.exit_reason end as exit_reason,
       s.exit_state
from sessions s join apps a on a.number = s.app_number;

-- The n values of a packed column, with null for a missing one. PackedColumn writes it, and docs/storage.md has the format.
create function unpack(packed bytea, n int, format int) returns bigint[]
    language plpgsql immutable strict parallel safe
as $$
declare
    bits   varbit := ('x' || encode(packed, 'hex'))::varbit;
    result bigint[] := array_fill(null::bigint, array[n]);
    -- As in format 1, which has no header.
    p      int := 1;
    mode   int := 1;
    shift  int := 0;
    base   bigint := 0;
    step   bigint := 0;
    narrow int := length(packed) / n * 8;
    wide   int := narrow;
    width  int;
    symbol bigint;
begin
    if format > 1 then
        mode := substring(bits from 1 for 2)::int;
        width := substring(bits from 3 for 6)::int;
        base := substring(bits from 9 for width)::bigint;
        if mode = 3 then
            return array_fill(base, array[n]);
        end if;
        shift := substring(bits from 9 + width for 4)::int;
        p := 13 + width;
        if mode = 2 then
            width := substring(bits from p for 6)::int;
            step := substring(bits from p + 6 for width)::bigint;
            p := p + 6 + width;
        end if;
        narrow := substring(bits from p for 6)::int;
        wide := substring(bits from p + 6 for 6)::int;
        p := p + 12;
    end if;
    result[1] := base;
    width := narrow;
    for i in case mode when 2 then 2 else 1 end .. n loop
        if narrow < wide then
            width := case get_bit(bits, p - 1) when 1 then wide else narrow end;
            p := p + 1;
        end if;
        symbol := substring(bits from p for width)::bigint;
        p := p + width;
        result[i] := case mode
            when 0 then base + (symbol << shift)
            when 1 then base + ((nullif(symbol, 0) - 1) << shift)
            else result[i - 1] + ((((symbol >> 1) # -(symbol & 1)) + step) << shift)
        end;
    end loop;
    return result;
end
$$;

-- "offset 0" has each column unpacked once a batch and not once an event, and only if the query uses it.
create or replace view raw_heap_snapshots as
select s.app, s.session_id, s.origin, s.app_version, s.device_class,
       b.first_at + c.snapshot_at[i] * interval '1 ms' as at,
       c.used_bytes[i] as used_bytes,
       c.used_bytes[i]::float8 / s.growth_limit_bytes as utilization,
       c.committed_bytes[i] as committed_bytes,
       c.state[i] = 1 as foreground,
       split_part(b.names, e'\t', c.screen[i]::int + 1) as screen,
       c.large_object_bytes[i] as large_object_bytes,
       c.native_bytes[i] as native_bytes,
       c.anon_bytes[i] as anon_bytes,
       c.virtual_bytes[i] as virtual_bytes,
       c.threads[i] as threads,
       c.file_descriptors[i] as file_descriptors,
       c.elapsed_millis[i] as elapsed_millis,
       c.collections[i] as collections,
       c.gc_millis[i] as gc_millis,
       c.blocking_collections[i] as blocking_collections,
       c.blocking_gc_millis[i] as blocking_gc_millis,
       c.allocated_bytes[i] as allocated_bytes,
       b.received_at, s.session_key,
       (array['background', 'foreground', 'service', 'cached'])[c.state[i]::int + 1] as state
from raw_sessions s join batches b using (session_key),
   lateral (select unpack(b.snapshot_at, b.snapshot_count, b.format) as snapshot_at,
                   unpack(b.used_bytes, b.snapshot_count, b.format) as used_bytes,
                   unpack(b.committed_bytes, b.snapshot_count, b.format) as committed_bytes,
                   unpack(b.state, b.snapshot_count, b.format) as state,
                   unpack(b.screen, b.snapshot_count, b.format) as screen,
                   unpack(b.large_object_bytes, b.snapshot_count, b.format) as large_object_bytes,
                   unpack(b.native_bytes, b.snapshot_count, b.format) as native_bytes,
                   unpack(b.anon_bytes, b.snapshot_count, b.format) as anon_bytes,
                   unpack(b.virtual_bytes, b.snapshot_count, b.format) as virtual_bytes,
                   unpack(b.threads, b.snapshot_count, b.format) as threads,
                   unpack(b.file_descriptors, b.snapshot_count, b.format) as file_descriptors,
                   unpack(b.elapsed_millis, b.snapshot_count, b.format) as elapsed_millis,
                   unpack(b.collections, b.snapshot_count, b.format) as collections,
                   unpack(b.gc_millis, b.snapshot_count, b.format) as gc_millis,
                   unpack(b.blocking_collections, b.snapshot_count, b.format) as blocking_collections,
                   unpack(b.blocking_gc_millis, b.snapshot_count, b.format) as blocking_gc_millis,
                   unpack(b.allocated_bytes, b.snapshot_count, b.format) as allocated_bytes
            offset 0) c,
   generate_series(1, b.snapshot_count) i;

create or replace view raw_gc_events as
select s.app, s.session_id, s.origin, s.app_version, s.device_class,
       b.first_at + c.gc_at[i] * interval '1 ms' as at,
       case when c.logged[i] = 1 then 'log' else 'event' end as source,
       split_part(b.names, e'\t', c.cause[i]::int + 1) as cause,
       c.pause_micros[i] as pause_micros,
       c.total_micros[i] as total_micros,
       c.freed_bytes[i] as freed_bytes,
       c.used_after_bytes[i] as used_after_bytes,
       c.heap_size_bytes[i] as heap_size_bytes,
       c.freed_large_object_bytes[i] as freed_large_object_bytes,
       c.external_bytes[i] as external_bytes,
       c.external_limit_bytes[i] as external_limit_bytes,
       b.received_at, s.session_key
from raw_sessions s join batches b using (session_key),
   lateral (select unpack(b.gc_at, b.gc_count, b.format) as gc_at,
                   unpack(b.logged, b.gc_count, b.format) as logged,
                   unpack(b.cause, b.gc_count, b.format) as cause,
                   unpack(b.pause_micros, b.gc_count, b.format) as pause_micros,
                   unpack(b.total_micros, b.gc_count, b.format) as total_micros,
                   unpack(b.freed_bytes, b.gc_count, b.format) as freed_bytes,
                   unpack(b.used_after_bytes, b.gc_count, b.format) as used_after_bytes,
                   unpack(b.heap_size_bytes, b.gc_count, b.format) as heap_size_bytes,
                   unpack(b.freed_large_object_bytes, b.gc_count, b.format) as freed_large_object_bytes,
                   unpack(b.external_bytes, b.gc_count, b.format) as external_bytes,
                   unpack(b.external_limit_bytes, b.gc_count, b.format) as external_limit_bytes
            offset 0) c,
   generate_series(1, b.gc_count) i;

drop function cell;
