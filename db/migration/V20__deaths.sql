-- Only rows tell which deaths are those of one install. The dead lie scattered among the living, a page each, so this
-- holds all that the reports by class or version and the release gate read of them.
--
-- A column that is in any index makes each change of it touch every index. So the peaks and attributes are not here.
create index sessions_deaths on sessions (app_number, started_at)
    include (key, counted, foreground, memory_kill, origin, app_version, process, environment, device_class, install_id, oom_kind)
    where oom_kind is not null or memory_kill;

-- That of the sessions with an OOM, which this one covers.
drop index sessions_app_number_started_at_idx1;
