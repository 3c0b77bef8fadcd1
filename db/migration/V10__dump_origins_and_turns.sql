-- What ties a dump to its install and its build, and what it has cost its app.

alter table heap_dumps
    add manufacturer   text,
    add build          text,
    add attributes     jsonb,
    -- A dump can outlive its session, and must still go when its install is erased.
    add install_id     text,
    -- It names a session from which nothing has been copied yet.
    add awaits_session boolean not null default false,
    -- How long workers have spent on it, up to worked_at. Apps take turns by this time.
    add worked         interval not null default '0',
    add worked_at      timestamptz,
    -- The size of its result's JSON.
    add result_bytes   int not null default 0;

-- The service copies from sessions in the background, since they may be spread over shards.
update heap_dumps set awaits_session = true where session_key is not null;

create index on heap_dumps (id) where awaits_session;
create index on heap_dumps (app_number, install_id) where install_id is not null;
create index on heap_dumps (app_number, worked_at) where worked_at is not null;
