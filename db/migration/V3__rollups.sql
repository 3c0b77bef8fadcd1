-- What each commit changes in the rollups. Written in that commit, and deleted in the one that applies it.
create table rollup_queue (
    id        bigint generated always as identity primary key,
    queued_at timestamptz not null default now(),
    -- Roughly the bytes that the changes take once decoded.
    memory    bigint not null,
    changes   bytea not null
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, toast_tuple_target = 8160);

alter table rollup_queue alter changes set storage external;

-- Counts and histograms, one column a measure. A row is one cohort in one hour or day.
create table rollups (
    app_number  int,
    -- How many dimensions the cohort spells out.
    dimensions  smallint,
    hours       smallint,
    at          timestamptz,
    cohort      text collate "C",
    sessions    bytea,
    peak        bytea,
    utilization bytea,
    screens     bytea,
    native      bytea,
    anon        bytea,
    gc_activity bytea,
    gc_events   bytea,
    gc_logs     bytea,
    primary key (app_number, dimensions, hours, at, cohort)
) partition by range (at);

-- Histograms are rewritten often and compress poorly.
alter table rollups
    alter peak set storage external,
    alter utilization set storage external,
    alter native set storage external,
    alter anon set storage external,
    alter gc_events set storage external,
    alter gc_logs set storage external;

-- The values that got in under each cap. Any other rolls up as "other".
create table dimension_values (
    app_number int,
    day        timestamptz,
    dimension  text,
    value      text collate "C",
    primary key (app_number, day, dimension, value)
);
