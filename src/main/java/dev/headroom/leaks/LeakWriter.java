package dev.headroom.leaks;

import dev.headroom.database.BulkInsert;
import dev.headroom.store.Arrival;
import dev.headroom.store.Numbered;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.LeakTrace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Stores leak analyses and files each trace under its group, in the caller's transaction. */
@Component
public class LeakWriter {
    private record Leak(Numbered<LeakAnalysis> analysis, int position, LeakTrace trace, LeakIdentity identity) {
        Arrival arrival() {
            return analysis.arrival();
        }
    }

    private static final BulkInsert.Statement<Numbered<LeakAnalysis>> ANALYSES = Numbered.<LeakAnalysis>insertInto(
                    "leak_analyses")
            .integer("app_number", row -> row.arrival().app().number())
            .time("at", row -> row.event().at())
            .build();

    private static final BulkInsert.Statement<Leak> LEAKS = new BulkInsert<Leak>("leaks")
            .uuid("session_key", leak -> leak.arrival().sessionKey())
            .bigint("batch_id", leak -> leak.arrival().batchId())
            .integer("analysis", leak -> leak.analysis().position())
            .integer("position", Leak::position)
            .integer("app_number", leak -> leak.arrival().app().number())
            .time("at", leak -> leak.analysis().event().at())
            .text("signature", leak -> leak.identity().signature())
            .text("leakcanary_signature", leak -> leak.trace().leakCanarySignature())
            .bigint("retained_bytes", leak -> leak.trace().retainedBytes())
            .text("trace", leak -> leak.trace().text())
            .build();

    private static final BulkInsert.Statement<Leak> GROUPS = new BulkInsert<Leak>("leak_groups")
            .integer("app_number", leak -> leak.arrival().app().number())
            .text("signature", leak -> leak.identity().signature())
            .text("leaking_class", leak -> leak.trace().leakingClass())
            .bool("library", leak -> leak.trace().library())
            .text("pattern", leak -> leak.identity().pattern())
            .text("reference", leak -> leak.identity().reference())
            .text("advice", leak -> leak.identity().advice())
            .time("first_seen_at", leak -> leak.analysis().event().at())
            .upsert("app_number, signature");

    private final JdbcTemplate jdbc;

    LeakWriter(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    public void write(List<Arrival> arrivals) {
        List<Numbered<LeakAnalysis>> analyses = Numbered.all(arrivals, Events::leakAnalyses);
        List<Leak> leaks = new ArrayList<>();
        for (Numbered<LeakAnalysis> analysis : analyses) {
            List<LeakTrace> traces = analysis.event().traces();
            for (int i = 0; i < traces.size(); i++) {
                leaks.add(new Leak(analysis, i, traces.get(i), LeakIdentity.of(traces.get(i))));
            }
        }
        // Two transactions that add the same groups must do so in the same order.
        leaks.sort(Comparator.<Leak>comparingInt(leak -> leak.arrival().app().number())
                .thenComparing(leak -> leak.identity().signature()));
        ANALYSES.run(jdbc, analyses);
        GROUPS.run(jdbc, leaks);
        LEAKS.run(jdbc, leaks);
    }
}
