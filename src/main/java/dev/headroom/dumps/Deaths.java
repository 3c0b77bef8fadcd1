package dev.headroom.dumps;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headroom.apps.App;
import dev.headroom.database.Rows;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import dev.headroom.telemetry.Session;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Finds the dumps that are deaths, and blames each on the suspect that is most above what it holds in healthy heaps.
 * Without those, that is the largest. The blame is never stored, so it follows at once when a healthy dump comes or
 * goes, and no window or filter changes it.
 */
@Component
public class Deaths {
    /**
     * The system also fires its trigger when a thread can't start or one huge array doesn't fit. Where the session says
     * so and the heap was half empty, no retainer is to blame.
     */
    private static final String IS_DEATH = """
            (s.oom_kind = 'heap_exhausted' or s.trigger = 'limiter' or (s.trigger = 'oom'
                and (coalesce(s.oom_kind, 'unknown') = 'unknown' or r.reachable_bytes >= 0.5 * s.growth_limit_bytes)))""";

    /** Taken for no trouble, not near its limit, and of a session that is not known to have died. */
    private static final String IS_HEALTHY = """
            coalesce(s.trigger, 'manual') = 'manual' and s.oom_kind is null and not s.memory_kill
                and coalesce(r.reachable_bytes < 0.8 * s.growth_limit_bytes, true)""";

    /**
     * For each class and process, the median of each suspect over the newest 25 healthy heaps. A heap that does not
     * list a suspect counts as 0, which is why the median is picked by its place. Obfuscated names match no clear ones,
     * and would only pull the medians down, so they stay apart.
     */
    private static final String BASELINES = """
            healthy as (
                select s.id, s.device_class, s.process, r.obfuscated,
                       row_number() over (alike order by s.received_at desc, s.id) as place,
                       (least(count(*) over alike, 25) + 1) / 2 as middle
                from heap_dumps s join dump_results r on r.dump_id = s.id
                where s.app_number = :app and s.status = 'DONE' and %s
                window alike as (partition by s.device_class, s.process, r.obfuscated)),
            medians as (
                select device_class, process, obfuscated, signature,
                       (array_agg(heap order by heap desc))[middle] as heap,
                       (array_agg(heap + native order by heap + native desc))[middle] as total
                from healthy join dump_suspects u on u.dump_id = id,
                     unnest(u.signatures, u.heap_bytes, u.native_bytes) as suspect (signature, heap, native)
                where place <= 25 group by device_class, process, obfuscated, signature, middle),
            baselines as materialized (
                select device_class, process, obfuscated,
                       jsonb_object_agg(signature, heap) filter (where heap > 0) as heap,
                       jsonb_object_agg(signature, total) filter (where total > 0) as total
                from medians group by 1, 2, 3)""".formatted(IS_HEALTHY);

    /**
     * A session dies once, so of its dumps the one that its death triggered counts, or else the fullest. A suspect that
     * is above the healthy heaps by less than a twentieth of the heap explains nothing.
     */
    private static final String BLAMED = """
            with %s,
            deaths as (
                select distinct on (coalesce(s.session_key, s.id))
                       s.id, s.received_at, s.app_version, s.device_class, s.process, s.environment, s.session_id,
                       s.install_id, s.oom_screen, r.obfuscated, r.reachable_bytes,
                       s.trigger is not distinct from 'limiter' and s.oom_kind is null as by_limiter
                from heap_dumps s join dump_results r on r.dump_id = s.id
                where s.app_number = :app and s.status = 'DONE' and %s and %%s
                order by coalesce(s.session_key, s.id), coalesce(s.trigger in ('oom', 'limiter'), false) desc,
                         r.reachable_bytes desc, s.id),
            blamed as (
                select d.*, top.bytes as retained_bytes,
                       case when b.device_class is not null then top.healthy end as healthy_bytes,
                       case when b.device_class is null or top.bytes - top.healthy >= d.reachable_bytes / 20
                            then top.signature end as signature
                from deaths d join dump_suspects u on u.dump_id = d.id
                left join baselines b using (device_class, process, obfuscated)
                left join lateral (
                    select * from (
                        select signature, case when by_limiter then heap + native else heap end as bytes,
                               coalesce((case when by_limiter then b.total else b.heap end -> signature)::bigint, 0) as healthy
                        from unnest(u.signatures, u.heap_bytes, u.native_bytes) as suspect (signature, heap, native)) sized
                    order by bytes - healthy desc, signature limit 1) top on true)
            """.formatted(BASELINES, IS_DEATH);

