-- Set for a token of one app. Without it, a row is an ingest key if it has an app, and else a read token.
alter table credentials add column role text check (role in ('VIEWER', 'MAINTAINER'));

-- The people who are signed in with their company. A browser holds the secret, in a cookie.
create table sign_ins (
    sha256     text primary key,
    subject    text not null,
    name       text,
    -- Those of the person's groups that gave a role when they signed in.
    groups     text[] not null,
    expires_at timestamptz not null
);

-- Who changed what. It outlives an app, or else deleting one would delete the record of who did it.
create table audit_log (
    id          uuid primary key,
    at          timestamptz not null,
    caller_id   text not null,
    caller_name text,
    app_id      text,
    method      text not null,
    path        text not null,
    details     jsonb not null,
    -- Of the answer. Null while the call runs, and for good if its replica died.
    status      int
);
create index on audit_log (at);
create index on audit_log (app_id, at);
