-- What the reports on OOMs and leaks need of one hour's or one day's rows. Recaps are derived, so a release that changes
-- their bytes deletes them and marks every hour, as below.
create table recaps (
    start      timestamptz,
    app_number int,
    whole_day  boolean,
    subject    text,
    -- Null where the period has too many cells, so that reports must read its rows.
    cells      bytea,
    primary key (app_number, subject, whole_day, start)
);

-- Hashes don't compress.
alter table recaps alter cells set storage external;

-- Says that the recap of one hour is out of date, or those of all hours in which a session has rows. It has no key, so
-- that no writer waits for another.
create table recap_marks (
    hour        timestamptz,
    session_key uuid,
    app_number  int not null,
    subject     text not null
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);

create index on recap_marks (app_number, subject);

insert into recap_marks (app_number, subject, hour)
select distinct app_number, 'ooms', date_trunc('hour', at, 'UTC') from ooms;

insert into recap_marks (app_number, subject, hour)
select distinct app_number, 'deaths', date_trunc('hour', started_at, 'UTC') from sessions where oom_kind is not null;

insert into recap_marks (app_number, subject, hour)
select distinct app_number, 'dead', date_trunc('hour', started_at, 'UTC') from sessions where oom_kind is not null or memory_kill;

insert into recap_marks (app_number, subject, hour)
select distinct app_number, 'analyses', date_trunc('hour', at, 'UTC') from leak_analyses;

insert into recap_marks (app_number, subject, hour)
select distinct app_number, 'traces', date_trunc('hour', at, 'UTC') from leaks;

-- A group's page shows its traces from logs apart, and must not read all the others to find them.
create index on leaks (app_number, signature) where origin = 'logcat';
