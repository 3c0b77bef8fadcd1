-- What is left of an erased install's sessions: the values under which the rollups go on counting them. Without these
-- rows, figures that set rollups beside sessions would shift with every erasure, and so would the release gate's verdict.
-- The columns are named as in sessions, so that one query reads either table.
create table erased_sessions (
    -- Random, as is install_id: neither can be traced to an id that a device sent.
    key                      uuid not null,
    -- A whole hour.
    started_at               timestamptz not null,
    growth_limit_bytes       bigint,
    peak_bytes               bigint,
    anon_peak_bytes          bigint,
    app_number               int not null,
    api_level                int,
    large_heap               boolean,
    counted                  boolean not null check (counted),
    foreground               boolean not null,
    memory_kill              boolean not null,
    reports_low_memory_kills boolean,
    origin                   text not null,
    app_version              text not null,
    build                    text,
    process                  text not null,
    environment              text not null,
    device_class             text not null,
    ram_tier                 text not null,
    -- Shared by the sessions of one erasure, so that a crash loop still counts as one install.
    install_id               text not null,
    manufacturer             text,
    model                    text,
    attributes               jsonb,
    oom_kind                 text,
    exit_reason              text,
    exit_state               text
);

create index on erased_sessions (app_number, started_at);
