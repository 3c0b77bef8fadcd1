-- Spreads Headroom's large tables over the workers of a Citus cluster. Run it on the coordinator, as the tables' owner,
-- with their schema first in the search path. It skips what is done, so it can run again. See docs/citus.md.
do $$
declare
    routine regprocedure;
    large regclass;
begin
    if to_regclass('sessions') is null then
        raise 'Headroom''s tables are not in the search path (%). Start Headroom once, so that it makes them.',
            current_setting('search_path');
    end if;
    if not exists (select from pg_extension where extname = 'citus') then
        raise 'This database lacks the citus extension.';
    end if;

    -- Functions that were made before the extension are unknown to the workers.
    for routine in
        select oid from pg_proc p
        where pronamespace = (select relnamespace from pg_class where oid = 'sessions'::regclass)
          and proname in ('from_millis', 'unpack', 'short_signature')
          and not exists (select from pg_dist_object where (classid, objid) = ('pg_proc'::regclass, p.oid))
    loop
        perform create_distributed_function(routine);
    end loop;

    -- All rows of a session share a worker, so joins on its key stay there.
    foreach large in array
        array['sessions', 'later_batch_ids', 'batches', 'ooms', 'exits', 'leak_analyses', 'leaks']::regclass[]
    loop
        continue when exists (select from pg_dist_partition where logicalrelid = large);
        if large = 'sessions'::regclass then
            perform create_distributed_table(large, 'key', colocate_with => 'none');
        else
            perform create_distributed_table(large, 'session_key', colocate_with => 'sessions');
        end if;
        -- The rows were copied, and the coordinator's would only take up room.
        perform truncate_local_data_after_distributing_table(large);
    end loop;
end
$$;
