-- When each version was first heard from, by the database's clock. A regression is judged by it.
create table app_versions (
    app_number    int references apps (number) on delete cascade,
    app_version   text,
    first_seen_at timestamptz not null default clock_timestamp(),
    primary key (app_number, app_version)
);

create table leak_groups (
    app_number    int references apps (number) on delete cascade,
    signature     text collate "C",
    leaking_class text not null,
    library       boolean not null,
    pattern       text not null,
    reference     text not null,
    advice        text not null,
    -- The mapping that restored the names above, or 0.
    mapping_id    bigint not null,
    -- What a person chose: open, resolved or ignored. Whether it has regressed follows from leak_versions.
    status        text not null,
    -- By the database's clock.
    status_at     timestamptz,
    primary key (app_number, signature)
);

-- The versions that a group was reported from. Logcat sessions add none.
create table leak_versions (
    app_number  int,
    signature   text collate "C",
    app_version text,
    first_at    timestamptz not null,
    last_at     timestamptz not null,
    primary key (app_number, signature, app_version),
    foreign key (app_number, signature) references leak_groups on delete cascade
) with (fillfactor = 50);

-- One run of LeakCanary, clean or not. Here and in leaks, copies of the session's columns spare most reports a join.
create table leak_analyses (
    session_key  uuid,
    batch_id     bigint,
    at           timestamptz not null,
    position     int,
    app_number   int not null,
    origin       text not null,
    app_version  text not null,
    device_class text not null,
    primary key (session_key, batch_id, position)
);

create index on leak_analyses (app_number, at);

-- One trace of an analysis, with the names that the device printed.
create table leaks (
    session_key          uuid,
    batch_id             bigint,
    at                   timestamptz not null,
    retained_bytes       bigint,
    analysis             int,
    position             int,
    app_number           int not null,
    origin               text not null,
    app_version          text not null,
    device_class         text collate "C" not null,
    install_id           text collate "C",
    -- Null while the trace waits in regroup_queue for its names to be restored.
    signature            text collate "C",
    leakcanary_signature text collate "C" not null,
    trace                text not null,
    primary key (session_key, batch_id, analysis, position)
) with (toast_tuple_target = 256);

-- A signature as LeakCanary 2.1 to 2.7 print it, without each byte's leading zero.
create function short_signature(signature text) returns text
    language sql immutable parallel safe
    return regexp_replace(signature, '(?:0|([^0]))(.)', '\1\2', 'g');

create index on leaks (app_number, at);
create index on leaks (app_number, signature, at);
create index on leaks (app_number, short_signature(leakcanary_signature), at);

-- Set where the stack is to blame. Like a leak's signature, it changes when a mapping arrives.
alter table ooms add stack_signature text collate "C";

create table mappings (
    id          bigint generated always as identity primary key,
    app_number  int not null references apps (number) on delete cascade,
    app_version text not null,
    classes     int not null default 0,
    uploaded_at timestamptz not null default now(),
    -- Null for the one in use. Any other is still arriving, or was replaced and may still have readers.
    discard_at  timestamptz
);

create unique index on mappings (app_number, app_version) where discard_at is null;

-- One class of a mapping, or one page of its index.
create table mapping_sections (
    mapping_id      bigint references mappings on delete cascade,
    obfuscated_name text collate "C",
    original_name   text not null,
    text            text not null,
    primary key (mapping_id, obfuscated_name)
);

-- Batches whose traces and stacks are to be grouped by their version's mapping. A row without a batch stands for
-- every batch of the version.
create table regroup_queue (
    id          bigint generated always as identity primary key,
    app_number  int not null,
    app_version text not null,
    session_key uuid,
    batch_id    bigint
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);
