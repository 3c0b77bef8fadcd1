-- Who may call what. These tables are small.

create table apps (
    id                 text primary key,
    -- What the large tables store in place of the id.
    number             int generated always as identity unique,
    batches_per_second int,
    created_at         timestamptz not null,
    -- A deleted app's row stays while its data is swept away, with " <number>" added to free its id.
    deleted_at         timestamptz,
    swept_at           timestamptz
);

create table credentials (
    id         uuid primary key,
    -- Set for an ingest key, null for a read token.
    app_id     text references apps on delete cascade,
    name       text,
    sha256     text not null unique,
    last_four  text not null,
    created_at timestamptz not null
);
