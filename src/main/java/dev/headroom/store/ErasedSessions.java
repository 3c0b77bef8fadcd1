package dev.headroom.store;

import dev.headroom.database.AppTable;
import dev.headroom.database.Cutoffs;
import dev.headroom.database.Rows;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Keeps an anonymous row for each erased session that the rollups count.
 *
 * <p>Erasure leaves the rollups as they are. But only rows know which deaths were one install's, and only rows have
 * every combination of dimensions. Were they simply gone, erasing an install would hide its deaths from some answers,
 * and turn its crash loop into many independent deaths in others.
 */
@Component
public class ErasedSessions implements AppTable.Owner {
    private static final Logger log = LoggerFactory.getLogger(ErasedSessions.class);

    private static final String KEPT = """
            app_number, counted, origin, app_version, build, process, environment, device_class, ram_tier, api_level,
            large_heap, manufacturer, model, attributes, reports_low_memory_kills, foreground, growth_limit_bytes,
            peak_bytes, anon_peak_bytes, oom_kind, memory_kill, exit_reason, exit_state""";

    private final JdbcClient jdbc;
    private final Sessions sessions;
    private final Cutoffs cutoffs;

    ErasedSessions(JdbcClient jdbc, Sessions sessions, Cutoffs cutoffs) {
        this.jdbc = jdbc;
        this.sessions = sessions;
        this.cutoffs = cutoffs;
    }

    /** Call it in the transaction that deletes the sessions. {@code standIn} takes the place of their install's id. */
    public void keep(Collection<UUID> keys, UUID standIn) {
        // Under the locks no batch changes a session after its copy is made, and no second erasure copies it again.
        UUID[] locked = sessions.lock(keys).keySet().toArray(UUID[]::new);
        jdbc.sql("""
                        insert into erased_sessions (key, install_id, started_at, %s)
                        select gen_random_uuid(), ?, date_trunc('hour', started_at, 'UTC'), %s
                        from sessions where key = any(?) and counted""".formatted(KEPT, KEPT))
                .param(standIn.toString())
                .param(locked)
                .update();
    }

    @Override
    public List<AppTable> appTables() {
        return List.of(new AppTable("erased_sessions", 2000));
    }

    /** A row goes when its session would have: with the raw data, or after an OOM with the rollups. */
    @Scheduled(initialDelay = 5, fixedDelay = 60, timeUnit = TimeUnit.MINUTES)
    public void expire() {
        int deleted = jdbc.sql("""
                        delete from erased_sessions
                        where started_at + interval '1 hour' <= case when oom_kind is null then :raw else :rollup end""")
                .param("raw", Rows.timestamp(cutoffs.rawStart()))
                .param("rollup", Rows.timestamp(cutoffs.rollupStart()))
                .update();
        if (deleted > 0) {
            log.info("Deleted {} anonymous rows of erased sessions that are past retention", deleted);
        }
    }
}