    /**
     * The deaths of one version that have one cause, or none.
     *
     * @param inFleet whether any was not a debug build's
     */
    public record DeathTotal(
            @Nullable String signature,
            String appVersion,
            long deaths,
            Instant firstAt,
            Instant lastAt,
            UUID newestDump,
            boolean inFleet) {}

    /** The totals of one app, and the state of its dumps that they were counted in. */
    private record Counted(String revision, List<DeathTotal> totals) {}

    private final JdbcClient jdbc;

    private final Cache<Integer, Counted> lastCounted = Caffeine.newBuilder()
            .maximumWeight(100_000)
            .weigher((Integer app, Counted counted) -> 1 + counted.totals().size())
            .build();

    Deaths(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Newest first. */
    public List<Death> within(Query query) {
        var sql = new SessionSql(jdbc, query);
        if (query.leavesOutDebugBuilds()) {
            sql.neverDebugBuilds();
        }
        return sql.statement(BLAMED.formatted(sql.where("s.received_at"))
                        + "select * from blamed order by received_at desc, id")
                .query((row, i) -> Death.fromRow(row))
                .list();
    }

    public Optional<Death> ofSession(App app, UUID sessionKey) {
        return one(app, "s.session_key = :id", sessionKey);
    }

    /** The death that this dump stands for. Empty too where another dump of its session does. */
    public Optional<Death> ofDump(App app, UUID dump) {
        return one(app, "(s.id = :id or s.session_key = (select session_key from heap_dumps where id = :id))", dump)
                .filter(death -> death.dumpId().equals(dump));
    }

    /**
     * Of all that are stored. Every scrape and every dead session's page needs them, and blaming a year's deaths costs
     * many times as much as seeing that none has changed. So they are counted again only after a change.
     */
    public List<DeathTotal> totals(App app) {
        String revision = revision(app);
        Counted counted = lastCounted.getIfPresent(app.number());
        if (counted == null || !counted.revision().equals(revision)) {
            counted = new Counted(revision, count(app));
            lastCounted.put(app.number(), counted);
        }
        return counted.totals();
    }

    /**
     * A row's {@code xmin} names the transaction that last wrote it, so this differs after any write by any replica.
     */
    private String revision(App app) {
        return jdbc.sql("""
                        select concat(count(*), ' ', sum(s.xmin::text::bigint), ' ', sum(u.xmin::text::bigint))
                        from heap_dumps s join dump_suspects u on u.dump_id = s.id
                        where s.app_number = ? and s.status = 'DONE'""").param(app.number()).query(String.class).single();
    }

    private List<DeathTotal> count(App app) {
        return jdbc.sql(BLAMED.formatted("true") + """
                        select signature, app_version, count(*) as deaths, min(received_at) as first_at,
                               max(received_at) as last_at, (array_agg(id order by received_at desc, id))[1] as newest_dump,
                               bool_or(environment <> all(:debug)) as in_fleet
                        from blamed group by 1, 2""")
                .param("app", app.number())
                .param("debug", Session.DEBUG_ENVIRONMENTS.toArray(String[]::new))
                .query((row, i) -> new DeathTotal(
                        row.getString("signature"),
                        row.getString("app_version"),
                        row.getLong("deaths"),
                        Rows.instant(row, "first_at"),
                        Rows.instant(row, "last_at"),
                        row.getObject("newest_dump", UUID.class),
                        row.getBoolean("in_fleet")))
                .list();
    }

    private Optional<Death> one(App app, String condition, UUID id) {
        return jdbc.sql(BLAMED.formatted(condition) + "select * from blamed")
                .param("app", app.number())
                .param("id", id)
                .query((row, i) -> Death.fromRow(row))
                .optional();
    }
}
