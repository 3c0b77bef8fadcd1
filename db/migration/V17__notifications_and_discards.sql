-- Webhooks with their outbox, and what ingest has turned away. These tables are small.

create table webhooks (
    id         uuid primary key,
    app_number int not null,
    url        text not null,
    -- json or slack
    format     text not null,
    -- Messages are signed with it, so a hash would not do.
    secret     text not null,
    -- The address at which the admin who added it had reached Headroom.
    added_from text not null,
    created_at timestamptz not null
);

create index on webhooks (app_number);

-- One message for one webhook. The row stays when it is sent, as the webhook's history.
create table webhook_deliveries (
    webhook_id      uuid references webhooks on delete cascade,
    message_id      uuid,
    position        bigint generated always as identity,
    app_number      int not null,
    type            text not null,
    title           text not null,
    body            text not null,
    created_at      timestamptz not null,
    attempts        int not null default 0,
    -- Null once it is delivered or given up. A replica that begins an attempt moves it past the attempt's end.
    next_attempt_at timestamptz,
    delivered_at    timestamptz,
    error           text,
    primary key (webhook_id, message_id)
);

create index on webhook_deliveries (next_attempt_at) where next_attempt_at is not null;
create index on webhook_deliveries (app_number, created_at);

-- The apps that have a webhook, and when some replica should next look for their events.
create table watched_apps (
    app_number int primary key,
    due_at     timestamptz not null,
    -- Until then, what is found may have stood for long.
    looked     boolean not null default false
) with (fillfactor = 50);

-- The events that have been told, for as long as a look could find them again.
create table told_events (
    app_number int,
    type       text,
    key        text collate "C",
    -- When a look last found it, to within an hour.
    found_at   timestamptz not null,
    primary key (app_number, type, key)
);

-- One reason for which ingest has turned something away. An app has a bounded number.
create table discards (
    app_number int,
    kind       text,
    -- The reason without its figures and quoted values.
    pattern    text collate "C",
    -- The last one, whole.
    reason     text not null,
    count      bigint not null,
    first_at   timestamptz not null,
    last_at    timestamptz not null,
    primary key (app_number, kind, pattern)
) with (fillfactor = 50);
