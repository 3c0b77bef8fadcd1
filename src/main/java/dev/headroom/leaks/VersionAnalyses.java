package dev.headroom.leaks;

import static java.util.Objects.requireNonNull;

import dev.headroom.apps.App;
import dev.headroom.database.Rows;
import dev.headroom.query.Query;
import dev.headroom.query.Window;
import dev.headroom.recaps.RecapCohort;
import dev.headroom.recaps.Recaps;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Counts all of an app's stored analyses by version, whatever their time. */
@Component
class VersionAnalyses {
    /** Junk can name any number of versions, so those with the fewest analyses may be left out. */
    private static final int MOST_VERSIONS = 10_000;

    private static final Window ALL_TIME = new Window(Instant.EPOCH, Instant.parse("9999-01-01T00:00:00Z"));

    private record OfVersion(String version, long analyses, Instant firstAt) {}

    /** An app's counts, for one request. They are read only if that needs them. */
    final class OfApp {
        private final Map<String, Long> counts = new HashMap<>();
        private final Map<String, Instant> firstRuns = new HashMap<>();
        private final App app;
        private boolean loaded;

        private OfApp(App app) {
            this.app = app;
        }

        /** Clean ones included. */
        Map<String, Long> counts() {
            load();
            return counts;
        }

        @Nullable
        Instant firstRun(String version) {
            load();
            return firstRuns.get(version);
        }

        private void load() {
            if (!loaded) {
                loaded = true;
                for (OfVersion own : versionsFromRecaps(app).orElseGet(() -> versionsFromRows(app))) {
                    counts.put(own.version(), own.analyses());
                    firstRuns.put(own.version(), own.firstAt());
                }
            }
        }
    }

    private final JdbcClient jdbc;
    private final Recaps recaps;
    private final AnalysisSubject analysisSubject;
    private final TraceSubject traceSubject;

    VersionAnalyses(JdbcClient jdbc, Recaps recaps, AnalysisSubject analysisSubject, TraceSubject traceSubject) {
        this.jdbc = jdbc;
        this.recaps = recaps;
        this.analysisSubject = analysisSubject;
        this.traceSubject = traceSubject;
    }

    OfApp of(App app) {
        return new OfApp(app);
    }

    /** How many found each of these groups, by signature and version. */
    Map<String, Map<String, Long>> finding(App app, List<String> signatures) {
        if (signatures.isEmpty()) {
            return Map.of();
        }
        Map<String, Map<String, Long>> found = new HashMap<>();
        Function<String, Map<String, Long>> versionsOf =
                signature -> found.computeIfAbsent(signature, added -> new HashMap<>());
        recaps.sum(traceSubject, Query.of(app, ALL_TIME), RecapCohort::appVersion, Set.copyOf(signatures)::contains)
                .ifPresentOrElse(
                        sums -> sums.forEach((version, cells) -> cells.forEach(
                                (signature, cell) -> versionsOf.apply(signature).put(version, cell.analyses()))),
                        () -> jdbc.sql("""
                    select signature, app_version, count(*) as analyses from (
                        select signature, app_version from leaks
                        where app_number = ? and signature = any(?) and origin <> 'logcat'
                        group by signature, app_version, session_key, batch_id, analysis) by_analysis
                    group by 1, 2""")
                                .params(app.number(), signatures.toArray(String[]::new))
                                .query((RowCallbackHandler) row -> versionsOf
                                        .apply(row.getString("signature"))
                                        .put(row.getString("app_version"), row.getLong("analyses"))));
        return found;
    }

    private Optional<List<OfVersion>> versionsFromRecaps(App app) {
        return recaps.sum(analysisSubject, Query.of(app, ALL_TIME), RecapCohort::appVersion, topic -> true)
                .filter(sums -> sums.size() <= MOST_VERSIONS)
                .map(sums -> sums.entrySet().stream()
                        .map(own -> {
                            AnalysisCell cell = requireNonNull(own.getValue().get(AnalysisSubject.TOPIC));
                            return new OfVersion(own.getKey(), cell.count(), cell.firstAt());
                        })
                        .toList());
    }

    private List<OfVersion> versionsFromRows(App app) {
        return jdbc.sql("""
                select app_version, count(*) as analyses, min(at) as first_at from leak_analyses
                where app_number = ? and origin <> 'logcat' group by 1 order by analyses desc, first_at limit ?""")
                .params(app.number(), MOST_VERSIONS)
                .query((row, i) -> new OfVersion(
                        row.getString("app_version"), row.getLong("analyses"), Rows.instant(row, "first_at")))
                .list();
    }
}
