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

create index on sessions (started_at) where format = 1;

-- With the index of the sessions that had an OOM, this finds every death.
create index on sessions (app_number, started_at) where memory_kill;

-- Its values 0 and 1, for background and foreground, keep their meaning.
alter table batches rename foreground to state;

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

create or replace view raw_heap_snapshots as
select s.app, s.session_id, s.origin, s.app_version, s.device_class,
       b.first_at + cell(b.snapshot_at, b.snapshot_count, i) * interval '1 ms' as at,
       cell(b.used_bytes, b.snapshot_count, i) as used_bytes,
       cell(b.used_bytes, b.snapshot_count, i)::float8 / s.growth_limit_bytes as utilization,
       cell(b.committed_bytes, b.snapshot_count, i) as committed_bytes,
       cell(b.state, b.snapshot_count, i) = 1 as foreground,
       split_part(b.names, e'\t', cell(b.screen, b.snapshot_count, i)::int + 1) as screen,
       cell(b.large_object_bytes, b.snapshot_count, i) as large_object_bytes,
       cell(b.native_bytes, b.snapshot_count, i) as native_bytes,
       cell(b.anon_bytes, b.snapshot_count, i) as anon_bytes,
       cell(b.virtual_bytes, b.snapshot_count, i) as virtual_bytes,
       cell(b.threads, b.snapshot_count, i) as threads,
       cell(b.file_descriptors, b.snapshot_count, i) as file_descriptors,
       cell(b.elapsed_millis, b.snapshot_count, i) as elapsed_millis,
       cell(b.collections, b.snapshot_count, i) as collections,
       cell(b.gc_millis, b.snapshot_count, i) as gc_millis,
       cell(b.blocking_collections, b.snapshot_count, i) as blocking_collections,
       cell(b.blocking_gc_millis, b.snapshot_count, i) as blocking_gc_millis,
       cell(b.allocated_bytes, b.snapshot_count, i) as allocated_bytes,
       b.received_at, s.session_key,
       (array['background', 'foreground', 'service', 'cached'])[cell(b.state, b.snapshot_count, i)::int + 1] as state
from raw_sessions s join batches b using (session_key), generate_series(0, b.snapshot_count - 1) i;
