-- Raw telemetry. Every unique key starts with the session's key, so that Citus can distribute by it.

create function from_millis(millis bigint) returns timestamptz
    language sql immutable parallel safe
    return to_timestamp(millis::float8 / 1000);

-- Room is left in each page, so that a batch's update of its session touches no index.
create table sessions (
    key                uuid primary key,
    started_at         timestamptz not null,
    first_received_at  timestamptz not null,
    last_received_at   timestamptz not null,
    growth_limit_bytes bigint,
    ram_bytes          bigint,
    peak_bytes         bigint,
    -- With oom_kind, the first fatal OOM.
    oom_at             timestamptz,
    app_number         int not null,
    api_level          int,
    large_heap         boolean,
    -- Whether it joins rates.
    counted            boolean not null,
    foreground         boolean not null,
    memory_kill        boolean not null,
    -- It has an OOM or a leak analysis, and is kept as long as the rollups.
    has_reports        boolean not null,
    id                 text not null,
    origin             text not null,
    app_version        text not null,
    process            text not null,
    environment        text not null,
    device_class       text not null,
    ram_tier           text not null,
    install_id         text,
    manufacturer       text,
    model              text,
    oom_kind           text,
    -- The first 64 batch ids, eight bytes each. Most sessions need no more.
    batch_ids          bytea not null
) with (fillfactor = 80);

create index on sessions (app_number, started_at);
create index on sessions (app_number, install_id) where install_id is not null;
create index on sessions (app_number, started_at) where oom_kind is not null;
create index on sessions (app_number, started_at) where origin = 'logcat';

create table later_batch_ids (
    session_key uuid,
    batch_id    bigint,
    primary key (session_key, batch_id)
);

-- One row a batch, or a session's readings in one OTLP request.
-- Each bytea is one field of all its snapshots or GC events: see cell().
create table batches (
    session_key              uuid not null,
    received_at              timestamptz not null,
    -- Event times are milliseconds after this.
    first_at                 timestamptz not null,
    snapshot_count           int not null,
    gc_count                 int not null,
    -- The screens and GC causes that the events point at, by position from 0, with tabs between.
    names                    text not null,
    snapshot_at              bytea,
    used_bytes               bytea,
    committed_bytes          bytea,
    foreground               bytea,
    screen                   bytea,
    large_object_bytes       bytea,
    native_bytes             bytea,
    anon_bytes               bytea,
    virtual_bytes            bytea,
    threads                  bytea,
    file_descriptors         bytea,
    elapsed_millis           bytea,
    collections              bytea,
    gc_millis                bytea,
    blocking_collections     bytea,
    blocking_gc_millis       bytea,
    allocated_bytes          bytea,
    gc_at                    bytea,
    logged                   bytea,
    cause                    bytea,
    pause_micros             bytea,
    total_micros             bytea,
    freed_bytes              bytea,
    used_after_bytes         bytea,
    heap_size_bytes          bytea,
    freed_large_object_bytes bytea,
    external_bytes           bytea,
    external_limit_bytes     bytea
) partition by range (received_at);

create index on batches (session_key);

create table ooms (
    session_key        uuid,
    batch_id           bigint,
    at                 timestamptz not null,
    received_at        timestamptz not null,
    requested_bytes    bigint,
    growth_limit_bytes bigint,
    position           int,
    app_number         int not null,
    fatal              boolean not null,
    kind               text not null,
    screen             text,
    message            text,
    stack_trace        text,
    primary key (session_key, batch_id, position)
);

create index on ooms (app_number, at);
create index on ooms (app_number, received_at);

create table exits (
    session_key uuid,
    batch_id    bigint,
    at          timestamptz not null,
    position    int,
    reason      int,
    status      int,
    importance  int,
    description text,
    primary key (session_key, batch_id, position)
);
