-- A log has no snapshots, so its session's peak is the most that a collection left in use. Logs join no rollup.
update sessions s set peak_bytes = logged.peak
from (select b.session_key, max(used) as peak
      from sessions l join batches b on b.session_key = l.key, unnest(unpack(b.used_after_bytes, b.gc_count, b.format)) used
      where l.origin = 'logcat' group by b.session_key) logged
where s.key = logged.session_key and s.origin = 'logcat' and s.peak_bytes is null;
