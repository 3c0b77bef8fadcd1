package dev.headroom.leaks;

import dev.headroom.apps.App;
import dev.headroom.database.Rows;
import dev.headroom.mappings.Mappings;
import dev.headroom.mappings.Restorer;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import dev.headroom.releases.Build;
import dev.headroom.store.EventReader;
import dev.headroom.store.StoredSession;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.texts.SharedTexts;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads single stored traces, and restores their names. */
@Component
public class LeakTraces {
    /**
     * A group's example.
     *
     * @param trace its text; missing if the app's budget was spent whenever the group was reported
     * @param rawTrace as the device printed it, where a mapping has changed it
     * @param sessionId the session that it came from, whose version is {@code traceVersion}
     */
    public record Example(
            @Nullable String trace,
            @Nullable String rawTrace,
            @Nullable String gcRoot,
            List<LeakTrace.Step> steps,
            String sessionId,
            String traceVersion) {}

    /** One trace of one session. It has no signature if it is not grouped, and no class if its path was not stored. */
    public record SessionLeak(
            long at,
            @Nullable String signature,
            String leakCanarySignature,
            @Nullable String leakingClass,
            @Nullable Long retainedBytes) {}

    private record Newest(UUID digest, Build build, String sessionId) {}

    private record SessionRow(
            long at,
            @Nullable String signature,
            String leakCanarySignature,
            @Nullable UUID path,
            @Nullable Long retainedBytes) {}

    private final JdbcClient jdbc;
    private final SharedTexts texts;
    private final Mappings mappings;

    LeakTraces(JdbcClient jdbc, SharedTexts texts, Mappings mappings) {
        this.jdbc = jdbc;
        this.texts = texts;
        this.mappings = mappings;
    }

    /** The group last reported with a signature of LeakCanary's, in full or as its versions 2.1 to 2.7 shorten it. */
    public Optional<String> groupOfLeakCanarySignature(App app, String printed) {
        String condition = printed.length() == 40
                ? "short_signature(leakcanary_signature) = short_signature(:printed) and leakcanary_signature = :printed"
                : "short_signature(leakcanary_signature) = :printed";
        return jdbc.sql("select signature from leaks where app_number = :app and signature is not null and " + condition
                        + " order by at desc limit 1")
                .param("app", app.number())
                .param("printed", printed)
                .query(String.class)
                .optional();
    }

    /** The group's newest whole trace under a query's filters, or else its newest path, from any time. */
    public Optional<Example> example(Query query, String signature) {
        return newest(query, signature, "trace_digest")
                .or(() -> newest(query, signature, "path_digest"))
                .flatMap(newest -> texts.find(newest.digest()).map(json -> example(newest, TraceJson.read(json))));
    }

    private Example example(Newest newest, LeakTrace raw) {
        // A trace that 0.1.0 stored and that could not be converted is only text.
        LeakTrace shown = raw.leakingClass().isEmpty()
                ? raw
                : mappings.restorer(newest.build()).trace(raw);
        boolean hasText = !raw.text().isEmpty();
        return new Example(
                hasText ? shown.text() : null,
                hasText && !shown.text().equals(raw.text()) ? raw.text() : null,
                shown.gcRoot(),
                shown.steps(),
                newest.sessionId(),
                newest.build().version());
    }

    private Optional<Newest> newest(Query query, String signature, String column) {
        var sql = new SessionSql(jdbc, query);
        return sql.statement("""
                select %s as digest, l.app_number, l.app_version, s.build, s.id from leaks l join sessions s on s.key = l.session_key
                where l.app_number = :app and signature = :signature and %s is not null and %s order by at desc limit 1""".formatted(column, column, sql.whereAtAnyTime()))
                .param("signature", signature)
                .query((row, i) ->
                        new Newest(row.getObject("digest", UUID.class), Build.fromRow(row), row.getString("id")))
                .optional();
    }

    /** In time order. */
    public List<SessionLeak> of(StoredSession session) {
        List<SessionRow> rows = jdbc.sql(
                        "select * from leaks where session_key = ? order by at, analysis, position limit ?")
                .params(session.key(), EventReader.MAX_REPORTS)
                .query((row, i) -> new SessionRow(
                        Rows.millis(row, "at"),
                        row.getString("signature"),
                        row.getString("leakcanary_signature"),
                        row.getObject("path_digest", UUID.class),
                        Rows.optionalLong(row, "retained_bytes")))
                .list();
        if (rows.isEmpty()) {
            return List.of();
        }
        Map<UUID, String> classes = texts.read(
                rows.stream().map(SessionRow::path).filter(Objects::nonNull).toList(),
                json -> TraceJson.read(json).leakingClass());
        Restorer names = mappings.restorer(Build.of(session));
        classes.replaceAll((path, raw) -> names.className(raw));
        return rows.stream()
                .map(row -> new SessionLeak(
                        row.at(),
                        row.signature(),
                        row.leakCanarySignature(),
                        classes.get(row.path()),
                        row.retainedBytes()))
                .toList();
    }
}
