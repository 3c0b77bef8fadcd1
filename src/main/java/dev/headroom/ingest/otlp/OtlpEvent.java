package dev.headroom.ingest.otlp;

import static dev.headroom.ingest.BadEvent.required;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.art.GcLines;
import dev.headroom.art.OomMessages;
import dev.headroom.ingest.Admission;
import dev.headroom.ingest.BadEvent;
import dev.headroom.ingest.Rejection;
import dev.headroom.ingest.SharedFields;
import dev.headroom.ingest.json.EventJson;
import dev.headroom.telemetry.GcActivity;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.Oom;
import org.jspecify.annotations.Nullable;

/** What a log record can mean to Headroom, and how each kind is read. */
enum OtlpEvent {
    SESSION_START,
    OOM,
    HEAP_SNAPSHOT,
    GC,
    OTHER;

    private static final String STACK_TRACE = "exception.stacktrace";

    static OtlpEvent of(OtlpRecord record) {
        return switch (record.eventName()) {
            case "session.start" -> SESSION_START;
            // The Android agent used the second name before its version 1.5.
            case "app.crash", "device.crash" -> isOom(record.attributes()) ? OOM : OTHER;
            case "headroom.heap_snapshot" -> HEAP_SNAPSHOT;
            case "headroom.gc" -> GC;
            default -> OTHER;
        };
    }

    /** {@code at} is the record's time, else that of its arrival, which does for a death but not for a reading. */
    void admit(OtlpRecord record, long at, Admission admission) {
        switch (this) {
            case OOM -> admission.add(oom(at, record.attributes()));
            case HEAP_SNAPSHOT -> admission.add(snapshot(required(record.at(), "A timestamp"), record.attributes()));
            case GC -> admission.add(gc(required(record.at(), "A timestamp"), record.attributes()));
            case SESSION_START, OTHER -> {}
        }
    }

    private static boolean isOom(OtlpAttributes in) {
        return threwOom(in) || OomMessages.mentionsOom(requireNonNullElse(in.text(STACK_TRACE), ""));
    }

    private static boolean threwOom(OtlpAttributes in) {
        return requireNonNullElse(in.text("exception.type"), "").endsWith("OutOfMemoryError");
    }

    private static Oom oom(long at, OtlpAttributes in) {
        // A wrapping exception's message says nothing of the error. The stack trace has the error's own.
        String message = threwOom(in) ? in.text("exception.message") : null;
        return EventJson.oom(at, message, in.text(STACK_TRACE), true, screen(in));
    }

    private static HeapSnapshot snapshot(long at, OtlpAttributes in) {
        Long elapsed = in.counter("headroom.gc_activity.elapsed_millis");
        return new HeapSnapshot(
                at,
                required(in.amount("headroom.used_bytes"), "headroom.used_bytes"),
                in.amount("headroom.committed_bytes"),
                SharedFields.state("headroom.state", in.name("headroom.state"), in.flag("headroom.foreground")),
                screen(in),
                in.amount("headroom.large_object_bytes"),
                in.amount("headroom.native_bytes"),
                in.amount("headroom.anon_bytes"),
                in.amount("headroom.virtual_bytes"),
                in.amount("headroom.threads"),
                in.amount("headroom.file_descriptors"),
                elapsed == null
                        ? null
                        : new GcActivity(
                                elapsed,
                                in.counter("headroom.gc_activity.count"),
                                in.counter("headroom.gc_activity.time_millis"),
                                in.counter("headroom.gc_activity.blocking_count"),
                                in.counter("headroom.gc_activity.blocking_time_millis"),
                                in.counter("headroom.gc_activity.allocated_bytes")));
    }

    private static GcEvent gc(long at, OtlpAttributes in) {
        String line = in.text("headroom.line");
        if (line != null) {
            return GcLines.parse(line, at)
                    .orElseThrow(() -> new BadEvent(
                            Rejection.Kind.UNREADABLE,
                            "headroom.line is not a whole log line of a finished collection."));
        }
        return new GcEvent(
                at,
                GcEvent.Source.EVENT,
                required(in.name("headroom.cause"), "headroom.line or headroom.cause"),
                required(in.amount("headroom.pause_micros"), "headroom.pause_micros"),
                in.amount("headroom.total_micros"),
                in.amount("headroom.freed_bytes"),
                in.amount("headroom.used_after_bytes"),
                in.amount("headroom.heap_size_bytes"),
                null,
                null,
                null);
    }

    private static @Nullable String screen(OtlpAttributes in) {
        return in.name("app.screen.name", "screen.name");
    }
}
