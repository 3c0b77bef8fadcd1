package dev.headroom.leaks;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.BulkInsert;
import dev.headroom.mappings.Mappings;
import dev.headroom.ooms.BlamedStack;
import dev.headroom.releases.AppVersions;
import dev.headroom.releases.Build;
import dev.headroom.store.Arrival;
import dev.headroom.store.Numbered;
import dev.headroom.store.StoredSession;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.telemetry.Oom;
import dev.headroom.telemetry.Origin;
import dev.headroom.telemetry.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Stores leak analyses, and groups their traces and the OOM stacks that are to blame, in the caller's transaction.
 * Restoring names can be slow, so the reports of a version that has a mapping are left to the {@link Regrouper}.
 */
@Component
public class LeakWriter {
    private record Analysis(Arrival arrival, Session session, int position, LeakAnalysis event) {}

    private record Leak(
            Analysis analysis,
            int position,
            LeakTrace trace,
            @Nullable Sighting sighting) {}

    private static final BulkInsert.Statement<Analysis> ANALYSES = insertInto("leak_analyses", (Analysis row) -> row)
            .integer("position", Analysis::position)
            .build();

    private static final BulkInsert.Statement<Leak> LEAKS = insertInto("leaks", Leak::analysis)
            .integer("analysis", leak -> leak.analysis().position())
            .integer("position", Leak::position)
            .text("install_id", leak -> leak.analysis().session().device().installId())
            .text(
                    "signature",
                    leak -> leak.sighting() == null ? null : leak.sighting().signature())
            .text("leakcanary_signature", leak -> leak.trace().leakCanarySignature())
            .bigint("retained_bytes", leak -> leak.trace().retainedBytes())
            .text("trace", leak -> leak.trace().text())
            .build();

    private final JdbcTemplate jdbc;
    private final JdbcClient client;
    private final AppVersions versions;
    private final Mappings mappings;
    private final GroupWriter groups;
    private final RegroupQueue queue;

    LeakWriter(
            JdbcTemplate jdbc,
            JdbcClient client,
            AppVersions versions,
            Mappings mappings,
            GroupWriter groups,
            RegroupQueue queue) {
        this.jdbc = jdbc;
        this.client = client;
        this.versions = versions;
        this.mappings = mappings;
        this.groups = groups;
        this.queue = queue;
    }

    /**
     * Call it with every group of new batches, once their OOMs are written. Attributes come from the stored
     * {@code sessions}, since a session's first batch fixes them, whatever later ones say.
     */
    public void write(List<Arrival> arrivals, Map<UUID, StoredSession> sessions) {
        versions.note(arrivals);
        List<Arrival> reporting = arrivals.stream()
                .filter(arrival -> !arrival.events().leakAnalyses().isEmpty() || hasNames(arrival.events()))
                .toList();
        if (!reporting.isEmpty()) {
            writeReports(reporting, sessions);
        }
    }

    private void writeReports(List<Arrival> arrivals, Map<UUID, StoredSession> sessions) {
        LeakLock.GROUPS.share(client);
        Map<Build, Boolean> mapped = new HashMap<>();
        List<Analysis> analyses = new ArrayList<>();
        List<Leak> leaks = new ArrayList<>();
        List<BlamedStack> stacks = new ArrayList<>();
        List<RegroupQueue.Entry> later = new ArrayList<>();
        for (Arrival arrival : arrivals) {
            Session session = requireNonNull(sessions.get(arrival.sessionKey())).session();
            var build = new Build(arrival.app().number(), session.appVersion());
            boolean waits = hasNames(arrival.events())
                    && mapped.computeIfAbsent(build, it -> mappings.idOf(it) != Mappings.NONE);
            if (waits) {
                later.add(new RegroupQueue.Entry(build, arrival.sessionKey(), arrival.batchId()));
            } else {
                addStacks(arrival, stacks);
            }
            for (Numbered<LeakAnalysis> numbered : Numbered.all(List.of(arrival), Events::leakAnalyses)) {
                var analysis = new Analysis(arrival, session, numbered.position(), numbered.event());
                analyses.add(analysis);
                List<LeakTrace> traces = analysis.event().traces();
                for (int i = 0; i < traces.size(); i++) {
                    leaks.add(new Leak(
                            analysis, i, traces.get(i), waits ? null : sighting(build, analysis, traces.get(i))));
                }
            }
        }
        ANALYSES.run(jdbc, analyses);
        LEAKS.run(jdbc, leaks);
        BlamedStack.save(jdbc, stacks);
        queue.add(later);
        groups.add(leaks.stream().map(Leak::sighting).filter(Objects::nonNull).toList());
    }

    private static Sighting sighting(Build build, Analysis analysis, LeakTrace trace) {
        boolean counted = analysis.session().origin() != Origin.LOGCAT;
        return new Sighting(build, counted, analysis.event().at(), Sighting.Description.of(trace, Mappings.NONE), null);
    }

    private static void addStacks(Arrival arrival, List<BlamedStack> stacks) {
        List<Oom> ooms = arrival.events().ooms();
        for (int i = 0; i < ooms.size(); i++) {
            if (isBlamed(ooms.get(i))) {
                stacks.add(BlamedStack.of(
                        arrival.sessionKey(),
                        arrival.batchId(),
                        i,
                        requireNonNull(ooms.get(i).stackTrace())));
            }
        }
    }

    /** Whether a mapping could change how they are grouped. */
    private static boolean hasNames(Events events) {
        for (LeakAnalysis analysis : events.leakAnalyses()) {
            if (!analysis.traces().isEmpty()) {
                return true;
            }
        }
        return !events.ooms().isEmpty() && events.ooms().stream().anyMatch(LeakWriter::isBlamed);
    }

    private static boolean isBlamed(Oom oom) {
        return oom.kind().stackIsToBlame() && oom.stackTrace() != null;
    }

    private static <T> BulkInsert<T> insertInto(String table, Function<T, Analysis> of) {
        return new BulkInsert<T>(table)
                .uuid("session_key", row -> of.apply(row).arrival().sessionKey())
                .bigint("batch_id", row -> of.apply(row).arrival().batchId())
                .integer("app_number", row -> of.apply(row).arrival().app().number())
                .time("at", row -> of.apply(row).event().at())
                .text("origin", row -> of.apply(row).session().origin())
                .text("app_version", row -> of.apply(row).session().appVersion())
                .text("device_class", row -> of.apply(row).session().deviceClass());
    }
}
