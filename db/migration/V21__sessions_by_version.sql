-- A rollout's first sessions are few among the baseline's, and the release gate wants them all. Equal entries share
-- their key, so this takes about seven bytes a session.
create index on sessions (app_number, app_version);
