package dev.headroom.dumps;

import dev.headroom.apps.App;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.http.Refusal;
import dev.headroom.ingest.Funnel;
import dev.headroom.leaks.LeakReportWriter;
import dev.headroom.ooms.FatalOoms;
import dev.headroom.releases.Build;
import dev.headroom.store.Arrival;
import dev.headroom.store.SessionEraser;
import dev.headroom.store.Sessions;
import dev.headroom.store.StoredSession;
import dev.headroom.telemetry.Batch;
import dev.headroom.telemetry.Device;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.Origin;
import dev.headroom.telemetry.Session;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Files a dump's leaks beside the posted ones. */
@Component
class LeakFiling {
    private final Sessions sessions;
    private final Funnel funnel;
    private final SessionEraser eraser;
    private final LeakReportWriter reports;
    private final Clock clock;
    private final FatalOoms ooms;

    LeakFiling(
            Sessions sessions,
            Funnel funnel,
            SessionEraser eraser,
            LeakReportWriter reports,
            Clock clock,
            FatalOoms ooms) {
        this.eraser = eraser;
        this.reports = reports;
        this.sessions = sessions;
        this.funnel = funnel;
        this.clock = clock;
        this.ooms = ooms;
    }

    /** Its own session if that is stored by now. A dump must not open it: that would fix its attributes. */
    void chooseSession(App app, DumpRow job, DumpAnalysis analysis) {
        Optional<StoredSession> own = ownSession(app, job);
        Session session = own.map(StoredSession::session).orElseGet(() -> standIn(job, analysis));
        job.leaksSessionKey = Sessions.key(app, session.id());
        own.ifPresentOrElse(stored -> job.tieTo(stored, ooms.screenOfDeath(stored)), () -> job.describe(session, null));
    }

    /** A second call for the same job stores nothing. */
    void file(App app, DumpRow job, DumpAnalysis analysis) {
        Session session = ownSession(app, job)
                .filter(own -> own.key().equals(job.leaksSessionKey))
                .map(StoredSession::session)
                .orElseGet(() -> standIn(job, analysis));
        Events events = Events.collector();
        events.leakAnalyses()
                .add(new LeakAnalysis(
                        job.receivedAt.toEpochMilli(),
                        analysis.leaks().stream()
                                .map(BoundedResult::trace)
                                .filter(trace -> trace.limitPassed().isEmpty())
                                .toList()));
        funnel.submit(app, new Batch(batchName(job), session, events), clock.millis())
                .join();
    }

    /** Deletes the leaks that {@link #file} has stored, in the caller's transaction, which has locked the job. */
    void withdraw(App app, DumpRow job) {
        UUID session = job.leaksSessionKey;
        if (session == null) {
            return;
        }
        if (job.finishedAt == null) {
            // They would be stored after this, where nothing could find them again.
            throw Refusal.unavailable("This dump's leaks are being stored. Send the same request again.");
        }
        if (session.equals(Sessions.key(app, name(job)))) {
            eraser.erase(List.of(session));
        } else {
            sessions.lock(List.of(session));
            reports.deleteBatch(app.number(), session, Arrival.batchIdOf(batchName(job)));
        }
    }

    /** The build that the upload named, or else its session's. */
    Build buildOf(App app, DumpRow job) {
        String build = job.build != null
                ? job.build
                : ownSession(app, job).map(own -> own.session().build()).orElse(null);
        return new Build(app.number(), job.appVersion, build);
    }

    private Optional<StoredSession> ownSession(App app, DumpRow job) {
        return Optional.ofNullable(job.sessionId)
                .flatMap(id -> sessions.find(app, id))
                .filter(stored -> stored.session().origin().inFleet());
    }

    private static Session standIn(DumpRow job, DumpAnalysis analysis) {
        return new Session(
                name(job),
                job.receivedAt.toEpochMilli(),
                Origin.DUMP,
                job.appVersion,
                job.build,
                Session.DEFAULT_PROCESS,
                Session.DEFAULT_ENVIRONMENT,
                job.growthLimitBytes,
                null,
                new Device(null, null, null, analysis.apiLevel(), null, null),
                Map.of());
    }

    private static String name(DumpRow job) {
        return "dump-" + job.id;
    }

    /** A session remembers its batches' names, and would take the leaks of a new analysis for a retry. */
    private static String batchName(DumpRow job) {
        return job.corrections == 0 ? name(job) : name(job) + "-" + job.corrections;
    }
}
