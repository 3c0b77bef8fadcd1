-- What the server tells an app's SDK, and what filled the heaps that died. These tables stay on the coordinator.

-- An app without a row has the defaults.
create table sdk_settings (
    app_number  int primary key references apps (number) on delete cascade,
    enabled     boolean not null,
    sample_rate float8,
    heap_graphs boolean not null
);

-- The quota counts the latest captures of all apps, every few seconds.
create index on heap_dumps (received_at) where trigger <> 'manual';
