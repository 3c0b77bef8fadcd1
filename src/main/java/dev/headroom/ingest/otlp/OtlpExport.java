package dev.headroom.ingest.otlp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import dev.headroom.database.Retention;
import dev.headroom.http.Refusal;
import dev.headroom.http.Shares;
import dev.headroom.ingest.Admission;
import dev.headroom.ingest.BadEvent;
import dev.headroom.telemetry.Batch;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.Session;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import io.opentelemetry.proto.resource.v1.Resource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * One export request, turned into batches. OTLP has no request id, and collectors regroup what they send again, so each
 * event is a batch of its own, with its record's fingerprint as the id.
 */
final class OtlpExport {
    /** The id of the batch that opens a session and has no event. Any number of records share it. */
    private static final String OPENING = "opening";

    private final long now;
    private final Retention retention;
    private final Shares room;
    private final int appNumber;
    /** As the earliest record of each describes it. */
    private final Map<String, Session> sessions = new HashMap<>();

    private final List<Batch> events = new ArrayList<>();
    private final OtlpRejections rejections = new OtlpRejections();
    private int held;
    private int ignored;

    /** Takes one of {@code room} for each session and event, until {@link #release}. */
    OtlpExport(long now, Retention retention, Shares room, int appNumber) {
        this.now = now;
        this.retention = retention;
        this.room = room;
        this.appNumber = appNumber;
    }

    /** Reads a record at a time. As generated objects, a request of tiny records would take fifty times its size. */
    void read(ByteString request) {
        OtlpFields.each(request, ExportLogsServiceRequest.RESOURCE_LOGS_FIELD_NUMBER, logs -> {
            var resource = new OtlpAttributes();
            OtlpFields.each(
                    logs,
                    ResourceLogs.RESOURCE_FIELD_NUMBER,
                    message -> OtlpFields.each(message, Resource.ATTRIBUTES_FIELD_NUMBER, resource::add));
            var source = new OtlpResource(resource);
            OtlpFields.each(
                    logs,
                    ResourceLogs.SCOPE_LOGS_FIELD_NUMBER,
                    scope -> OtlpFields.each(scope, ScopeLogs.LOG_RECORDS_FIELD_NUMBER, message -> {
                        try {
                            add(new OtlpRecord(message), source);
                        } catch (BadEvent e) {
                            rejections.add(e);
                        }
                    }));
        });
    }

    List<Batch> batches() {
        List<Batch> batches = new ArrayList<>();
        Map<String, Session> withoutEvents = new HashMap<>(sessions);
        for (Batch batch : events) {
            String id = batch.session().id();
            withoutEvents.remove(id);
            batches.add(new Batch(batch.id(), requireNonNull(sessions.get(id)), batch.events()));
        }
        withoutEvents.values().forEach(session -> batches.add(new Batch(openingId(session), session, Events.NONE)));
        return batches;
    }

    /** A record that brings only new attributes is no retry. */
    private static String openingId(Session session) {
        return OPENING + String.join(" ", new TreeSet<>(session.attributes().keySet()));
    }

    int ignored() {
        return ignored;
    }

    OtlpRejections rejections() {
        return rejections;
    }

    void release() {
        room.release(appNumber, held);
    }

    private void add(OtlpRecord record, OtlpResource resource) {
        OtlpEvent kind = OtlpEvent.of(record);
        String sessionId = resource.sessionId(record);
        if (sessionId != null) {
            // Any record opens its session. Else, where session.start is not sent, only the dying would be counted.
            long at = requireNonNullElse(record.at(), now);
            Session session = resource.session(sessionId, at).plus(resource.attributes(record, rejections::warn));
            var admission = new Admission(session, null, now, retention);
            kind.admit(record, at, admission);
            keep(admission.batch(record.fingerprint()));
        } else if (kind != OtlpEvent.OTHER) {
            throw BadEvent.invalid("session.id is required.");
        }
        ignored += kind == OtlpEvent.OTHER ? 1 : 0;
    }

    private void keep(Batch batch) {
        Session session = batch.session();
        Session known = sessions.get(session.id());
        if (known == null) {
            hold(sessions.size(), "sessions");
        }
        sessions.merge(
                session.id(),
                session,
                (one, other) -> other.startedAt() < one.startedAt()
                        ? other.plus(one.attributes())
                        : one.plus(other.attributes()));
        if (batch.events().size() > 0) {
            hold(events.size(), "OOMs, heap snapshots and collections");
            events.add(batch);
        }
    }

    private void hold(int count, String what) {
        if (count == Admission.MAX_EVENTS) {
            throw Refusal.tooLarge(
                    "A request holds at most " + Admission.MAX_EVENTS + " " + what + ". Export smaller batches.");
        }
        room.take(appNumber, 1);
        held++;
    }
}
