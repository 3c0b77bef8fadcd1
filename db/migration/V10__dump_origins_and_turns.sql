-- What ties a dump to its install and its build, and what it has cost its app.

alter table heap_dumps
    add manufacturer   text,
    add build          text,
    add trigger        text,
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

-- How often a dump has been analysed anew, after it was sent again with a correction.
alter table heap_dumps add corrections int not null default 0;

alter table dump_results
    -- The mapping that the analysis itself used. The stored JSON then has the restored names.
    add analysis_mapping_id    bigint,
    -- Whether the names in dump_holders and class_tree look obfuscated.
    add obfuscated             boolean not null default false,
    -- JSON: the dominator tree merged by class, with restored names.
    add class_tree             text,
    -- The same parts of the heap as the columns beside them, without garbage.
    add reachable_large_object_bytes  bigint,
    add reachable_bitmap_bytes        bigint,
    add reachable_bitmap_native_bytes bigint;

-- 0.1.0 did not tell garbage apart. Taking all of it off each part leaves what is certain to be reachable.
update dump_results set
    reachable_large_object_bytes  = large_object_bytes - least(large_object_bytes, heap_bytes - reachable_bytes),
    reachable_bitmap_bytes        = bitmap_bytes - least(bitmap_bytes - bitmap_native_bytes, heap_bytes - reachable_bytes),
    reachable_bitmap_native_bytes = bitmap_native_bytes;

-- The fields beside held_by that hold a retainer, one a line.
alter table dump_holders add other_holders text collate "C" not null default '';
