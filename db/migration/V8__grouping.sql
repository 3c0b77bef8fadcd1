-- Stacks and traces are stored once, and grouped from a queue. Mappings belong to builds, and fixes to versions.

-- A row lives as long as a row of ooms or leaks has its digest. The app is part of what is digested.
create table shared_texts (
    digest uuid primary key,
    body   text not null
);

-- Each row is a part of an app's daily budget for text that one replica has taken. Rows are only ever added, so
-- that no writer waits for another.
create table text_leases (
    app_number int not null,
    day        date not null,
    purse      text not null,
    bytes      bigint not null
);

create index on text_leases (app_number, day);

-- What 0.1.0 stored stays in the old_ columns until grouping_queue has converted it.
alter table ooms rename stack_trace to old_stack;
-- The shared text has chr(1) in place of the message, whose figures differ from one report to the next.
alter table ooms add stack_digest uuid;
-- The app's budget was spent, so the stack is missing or the message is cut.
alter table ooms add text_dropped boolean not null default false;

create index on ooms (stack_digest) where stack_digest is not null;
-- Conversion reads in this order, which no other index has, so that it never passes the converted rows again.
create index on ooms (app_number, batch_id) where old_stack is not null;

alter table leaks rename trace to old_trace;
alter table leaks alter old_trace drop not null;
-- Both are LeakTrace as JSON: only the path, which decides the group, and all that was printed. Either is null if
-- the app's budget was spent.
alter table leaks add path_digest uuid;
alter table leaks add trace_digest uuid;

create index on leaks (path_digest) where path_digest is not null;
create index on leaks (trace_digest) where trace_digest is not null;
create index on leaks (app_number, batch_id) where old_trace is not null;
create index on leaks (app_number, signature, app_version, session_key);

-- An entry with a session stands for the reports of one batch that have one text. One without is a walk: over the
-- reports of a version from before a time, or, without a version, over those that 0.1.0 stored.
create table grouping_queue (
    id          bigint generated always as identity,
    app_number  int not null,
    -- leaks or ooms
    subject     text not null,
    app_version text,
    build       text,
    session_key uuid,
    batch_id    bigint,
    digest      uuid,
    before      timestamptz,
    primary key (app_number, id)
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);

create index on grouping_queue (app_number, id) where session_key is null;

-- Conversion groups each report anew, so it also does what the old queue had left.
insert into grouping_queue (app_number, subject) select number, unnest(array['ooms', 'leaks']) from apps;
drop table regroup_queue;

alter table leak_groups
    -- A fix is in this version and later ones, or else in those after all that had the leak when it was resolved.
    add fixed_in          text,
    add affected_versions text[] not null default '{}',
    add note              text,
    add ticket            text,
    -- The groups that a mapping has emptied into this one.
    add former_signatures text[] not null default '{}',
    -- The sum and the number of its rows in leak_versions.
    add sessions          int not null default 0,
    add versions          int not null default 0,
    add first_stored_at   timestamptz not null default now(),
    add last_stored_at    timestamptz not null default now();

-- Counted only as far as it takes to tell real traffic from junk.
alter table leak_versions add sessions int not null default 0;

update leak_groups g
set affected_versions = array(
    select app_version from leak_versions l join app_versions v using (app_number, app_version)
    where (l.app_number, l.signature) = (g.app_number, g.signature) and v.first_seen_at <= g.status_at)
where status = 'resolved';

update leak_groups
set leaking_class = left(leaking_class, 1024), reference = left(reference, 2049), advice = left(advice, 4096)
where length(leaking_class) > 1024 or length(reference) > 2049 or length(advice) > 4096;

-- Regressions go by the order of versions, and no longer by when each was first heard from.
drop table app_versions;

alter table mappings
    -- Null for the mapping of all the version's builds that have none of their own.
    add build  text,
    -- R8's pg_map_id.
    add map_id text,
    -- Whether reports have been grouped by its names.
    add used   boolean not null default true;

alter table mappings alter used set default false;
drop index mappings_app_number_app_version_idx;
create unique index on mappings (app_number, app_version, coalesce(build, '')) where discard_at is null;

create or replace view raw_ooms as
select s.app, s.session_id, s.origin, s.app_version, s.device_class,
       o.at, o.kind, o.fatal, o.requested_bytes, o.screen, o.message,
       coalesce(replace(t.body, chr(1), coalesce(o.message, '')), o.old_stack) as stack_trace,
       o.received_at, s.session_key
from raw_sessions s join ooms o using (session_key) left join shared_texts t on t.digest = o.stack_digest;

create or replace view raw_leaks as
select s.app, s.session_id, s.origin, s.app_version, s.device_class,
       l.at, l.signature, l.leakcanary_signature, l.retained_bytes,
       coalesce(t.body::json ->> 'text', l.old_trace) as trace, s.session_key
from raw_sessions s join leaks l using (session_key) left join shared_texts t on t.digest = l.trace_digest;
