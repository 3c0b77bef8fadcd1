package dev.headroom.ooms;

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
import dev.headroom.telemetry.Oom;
import dev.headroom.texts.SharedTexts;
import dev.headroom.texts.TextBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Adds and deletes OOMs, in the caller's transaction. Those whose stack is to blame are queued for grouping. */
@Component
public class OomWriter implements SessionRows {
    /** An OOM, with as much of its text as its app's budget covers. */
    private record Row(
            Numbered<Oom> numbered,
            @Nullable UUID stackDigest,
            @Nullable String message) {
        Arrival arrival() {
            return numbered.arrival();
        }

        Oom oom() {
            return numbered.event();
        }

        boolean textDropped() {
            return (stackDigest == null && oom().stackTrace() != null) || !Objects.equals(message, oom().message());
        }
    }

    private static final BulkInsert.Statement<Row> INSERT = new BulkInsert<Row>("ooms")
            .uuid("session_key", row -> row.arrival().sessionKey())
            .bigint("batch_id", row -> row.arrival().batchId())
            .integer("position", row -> row.numbered().position())
            .integer("app_number", row -> row.arrival().app().number())
            .time("received_at", row -> row.arrival().receivedAt())
            .time("at", row -> row.oom().at())
            .text("kind", row -> row.oom().kind())
            .bigint("requested_bytes", row -> row.oom().requestedBytes())
            .bigint("growth_limit_bytes", row -> row.oom().growthLimitBytes())
            .bool("fatal", row -> row.oom().fatal())
            .text("screen", row -> row.oom().screen())
            .text("message", Row::message)
            .uuid("stack_digest", Row::stackDigest)
            .bool("text_dropped", Row::textDropped)
            .build();

    private final JdbcClient jdbc;
    private final SharedTexts texts;
    private final TextBudget budget;
    private final RecapMarks marks;
    private final OomSubject oomSubject;
    private final DeathSubject deathSubject;
    private final DeadSubject deadSubject;

    OomWriter(
            JdbcClient jdbc,
            SharedTexts texts,
            TextBudget budget,
            RecapMarks marks,
            OomSubject oomSubject,
            DeathSubject deathSubject,
            DeadSubject deadSubject) {
        this.jdbc = jdbc;
        this.texts = texts;
        this.budget = budget;
        this.marks = marks;
        this.oomSubject = oomSubject;
        this.deathSubject = deathSubject;
        this.deadSubject = deadSubject;
    }

    /** The build comes from the stored {@code sessions}, since a session's first batch fixes it. */
    public void write(Writes writes, List<Arrival> arrivals, Map<UUID, StoredSession> sessions) {
        List<Numbered<Oom>> ooms = Numbered.all(arrivals, Events::ooms);
        List<@Nullable UUID> stacks = texts.store(writes, ooms, OomWriter::stackOf);
        List<Row> rows = new ArrayList<>();
        List<QueuedReports> blamed = new ArrayList<>();
        List<Mark> changed = new ArrayList<>();
        for (int i = 0; i < ooms.size(); i++) {
            Arrival arrival = ooms.get(i).arrival();
            Oom oom = ooms.get(i).event();
            UUID stack = stacks.get(i);
            rows.add(new Row(ooms.get(i), stack, budget.fitted(arrival.app(), oom.message())));
            StoredSession session = requireNonNull(sessions.get(arrival.sessionKey()));
            if (stack != null && oom.kind().stackIsToBlame()) {
                blamed.add(new QueuedReports(Build.of(session), session.key(), arrival.batchId(), stack));
            }
            changed.add(Mark.ofSession(session.appNumber(), oomSubject, session.key()));
            if (oom.fatal()) {
                changed.add(Mark.ofHour(
                        session.appNumber(), deathSubject, session.session().startedAt()));
            }
        }
        for (StoredSession session : sessions.values()) {
            if (session.outcome().oomKind() != null || session.outcome().memoryKill()) {
                changed.add(Mark.ofHour(
                        session.appNumber(), deadSubject, session.session().startedAt()));
            }
        }
        INSERT.addTo(writes, rows);
        GroupingQueue.add(writes, GroupingQueue.Subject.OOMS, blamed);
        RecapMarks.add(writes, changed);
    }

    private static SharedTexts.@Nullable Offer stackOf(Numbered<Oom> numbered) {
        App app = numbered.arrival().app();
        Oom oom = numbered.event();
        return oom.stackTrace() == null
                ? null
                : new SharedTexts.Offer(app, StackText.withoutMessage(app.number(), oom.stackTrace(), oom.message()));
    }

    @Override
    public void delete(int app, UUID[] sessionKeys) {
        GroupingQueue.lock(app).take(jdbc);
        marks.addHoursOf(app, oomSubject, sessionKeys);
        marks.addHoursOf(app, deathSubject, sessionKeys);
        marks.addHoursOf(app, deadSubject, sessionKeys);
        Set<UUID> stacks = jdbc.sql(
                        "select distinct stack_digest from ooms where session_key = any(:keys) and stack_digest is not null")
                .param("keys", sessionKeys)
                .query(UUID.class)
                .set();
        jdbc.sql("delete from ooms where session_key = any(:keys)")
                .param("keys", sessionKeys)
                .update();
        texts.deleteUnused(stacks, "ooms", "stack_digest");
    }
}
