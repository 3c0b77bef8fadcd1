package dev.headroom.leaks;

import static java.util.Objects.requireNonNull;

import dev.headroom.apps.App;
import dev.headroom.database.BulkInsert;
import dev.headroom.database.Writes;
import dev.headroom.grouping.GroupingQueue;
import dev.headroom.grouping.QueuedReports;
import dev.headroom.recaps.RecapMarks;
import dev.headroom.recaps.RecapMarks.Mark;
import dev.headroom.releases.Build;
import dev.headroom.store.Arrival;
import dev.headroom.store.Numbered;
import dev.headroom.store.SessionRows;
import dev.headroom.store.StoredSession;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.telemetry.Session;
import dev.headroom.texts.SharedText;
import dev.headroom.texts.SharedTexts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Adds and deletes leak analyses and their traces, in the caller's transaction. The traces are queued for grouping. */
@Component
public class LeakReportWriter implements SessionRows {
    private record AnalysisRow(Arrival arrival, StoredSession stored, int position, LeakAnalysis event) {
        Session session() {
            return stored.session();
        }
    }

    private record Found(AnalysisRow analysis, int position, LeakTrace trace) {
        SharedTexts.Offer offer(BiFunction<Integer, LeakTrace, SharedText> form) {
            App app = analysis.arrival().app();
            return new SharedTexts.Offer(app, form.apply(app.number(), trace));
        }
    }

    private record TraceRow(
            Found found,
            @Nullable UUID pathDigest,
            @Nullable UUID traceDigest) {}

    private static final BulkInsert.Statement<AnalysisRow> ANALYSES = insertInto(
                    "leak_analyses", (AnalysisRow row) -> row)
            .integer("position", AnalysisRow::position)
            .build();

    private static final BulkInsert.Statement<TraceRow> TRACES = insertInto(
                    "leaks", (TraceRow row) -> row.found().analysis())
            .integer("analysis", row -> row.found().analysis().position())
            .integer("position", row -> row.found().position())
            .text("install_id", row -> row.found().analysis().session().device().installId())
            .text("leakcanary_signature", row -> row.found().trace().leakCanarySignature())
            .bigint("retained_bytes", row -> row.found().trace().retainedBytes())
            .uuid("path_digest", TraceRow::pathDigest)
            .uuid("trace_digest", TraceRow::traceDigest)
            .build();

    private final JdbcClient jdbc;
    private final SharedTexts texts;
    private final RecapMarks marks;
    private final AnalysisSubject analysisSubject;
    private final TraceSubject traceSubject;

    LeakReportWriter(
            JdbcClient jdbc,
            SharedTexts texts,
            RecapMarks marks,
            AnalysisSubject analysisSubject,
            TraceSubject traceSubject) {
        this.jdbc = jdbc;
        this.texts = texts;
        this.marks = marks;
        this.analysisSubject = analysisSubject;
        this.traceSubject = traceSubject;
    }

    /** Attributes come from the stored {@code sessions}, since a session's first batch fixes them. */
    public void write(Writes writes, List<Arrival> arrivals, Map<UUID, StoredSession> sessions) {
        List<AnalysisRow> analyses = new ArrayList<>();
        List<Found> found = new ArrayList<>();
        List<Mark> changed = new ArrayList<>();
        for (Numbered<LeakAnalysis> numbered : Numbered.all(arrivals, Events::leakAnalyses)) {
            StoredSession session =
                    requireNonNull(sessions.get(numbered.arrival().sessionKey()));
            var analysis = new AnalysisRow(numbered.arrival(), session, numbered.position(), numbered.event());
            analyses.add(analysis);
            List<LeakTrace> traces = analysis.event().traces();
            changed.add(Mark.ofHour(
                    session.appNumber(), analysisSubject, analysis.event().at()));
            if (!traces.isEmpty()) {
                changed.add(Mark.ofSession(session.appNumber(), traceSubject, session.key()));
            }
            for (int i = 0; i < traces.size(); i++) {
                found.add(new Found(analysis, i, traces.get(i)));
            }
        }
        ANALYSES.addTo(writes, analyses);
        writeTraces(writes, found);
        RecapMarks.add(writes, changed);
    }

    private void writeTraces(Writes writes, List<Found> found) {
        List<@Nullable UUID> paths = texts.store(writes, found, each -> each.offer(TraceJson::path));
        List<@Nullable UUID> wholes = texts.store(writes, found, each -> each.offer(TraceJson::whole));
        List<TraceRow> rows = new ArrayList<>();
        List<QueuedReports> queued = new ArrayList<>();
        for (int i = 0; i < found.size(); i++) {
            AnalysisRow analysis = found.get(i).analysis();
            UUID path = paths.get(i);
            rows.add(new TraceRow(found.get(i), path, wholes.get(i)));
            if (path != null) {
                queued.add(new QueuedReports(
                        Build.of(analysis.stored()),
                        analysis.stored().key(),
                        analysis.arrival().batchId(),
                        path));
            }
        }
        TRACES.addTo(writes, rows);
        GroupingQueue.add(writes, GroupingQueue.Subject.LEAKS, queued);
    }

    /** Groups name no install, and stay. */
    @Override
    public void delete(int app, UUID[] sessionKeys) {
        deleteWhere(app, sessionKeys, "session_key = any(:keys)", Map.of("keys", sessionKeys));
    }

    /** Deletes the analyses of one batch, and leaves the rest of its session. */
    public void deleteBatch(int app, UUID sessionKey, long batchId) {
        deleteWhere(
                app,
                new UUID[] {sessionKey},
                "session_key = :key and batch_id = :batch",
                Map.of("key", sessionKey, "batch", batchId));
    }

    private void deleteWhere(int app, UUID[] sessionKeys, String condition, Map<String, ?> values) {
        GroupingQueue.lock(app).take(jdbc);
        marks.addHoursOf(app, analysisSubject, sessionKeys);
        marks.addHoursOf(app, traceSubject, sessionKeys);
        Set<UUID> paths = digests("path_digest", condition, values);
        Set<UUID> wholes = digests("trace_digest", condition, values);
        for (String table : List.of("leak_analyses", "leaks")) {
            jdbc.sql("delete from " + table + " where " + condition)
                    .params(values)
                    .update();
        }
        texts.deleteUnused(paths, "leaks", "path_digest");
        texts.deleteUnused(wholes, "leaks", "trace_digest");
    }

    private Set<UUID> digests(String column, String condition, Map<String, ?> values) {
        return jdbc.sql("select distinct %s from leaks where %s and %s is not null"
                        .formatted(column, condition, column))
                .params(values)
                .query(UUID.class)
                .set();
    }

    private static <T> BulkInsert<T> insertInto(String table, Function<T, AnalysisRow> of) {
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
