-- Raw events, one row each, for people who query by hand. The service reads none of these.

-- Value i (from 0) of a packed column of n values. They are big-endian and equally wide, and each is
-- stored plus one, so that zero can mean missing.
create function cell(packed bytea, n int, i int) returns bigint
    language sql immutable parallel safe
    return nullif(
        ('x' || lpad(encode(substr(packed, i * (length(packed) / n) + 1, length(packed) / n), 'hex'), 16, '0'))
            ::bit(64)::bigint, 0) - 1;

create view raw_sessions as
select a.id as app, s.id as session_id, s.started_at, s.origin, s.app_version, s.process, s.environment,
       s.device_class, s.growth_limit_bytes, s.large_heap, s.install_id, s.manufacturer, s.model, s.api_level,
       s.ram_bytes, s.ram_tier, s.foreground, s.peak_bytes, s.oom_kind,
       s.memory_kill and s.oom_kind is null as killed, s.counted, s.key as session_key
from sessions s join apps a on a.number = s.app_number;

create view raw_heap_snapshots as
select s.app, s.session_id, s.origin, s.app_version, s.device_class,
       b.first_at + cell(b.snapshot_at, b.snapshot_count, i) * interval '1 ms' as at,
       cell(b.used_bytes, b.snapshot_count, i) as used_bytes,
       cell(b.used_bytes, b.snapshot_count, i)::float8 / s.growth_limit_bytes as utilization,
       cell(b.committed_bytes, b.snapshot_count, i) as committed_bytes,
       cell(b.foreground, b.snapshot_count, i) = 1 as foreground,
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
       b.received_at, s.session_key
from raw_sessions s join batches b using (session_key), generate_series(0, b.snapshot_count - 1) i;

create view raw_gc_events as
select s.app, s.session_id, s.origin, s.app_version, s.device_class,
       b.first_at + cell(b.gc_at, b.gc_count, i) * interval '1 ms' as at,
       case when cell(b.logged, b.gc_count, i) = 1 then 'log' else 'event' end as source,
       split_part(b.names, e'\t', cell(b.cause, b.gc_count, i)::int + 1) as cause,
       cell(b.pause_micros, b.gc_count, i) as pause_micros,
       cell(b.total_micros, b.gc_count, i) as total_micros,
       cell(b.freed_bytes, b.gc_count, i) as freed_bytes,
       cell(b.used_after_bytes, b.gc_count, i) as used_after_bytes,
       cell(b.heap_size_bytes, b.gc_count, i) as heap_size_bytes,
       cell(b.freed_large_object_bytes, b.gc_count, i) as freed_large_object_bytes,
       cell(b.external_bytes, b.gc_count, i) as external_bytes,
       cell(b.external_limit_bytes, b.gc_count, i) as external_limit_bytes,
       b.received_at, s.session_key
from raw_sessions s join batches b using (session_key), generate_series(0, b.gc_count - 1) i;

create view raw_ooms as
select s.app, s.session_id, s.origin, s.app_version, s.device_class,
       o.at, o.kind, o.fatal, o.requested_bytes, o.screen, o.message, o.stack_trace, o.received_at, s.session_key
from raw_sessions s join ooms o using (session_key);

create view raw_exits as
select s.app, s.session_id, s.origin, s.app_version, s.device_class,
       e.at, e.reason, e.status, e.importance, e.description, s.session_key
from raw_sessions s join exits e using (session_key);

create view raw_leaks as
select s.app, s.session_id, s.origin, s.app_version, s.device_class,
       l.at, l.signature, l.leakcanary_signature, l.retained_bytes, l.trace, s.session_key
from raw_sessions s join leaks l using (session_key);
