-- The own-packages setting that a group's advice was given under. Null stands for the advice of 0.1.0, which knew no
-- app from its libraries. Advice under any but today's setting is renewed.
alter table leak_groups add own_packages text;
