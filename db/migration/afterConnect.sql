-- Flyway runs this on each of its connections. Migrations see times in UTC, as the service's statements do.
set time zone 'UTC';
