create table leak_groups (
    app_number    int,
    signature     text,
    leaking_class text not null,
    library       boolean not null,
    pattern       text not null,
    reference     text not null,
    advice        text not null,
    first_seen_at timestamptz not null,
    primary key (app_number, signature)
);

-- One run of LeakCanary, clean or not.
create table leak_analyses (
    session_key uuid,
    batch_id    bigint,
    at          timestamptz not null,
    position    int,
    app_number  int not null,
    primary key (session_key, batch_id, position)
);

create index on leak_analyses (app_number, at);

-- One trace of an analysis.
create table leaks (
    session_key          uuid,
    batch_id             bigint,
    at                   timestamptz not null,
    retained_bytes       bigint,
    analysis             int,
    position             int,
    app_number           int not null,
    signature            text not null,
    leakcanary_signature text not null,
    trace                text not null,
    primary key (session_key, batch_id, analysis, position)
) with (toast_tuple_target = 256);

create index on leaks (app_number, at);
create index on leaks (app_number, signature, at);
create index on leaks (app_number, leakcanary_signature);
