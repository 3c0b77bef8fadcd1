package dev.headroom.reports;

import dev.headroom.art.OomStacks;
import dev.headroom.database.Rows;
import dev.headroom.mappings.Mappings;
import dev.headroom.mappings.Restorer;
import dev.headroom.query.Group;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import dev.headroom.telemetry.OomKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The {@code ooms} report. Unlike the OOM rate, it counts every error, caught ones too, at its own time. */
@Component
public class Ooms {
    static final int DEFAULT_LIMIT = 50;

    /** The worst groups, and how many there are in all. */
    public record Ranking(Instant from, Instant to, long totalGroups, List<Group<OomGroup>> groups) {}

    private static final String ROW_ID = "(o.session_key || '/' || o.batch_id || '/' || o.position)";

    /**
     * Errors are first counted by size, to within 1%, where they are stored: a median of the rows themselves would
     * bring them all to Citus's coordinator. The sample is the greatest by stack, fatality and time.
     */
    private static final String GROUPS = """
            with errors as (
                select %s, o.kind, o.screen, o.stack_signature, o.session_key, o.fatal, o.requested_bytes,
                       concat(o.stack_trace is not null, o.fatal, lpad((date_part('epoch', o.at) * 1000)::bigint::text, 14, '0'), %s) collate "C" as sample
                from ooms o join sessions s on s.key = o.session_key
                where o.app_number = :app and %s and s.origin in ('sdk', 'otlp') %s),
            marked as (
                select *, row_number() over (partition by session_key, group_at, kind, screen, stack_signature order by fatal desc) = 1 as first
                from errors),
            sizes as (
                select group_at, group_values, kind, screen, stack_signature, floor(ln(requested_bytes::float8 + 1) * 128),
                       min(requested_bytes) as bytes, count(requested_bytes) as sized, count(*) as reports, max(sample) as sample,
                       count(*) filter (where first) as sessions, count(*) filter (where first and fatal) as fatal_sessions
                from marked group by 1, 2, 3, 4, 5, 6),
            halves as (
                select *, 2 * sum(sized) over (same order by bytes) >= sum(sized) over same as upper_half
                from sizes window same as (partition by group_at, group_values, kind, screen, stack_signature))
            select group_at, group_values, kind, screen, stack_signature, sum(reports) as reports, sum(sessions) as sessions,
                   sum(fatal_sessions) as fatal_sessions, min(bytes) filter (where upper_half) as requested_bytes,
                   substr(max(sample), 17) as sample_id, count(*) over () as total_groups
            from halves group by 1, 2, 3, 4, 5
            order by fatal_sessions desc, sessions desc, reports desc, 1, 2, 3, 4, 5 limit :limit""";

    private record Counted(
            GroupKey key,
            OomKind kind,
            @Nullable String screen,
            @Nullable String stackSignature,
            long reports,
            long sessions,
            long fatalSessions,
            @Nullable Long requestedBytes,
            String sampleId,
            long totalGroups) {}

    private final JdbcClient jdbc;
    private final Mappings mappings;

    Ooms(JdbcClient jdbc, Mappings mappings) {
        this.jdbc = jdbc;
        this.mappings = mappings;
    }

    /** The groups that killed most sessions first, of one kind or of all. */
    public Ranking ranking(Query query, @Nullable OomKind kind, int limit) {
        List<Counted> counted = count(query, kind, limit);
        Map<String, OomGroup.Sample> samples =
                samples(counted.stream().map(Counted::sampleId).toList());
        Map<String, Restorer> restorers = new HashMap<>();
        List<Group<OomGroup>> groups = new ArrayList<>();
        for (Counted group : counted) {
            // Its session may have just been deleted.
            OomGroup.Sample raw = samples.get(group.sampleId());
            if (raw != null) {
                Restorer names =
                        restorers.computeIfAbsent(raw.appVersion(), version -> mappings.restorer(query.app(), version));
                groups.add(new Group<>(group.key(), figures(group, raw, names)));
            }
        }
        long total = counted.isEmpty() ? 0 : counted.get(0).totalGroups();
        return new Ranking(query.window().from(), query.window().to(), total, groups);
    }

    private List<Counted> count(Query query, @Nullable OomKind kind, int limit) {
        var sql = new SessionSql(jdbc, query).withoutDebugBuilds();
        return sql.statement(GROUPS.formatted(
                        sql.group("o.at"), ROW_ID, sql.where("o.at"), kind == null ? "" : "and o.kind = :kind"))
                .param("kind", String.valueOf(kind))
                .param("limit", limit)
                .query((row, i) -> new Counted(
                        sql.key(row),
                        OomKind.of(row.getString("kind")),
                        row.getString("screen"),
                        row.getString("stack_signature"),
                        row.getLong("reports"),
                        row.getLong("sessions"),
                        row.getLong("fatal_sessions"),
                        Rows.optionalLong(row, "requested_bytes"),
                        row.getString("sample_id"),
                        row.getLong("total_groups")))
                .list();
    }

    private Map<String, OomGroup.Sample> samples(List<String> ids) {
        Map<String, OomGroup.Sample> samples = new HashMap<>();
        jdbc.sql("""
                select %s as row_id, s.id, o.at, s.app_version, o.message, o.stack_trace
                from ooms o join sessions s on s.key = o.session_key
                where o.session_key = any(?) and %s = any(?)""".formatted(ROW_ID, ROW_ID))
                .param(ids.stream()
                        .map(id -> UUID.fromString(id.substring(0, id.indexOf('/'))))
                        .toArray(UUID[]::new))
                .param(ids.toArray(String[]::new))
                .query((RowCallbackHandler) row -> samples.put(
                        row.getString("row_id"),
                        new OomGroup.Sample(
                                row.getString("id"),
                                Rows.instant(row, "at"),
                                row.getString("app_version"),
                                row.getString("message"),
                                row.getString("stack_trace"))));
        return samples;
    }

    private static OomGroup figures(Counted group, OomGroup.Sample raw, Restorer names) {
        String stack = raw.stackTrace() == null ? null : names.stack(raw.stackTrace());
        return new OomGroup(
                group.kind(),
                group.screen(),
                group.stackSignature(),
                group.stackSignature() == null || stack == null ? null : OomStacks.blamedFrames(stack),
                group.reports(),
                group.sessions(),
                group.fatalSessions(),
                group.requestedBytes(),
                new OomGroup.Sample(raw.sessionId(), raw.at(), raw.appVersion(), raw.message(), stack));
    }
}
