-- Once an hour or a day is over, Sealer folds its rows of each layout into one. Such a row lists its cohorts here.
alter table rollups add cohorts bytea;

alter table rollups alter cohorts set storage external;

-- The hours and days that have rows which are not sealed: how many, and since when.
create table open_periods (
    app_number int,
    hours      smallint,
    at         timestamptz,
    open_rows  bigint not null,
    since      timestamptz not null default now(),
    primary key (app_number, hours, at)
);

insert into open_periods (app_number, hours, at, open_rows)
select app_number, hours, at, count(*) from rollups group by 1, 2, 3;
