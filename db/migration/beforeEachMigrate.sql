-- Flyway runs this before each migration, on the connection that will run it.

-- Migrations see times in UTC, as the service's statements do.
set time zone 'UTC';

-- Citus refuses to create a function in a transaction that has changed shards over several connections to a worker.
-- Plain PostgreSQL accepts the setting and ignores it.
set citus.multi_shard_modify_mode = 'sequential';
