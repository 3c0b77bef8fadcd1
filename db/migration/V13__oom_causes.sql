-- What the server tells an app's SDK, and what filled the heaps that died. These tables stay on the coordinator.

-- An app without a row has the defaults.
create table sdk_settings (
    app_number  int primary key references apps (number) on delete cascade,
    enabled     boolean not null,
    sample_rate float8,
    heap_graphs boolean not null
);

-- The latest dumps of all apps are looked at every few seconds, for the quota and for their sessions' ends.
create index on heap_dumps (received_at);

-- How the dump's session ended. It is copied, since the session may be on a shard, and may expire first.
alter table heap_dumps
    add oom_kind    text,
    add oom_screen  text,
    add memory_kill boolean not null default false;

-- The fields that hold most of a dump's heap, in arrays of one length. Which of them is to blame depends on the healthy
-- heaps that are stored when somebody asks, so a report reads the row of every death, and the row is kept small.
create table dump_suspects (
    dump_id      uuid primary key references dump_results on delete cascade,
    signatures   text[] collate "C" not null,
    heap_bytes   bigint[] not null,
    native_bytes bigint[] not null
);

-- JSON: the same suspects with their restored names and paths.
alter table dump_results add suspects text;

-- No mapping has this id, so the service signs the stored results anew in the background, and finds their suspects.
update dump_results set mapping_id = -1;

-- What people have decided about a cause. One without a row is open.
create table cause_triage (
    app_number        int references apps (number) on delete cascade,
    signature         text collate "C",
    status            text not null,
    status_at         timestamptz,
    fixed_in          text,
    affected_versions text[] not null,
    note              text,
    ticket            text,
    changed_at        timestamptz not null,
    primary key (app_number, signature)
);
