-- Uploaded heap dumps. These tables stay on the coordinator, so they can be a queue and have foreign keys.

create table heap_dumps (
    id                 uuid primary key,
    app_number         int not null references apps (number) on delete cascade,
    status             text not null,
    received_at        timestamptz not null,
    finished_at        timestamptz,
    uploaded_bytes     bigint not null,
    -- Of the unzipped file, once all has arrived.
    sha256             text,
    -- Whoever uploads or analyses it renews this. Afterwards another replica may clean up, or take over.
    held_until         timestamptz not null default now() + interval '5 min',
    holder             uuid,
    attempts           int not null,
    error              text,
    -- The session that the upload named, whether or not it is stored.
    session_id         text,
    session_key        uuid,
    -- The session that gets its leaks: that one, or a stand-in. It is chosen when the result is stored.
    leaks_session_key  uuid,
    growth_limit_bytes bigint,
    -- The dimensions of reports, under their names in sessions.
    device_class       text not null,
    app_version        text not null,
    api_level          int,
    process            text,
    environment        text,
    ram_tier           text,
    large_heap         boolean,
    origin             text,
    foreground         boolean,
    model              text,
    unique (app_number, sha256)
);

create index on heap_dumps (app_number, received_at);
create index on heap_dumps (app_number, finished_at);
create index on heap_dumps (app_number) where finished_at is null;
create index on heap_dumps (session_key) where session_key is not null;

-- The file as it was sent, until its analysis ends.
create table dump_chunks (
    dump_id  uuid references heap_dumps on delete cascade,
    position bigint,
    bytes    bytea not null,
    primary key (dump_id, position)
);

-- Most dumps come gzipped, and PostgreSQL's compression would only slow the others.
alter table dump_chunks alter bytes set storage external;

create table dump_results (
    dump_id                uuid primary key references heap_dumps on delete cascade,
    heap_bytes             bigint not null,
    reachable_bytes        bigint not null,
    -- Null for a desktop JVM.
    large_object_bytes     bigint,
    cache_bytes            bigint not null,
    cache_native_bytes     bigint not null,
    bitmap_bytes           bigint not null,
    bitmap_native_bytes    bigint not null,
    duplicate_bitmap_bytes bigint,
    leak_count             int not null,
    -- Which mapping restored the names in dump_holders.
    mapping_id             bigint,
    -- JSON, with the names that the dump had.
    analysis               text not null
) with (toast_tuple_target = 256);

-- A result's retainers and caches, for the report across dumps.
create table dump_holders (
    dump_id        uuid references dump_results on delete cascade,
    retained_bytes bigint not null,
    native_bytes   bigint not null,
    cache          boolean,
    signature      text collate "C",
    class_name     text collate "C" not null,
    held_by        text collate "C" not null,
    primary key (dump_id, cache, signature)
);
