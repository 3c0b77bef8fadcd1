package dev.headroom.ooms;

import dev.headroom.database.Rows;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import dev.headroom.releases.Build;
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

/**
 * The statements on rows behind one answer of the {@code ooms} report. Each first sums by session or by size, which
 * Citus's workers can do where the rows are stored.
 */
final class OomQueries implements OomCounts {
    record SampleRow(
            String sessionId,
            Instant at,
            Build build,
            @Nullable String message,
            @Nullable UUID stackDigest) {}

    private final SessionSql sql;
    private final @Nullable OomKind kind;

    /** A common table expression: the errors that the query covers, each with the id of its group. */
    private final String errors;

    OomQueries(JdbcClient jdbc, Query query, @Nullable OomKind kind) {
        this.kind = kind;
        sql = new SessionSql(jdbc, query).ofFleet();
        errors = """
                with covered as (
                    select %s, o.*, s.id as session_id, s.install_id, s.app_version, s.build,
                           case when o.stack_signature is null then o.screen end as group_screen
                    from ooms o join sessions s on s.key = o.session_key
                    where o.app_number = :app and %s %s),
                errors as (
                    select *, concat_ws(e'\\n', date_part('epoch', group_at), group_values, kind, coalesce(stack_signature, ''), group_screen)
                        collate "C" as group_id
                    from covered)
                """.formatted(sql.group("o.at"), sql.where("o.at"), kind == null ? "" : "and o.kind = :kind");
    }

    @Override
    public List<GroupCounts> worst(int limit) {
        return statement("""
                , by_session as (
                    select group_id, group_at, group_values, kind, stack_signature, group_screen, install_id,
                           count(*) as reports, bool_or(fatal) as died, count(*) filter (where text_dropped) as text_dropped,
                           max(at) filter (where stack_digest is not null and fatal) as last_fatal_stack,
                           max(at) filter (where stack_digest is not null) as last_stack,
                           max(at) filter (where fatal) as last_fatal, max(at) as last
                    from errors group by 1, 2, 3, 4, 5, 6, 7, session_key)
                select group_id, group_at, group_values, kind, stack_signature, group_screen,
                       sum(reports) as reports, count(*) as sessions, count(*) filter (where died) as fatal_sessions,
                       count(distinct case when died then install_id end)
                         + count(*) filter (where died and install_id is null) as fatal_installs,
                       sum(text_dropped) as text_dropped, count(*) over () as total_groups,
                       coalesce(max(last_fatal_stack), max(last_stack), max(last_fatal), max(last)) as sample_at
                from by_session group by 1, 2, 3, 4, 5, 6
                order by fatal_sessions desc, sessions desc, reports desc, group_id limit :limit""")
                .param("limit", limit)
                .query((row, i) -> new GroupCounts(
                        row.getString("group_id"),
                        sql.key(row),
                        OomKind.of(row.getString("kind")),
                        row.getString("group_screen"),
                        row.getString("stack_signature"),
                        row.getLong("reports"),
                        row.getLong("sessions"),
                        row.getLong("fatal_sessions"),
                        row.getLong("fatal_installs"),
                        row.getLong("text_dropped"),
                        Rows.instant(row, "sample_at"),
                        row.getLong("total_groups")))
                .list();
    }

    /** {@code percentile_disc} would need no steps, but would bring every row to Citus's coordinator. */
    @Override
    public Map<String, Long> medianRequestedBytes(List<GroupCounts> groups) {
        Map<String, Long> medians = new HashMap<>();
        statement("""
                , steps as (
                    select group_id, min(requested_bytes) as bytes, count(*) as reports
                    from errors where group_id = any(:groups) and requested_bytes is not null
                    group by group_id, floor(ln(requested_bytes::float8 + 1) * :steps)),
                running as (
                    select group_id, bytes, sum(reports) over (partition by group_id order by bytes) as so_far,
                           sum(reports) over (partition by group_id) as total
                    from steps)
                select group_id, min(bytes) as median from running where 2 * so_far >= total group by group_id""").param("steps", SIZE_STEPS).param("groups", ids(groups)).query((RowCallbackHandler)
                row -> medians.put(row.getString("group_id"), row.getLong("median")));
        return medians;
    }

    @Override
    public Map<String, List<OomGroup.OnScreen>> screens(List<GroupCounts> groups) {
        Map<String, List<OomGroup.OnScreen>> screens = new HashMap<>();
        if (groups.stream().allMatch(group -> group.stackSignature() == null)) {
            return screens;
        }
        statement("""
                , by_session as (
                    select group_id, screen, count(*) as reports, bool_or(fatal) as died
                    from errors where stack_signature is not null and group_id = any(:groups) group by 1, 2, session_key),
                by_screen as (
                    select group_id, screen, sum(reports) as reports, count(*) as sessions, count(*) filter (where died) as fatal_sessions
                    from by_session group by 1, 2),
                ranked as (
                    select *, row_number() over (partition by group_id order by fatal_sessions desc, sessions desc, screen collate "C") as place
                    from by_screen)
                select * from ranked where place <= :most order by place""")
                .param("groups", ids(groups))
                .param("most", SCREENS_A_GROUP)
                .query((RowCallbackHandler)
                        row -> screens.computeIfAbsent(row.getString("group_id"), added -> new ArrayList<>())
                                .add(new OomGroup.OnScreen(
                                        row.getString("screen"),
                                        row.getLong("reports"),
                                        row.getLong("sessions"),
                                        row.getLong("fatal_sessions"))));
        return screens;
    }

    /** By group. Their times are known, so only a few rows are read. */
    Map<String, SampleRow> samples(List<GroupCounts> groups) {
        Map<String, SampleRow> samples = new HashMap<>();
        statement("""
                select distinct on (group_id) group_id, session_id, at, app_number, app_version, build, message, stack_digest
                from errors where at = any(:times::timestamptz[]) and group_id = any(:groups)
                order by group_id, stack_digest is null, fatal desc, at desc, session_key, batch_id, position""")
                .param(
                        "times",
                        groups.stream()
                                .map(group -> group.sampleAt().toString())
                                .toArray(String[]::new))
                .param("groups", ids(groups))
                .query((RowCallbackHandler) row -> samples.put(
                        row.getString("group_id"),
                        new SampleRow(
                                row.getString("session_id"),
                                Rows.instant(row, "at"),
                                Build.fromRow(row),
                                row.getString("message"),
                                row.getObject("stack_digest", UUID.class))));
        return samples;
    }

    private JdbcClient.StatementSpec statement(String rest) {
        return sql.statement(errors + rest).param("kind", String.valueOf(kind));
    }

    private static String[] ids(List<GroupCounts> groups) {
        return groups.stream().map(GroupCounts::id).toArray(String[]::new);
    }
}
