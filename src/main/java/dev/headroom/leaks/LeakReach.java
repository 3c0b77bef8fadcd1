package dev.headroom.leaks;

import dev.headroom.apps.App;
import dev.headroom.database.Rows;
import dev.headroom.query.Dimension;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSearch;
import dev.headroom.recaps.BuildTopics;
import dev.headroom.recaps.RecapCohort;
import dev.headroom.recaps.Recaps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** How far groups reach, within a query's window and filters. Traces from logcat files count apart. */
@Component
public class LeakReach {
    /**
     * A group's figures, over all device classes or in one.
     *
     * @param analyses those that found it
     * @param retainedBytes the mean over the traces that give a size
     */
    public record Reach(
            long sessions,
            long installs,
            long analyses,
            @Nullable Long retainedBytes) {
        public static final Reach NONE = new Reach(0, 0, 0, null);
    }

    /** A group in uploaded logs. They keep their own dates, however old, so no window applies. */
    public record InLogs(long sessions, @Nullable Long retainedBytes) {}

    /** The sessions of one version and device class that reported a group. */
    public record Spread(String signature, String appVersion, String deviceClass, long sessions) {}

    private final JdbcClient jdbc;
    private final Recaps recaps;
    private final TraceSubject traceSubject;
    private final AnalysisSubject analysisSubject;

    LeakReach(JdbcClient jdbc, Recaps recaps, TraceSubject traceSubject, AnalysisSubject analysisSubject) {
        this.jdbc = jdbc;
        this.recaps = recaps;
        this.traceSubject = traceSubject;
        this.analysisSubject = analysisSubject;
    }

    /** Keeps a search to the sessions that a group's {@link Reach} counts, unless the query asks for those of logs. */
    public static SessionSearch.Condition reportedBySession(String signature, Query query) {
        return new SessionSearch.Condition(
                "s.key in (select session_key from leaks where app_number = :app and signature = :leak and at >= :from and at < :to)"
                        + (query.names(Dimension.ORIGIN) ? "" : " and s.origin <> 'logcat'"),
                Map.of("leak", signature));
    }

    /** Empty if no log has the group. */
    public Optional<InLogs> inLogs(App app, String signature) {
        return jdbc.sql("""
                select count(*) as sessions, %s::bigint as mean_bytes from (
                    select sum(retained_bytes) as bytes, count(retained_bytes) as sized from leaks
                    where app_number = ? and signature = ? and origin = 'logcat' group by session_key) by_session""".formatted(TraceQueries.MEAN_BYTES))
                .params(app.number(), signature)
                .query((row, i) -> new InLogs(row.getLong("sessions"), Rows.optionalLong(row, "mean_bytes")))
                .optional()
                .filter(logs -> logs.sessions() > 0);
    }

    /** The analyses received, clean ones included. */
    public long analyses(Query query) {
        return recaps.sum(analysisSubject, filtersOf(query), cohort -> true, topic -> true)
                .map(sums -> sums.values().stream()
                        .flatMap(cells -> cells.values().stream())
                        .mapToLong(AnalysisCell::count)
                        .sum())
                .orElseGet(() -> new TraceQueries(jdbc, query, null).analyses());
    }

    /** Those of the groups whose signatures are {@code among}, or all where that is null. */
    public ReportedTraces traces(Query query, @Nullable Collection<String> among) {
        Predicate<String> wanted = among == null ? topic -> !BuildTopics.isOne(topic) : Set.copyOf(among)::contains;
        return recaps.sum(traceSubject, filtersOf(query), RecapCohort::deviceClass, wanted)
                .<ReportedTraces>map(RecappedTraces::new)
                .orElseGet(() -> new TraceQueries(jdbc, query, among));
    }

    public List<Spread> spread(Query query, Collection<String> signatures) {
        record Place(String appVersion, String deviceClass) {}
        return recaps.sum(
                        traceSubject,
                        filtersOf(query),
                        cohort -> new Place(cohort.appVersion(), cohort.deviceClass()),
                        Set.copyOf(signatures)::contains)
                .map(sums -> {
                    List<Spread> spread = new ArrayList<>();
                    sums.forEach((place, cells) -> cells.forEach((signature, cell) -> spread.add(
                            new Spread(signature, place.appVersion(), place.deviceClass(), cell.sessions()))));
                    return spread;
                })
                .orElseGet(() -> new TraceQueries(jdbc, query, signatures).spread());
    }

    /** The reports on leaks have a grouping of their own. */
    private static Query filtersOf(Query query) {
        return query.groupedBy().every(null);
    }
}
