-- A rollout's first sessions are few among the baseline's, as are a rare class's among the others, and the release gate
-- wants most of them. Equal entries share their key, so this takes about seven bytes a session.
create index on sessions (app_number, device_class, app_version);
