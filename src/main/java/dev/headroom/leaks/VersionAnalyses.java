package dev.headroom.leaks;

import dev.headroom.apps.App;
import dev.headroom.database.Rows;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;

/** All of an app's stored analyses by version, for one request. They are counted only if that needs them. */
final class VersionAnalyses {
    private final Map<String, Long> counts = new HashMap<>();
    private final Map<String, Instant> firstRuns = new HashMap<>();
    private final JdbcClient jdbc;
    private final App app;
    private boolean loaded;

    VersionAnalyses(JdbcClient jdbc, App app) {
        this.jdbc = jdbc;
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

    /** How many found each of these groups, by signature and version. */
    Map<String, Map<String, Long>> finding(List<String> signatures) {
        Map<String, Map<String, Long>> found = new HashMap<>();
        if (!signatures.isEmpty()) {
            jdbc.sql("""
                    select signature, app_version, count(*) as analyses from (
                        select signature, app_version from leaks
                        where app_number = ? and signature = any(?) and origin <> 'logcat'
                        group by signature, app_version, session_key, batch_id, analysis) by_analysis
                    group by 1, 2""")
                    .params(app.number(), signatures.toArray(String[]::new))
                    .query((RowCallbackHandler)
                            row -> found.computeIfAbsent(row.getString("signature"), added -> new HashMap<>())
                                    .put(row.getString("app_version"), row.getLong("analyses")));
        }
        return found;
    }

    /** Junk can name any number of versions, so those with the fewest analyses may be left out. */
    private void load() {
        if (!loaded) {
            loaded = true;
            jdbc.sql("""
                    select app_version, count(*) as analyses, min(at) as first_at from leak_analyses
                    where app_number = ? and origin <> 'logcat' group by 1 order by analyses desc, first_at limit 10000""").param(app.number()).query((RowCallbackHandler) row -> {
                counts.put(row.getString("app_version"), row.getLong("analyses"));
                firstRuns.put(row.getString("app_version"), Rows.instant(row, "first_at"));
            });
        }
    }
}
