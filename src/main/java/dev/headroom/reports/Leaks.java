package dev.headroom.reports;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.headroom.apps.App;
import dev.headroom.database.Rows;
import dev.headroom.http.Refusal;
import dev.headroom.http.Text;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.leaks.LeakGroup;
import dev.headroom.leaks.LeakGroups;
import dev.headroom.mappings.Mappings;
import dev.headroom.mappings.Restorer;
import dev.headroom.query.Query;
import dev.headroom.store.EventReader;
import dev.headroom.store.StoredSession;
import dev.headroom.telemetry.LeakTrace;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The {@code leaks} report. */
@Component
public class Leaks {
    static final int DEFAULT_LIMIT = 100;

    /** The worst groups, and the count of all analyses received, clean ones included. */
    public record Ranking(Instant from, Instant to, long analyses, List<Leak> leaks) {}

    /**
     * A group, and its newest trace.
     *
     * @param rawTrace as the device printed it, where a mapping has changed it
     * @param sessionId the session that the trace came from
     */
    public record Detail(
            @JsonUnwrapped Leak leak,
            long analyses,
            String trace,
            @Nullable String rawTrace,
            @Nullable String gcRoot,
            List<LeakTrace.Step> steps,
            String sessionId) {}

    /** One trace of one session. Its signature is missing for the moment that it takes to restore its names. */
    public record Sighting(
            long at,
            @Nullable String signature,
            String leakCanarySignature,
            String leakingClass,
            @Nullable Long retainedBytes) {}

    /** The sessions of one version and device class that reported a group. */
    public record Spread(String signature, String appVersion, String deviceClass, long sessions) {}

    private record Newest(String signature, String trace, String version, String sessionId) {}

    private final JdbcClient jdbc;
    private final LeakGroups groups;
    private final Mappings mappings;

    Leaks(JdbcClient jdbc, LeakGroups groups, Mappings mappings) {
        this.jdbc = jdbc;
        this.groups = groups;
        this.mappings = mappings;
    }

    /** The worst hundred. */
    public List<Leak> ranked(Query query) {
        return ranking(query, DEFAULT_LIMIT).leaks();
    }

    /** By sessions, then by retained bytes. Ignored and resolved groups come last. */
    public Ranking ranking(Query query, int limit) {
        Map<String, LeakReach> reaches = LeakReach.worst(jdbc, query, groups.settled(query.app()), null, limit);
        return ranking(query, reaches);
    }

    public List<Spread> spread(Query query, Collection<String> signatures) {
        return LeakReach.spread(jdbc, query, signatures);
    }

    /** The group that has this signature, or this LeakCanary signature. */
    public Detail detail(Query query, String anySignature) {
        Refusal unknown = Refusal.notFound("There is no leak " + anySignature + ".");
        Newest newest = newest(query.app(), Text.name(anySignature).toLowerCase(Locale.ROOT))
                .orElseThrow(() -> unknown);
        Map<String, LeakReach> reach = LeakReach.worst(jdbc, query, List.of(), newest.signature(), 1);
        reach.putIfAbsent(newest.signature(), new LeakReach());
        Ranking ranking = ranking(query, reach);
        LeakTrace trace = mappings.restorer(query.app(), newest.version()).trace(newest.trace());
        return new Detail(
                ranking.leaks().stream().findAny().orElseThrow(() -> unknown),
                ranking.analyses(),
                trace.text(),
                trace.text().equals(newest.trace()) ? null : newest.trace(),
                trace.gcRoot(),
                trace.steps(),
                newest.sessionId());
    }

    List<Sighting> ofSession(StoredSession session, Restorer names) {
        return jdbc
                .sql("select * from leaks where session_key = ? order by at, analysis, position limit ?")
                .params(session.key(), EventReader.MAX_REPORTS)
                .query((row, i) -> new Sighting(
                        Rows.millis(row, "at"),
                        row.getString("signature"),
                        row.getString("leakcanary_signature"),
                        LeakCanaryText.parse(row.getString("trace")).get(0).leakingClass(),
                        Rows.optionalLong(row, "retained_bytes")))
                .list()
                .stream()
                .map(raw -> new Sighting(
                        raw.at(),
                        raw.signature(),
                        raw.leakCanarySignature(),
                        names.className(raw.leakingClass()),
                        raw.retainedBytes()))
                .toList();
    }

    private Ranking ranking(Query query, Map<String, LeakReach> reaches) {
        // Counted after the traces, so that an analysis which arrives in between can't take a share past 1.
        long analyses = LeakReach.analyses(jdbc, query);
        Map<String, LeakGroup> found = groups.find(query.app(), reaches.keySet());
        List<Leak> leaks = new ArrayList<>();
        reaches.forEach((signature, reach) -> {
            // A mapping may have just regrouped it.
            LeakGroup group = found.get(signature);
            if (group != null) {
                leaks.add(reach.of(group, analyses));
            }
        });
        return new Ranking(query.window().from(), query.window().to(), analyses, leaks);
    }

    private Optional<Newest> newest(App app, String signature) {
        String condition = switch (signature.length()) {
            case 16 -> "signature = :it";
            case 40 -> "short_signature(leakcanary_signature) = short_signature(:it) and leakcanary_signature = :it";
            default -> "short_signature(leakcanary_signature) = :it";
        };
        return jdbc.sql("""
                select signature, trace, l.app_version, s.id from leaks l join sessions s on s.key = l.session_key
                where l.app_number = :app and signature is not null and %s order by at desc limit 1""".formatted(condition))
                .param("app", app.number())
                .param("it", signature)
                .query((row, i) -> new Newest(row.getString(1), row.getString(2), row.getString(3), row.getString(4)))
                .optional();
    }
}
