-- A sketch of the distinct installs, in the rows by class and version. Hashes don't compress.
alter table rollups add installs bytea;

alter table rollups alter installs set storage external;
