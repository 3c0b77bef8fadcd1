-- Set for a token of one app. Without it, a row is an ingest key if it has an app, and else a read token.
alter table credentials add column role text check (role in ('VIEWER', 'MAINTAINER'));
