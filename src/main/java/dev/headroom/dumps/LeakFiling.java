package dev.headroom.dumps;

import dev.headroom.apps.App;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.ingest.Funnel;
import dev.headroom.store.Sessions;
import dev.headroom.store.StoredSession;
import dev.headroom.telemetry.Batch;
import dev.headroom.telemetry.Device;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.Origin;
import dev.headroom.telemetry.Session;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Files a dump's leaks beside the posted ones. */
@Component
class LeakFiling {
    private final Sessions sessions;
    private final Funnel funnel;
    private final Clock clock;

    LeakFiling(Sessions sessions, Funnel funnel, Clock clock) {
        this.sessions = sessions;
        this.funnel = funnel;
        this.clock = clock;
    }

    /** Its own session if that is stored by now. A dump must not open it: that would fix its attributes. */
    void chooseSession(App app, DumpRow job, DumpAnalysis analysis) {
        Optional<StoredSession> own = ownSession(app, job);
        Session session = own.map(StoredSession::session).orElseGet(() -> standIn(job, analysis));
        job.leaksSessionKey = Sessions.key(app, session.id());
        own.ifPresentOrElse(job::tieTo, () -> job.describe(session, null));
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
        funnel.submit(app, new Batch(name(job), session, events), clock.millis())
                .join();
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
}
