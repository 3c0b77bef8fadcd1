package dev.headroom.ingest.json;

import static dev.headroom.ingest.BadEvent.required;
import static java.util.Objects.requireNonNull;

import dev.headroom.art.GcLines;
import dev.headroom.art.OomMessages;
import dev.headroom.http.Body;
import dev.headroom.http.Text;
import dev.headroom.ingest.BadEvent;
import dev.headroom.ingest.Rejection;
import dev.headroom.ingest.SharedFields;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.telemetry.Exit;
import dev.headroom.telemetry.GcActivity;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.Oom;
import dev.headroom.text.UnreadableTextException;
import org.jspecify.annotations.Nullable;

/** Reads each kind of event from its JSON object. Unknown fields are skipped, since SDKs outlive servers. */
public final class EventJson {
    static final int MAX_LINE = 4096;
    static final int MAX_STACK_TRACE = 64 << 10;
    static final int MAX_LEAK_TEXT = 1 << 20;

    /** 35 years in milliseconds, and a tebibyte. These are summed over whole fleets. */
    private static final long MAX_COUNTER = 1L << 40;

    private EventJson() {}

    static HeapSnapshot snapshot(JsonFields in) {
        Long at = null,
                used = null,
                committed = null,
                largeObjects = null,
                nativeBytes = null,
                anon = null,
                virtual = null,
                threads = null,
                descriptors = null;
        Boolean foreground = null;
        String state = null, screen = null;
        GcActivity activity = null;
        while (in.nextField()) {
            switch (in.field()) {
                case "at" -> at = in.time();
                case "usedBytes" -> used = in.amount();
                case "committedBytes" -> committed = in.amount();
                case "state" -> state = in.name();
                case "foreground" -> foreground = in.flag();
                case "screen" -> screen = in.name();
                case "largeObjectBytes" -> largeObjects = in.amount();
                case "nativeBytes" -> nativeBytes = in.amount();
                case "anonBytes" -> anon = in.amount();
                case "virtualBytes" -> virtual = in.amount();
                case "threads" -> threads = in.amount();
                case "fileDescriptors" -> descriptors = in.amount();
                case "gcActivity" -> activity = in.isObject("gcActivity") ? activity(in) : null;
                default -> in.skip();
            }
        }
        return new HeapSnapshot(
                required(at, "at"),
                required(used, "usedBytes"),
                committed,
                SharedFields.state("state", state, foreground),
                screen,
                largeObjects,
                nativeBytes,
                anon,
                virtual,
                threads,
                descriptors,
                activity);
    }

    private static @Nullable GcActivity activity(JsonFields in) {
        Long elapsed = null, count = null, time = null, blockingCount = null, blockingTime = null, allocated = null;
        while (in.nextField()) {
            switch (in.field()) {
                case "elapsedMillis" -> elapsed = in.amount(MAX_COUNTER);
                case "count" -> count = in.amount(MAX_COUNTER);
                case "timeMillis" -> time = in.amount(MAX_COUNTER);
                case "blockingCount" -> blockingCount = in.amount(MAX_COUNTER);
                case "blockingTimeMillis" -> blockingTime = in.amount(MAX_COUNTER);
                case "allocatedBytes" -> allocated = in.amount(MAX_COUNTER);
                default -> in.skip();
            }
        }
        // Without the time that they cover, the counters give no rate. The snapshot is still good.
        return elapsed == null ? null : new GcActivity(elapsed, count, time, blockingCount, blockingTime, allocated);
    }

    static GcEvent gcEvent(JsonFields in) {
        Long at = null, pause = null, total = null, freed = null, usedAfter = null, heapSize = null;
        String cause = null, line = null;
        while (in.nextField()) {
            switch (in.field()) {
                case "at" -> at = in.time();
                case "cause" -> cause = in.name();
                case "pauseMicros" -> pause = in.amount();
                case "totalMicros" -> total = in.amount();
                case "freedBytes" -> freed = in.amount();
                case "usedAfterBytes" -> usedAfter = in.amount();
                case "heapSizeBytes" -> heapSize = in.amount();
                case "line" -> line = in.text(MAX_LINE);
                default -> in.skip();
            }
        }
        if (line != null && !line.isBlank()) {
            return GcLines.parse(line, required(at, "at"))
                    .orElseThrow(() -> new BadEvent(
                            Rejection.Kind.UNREADABLE,
                            "line is not a whole log line of a finished Dalvik (2.3 and later) or ART collection."));
        }
        return new GcEvent(
                required(at, "at"),
                GcEvent.Source.EVENT,
                required(cause, "line or cause"),
                required(pause, "pauseMicros"),
                total,
                freed,
                usedAfter,
                heapSize,
                null,
                null,
                null);
    }

    static Oom oom(JsonFields in) {
        Long at = null;
        Boolean fatal = null;
        String message = null, stackTrace = null, screen = null;
        while (in.nextField()) {
            switch (in.field()) {
                case "at" -> at = in.time();
                case "message" -> message = in.clipped(MAX_LINE);
                case "stackTrace" -> stackTrace = in.clipped(Body.MAX_BYTES);
                case "fatal" -> fatal = in.flag();
                case "screen" -> screen = in.clipped(Text.MAX_NAME);
                default -> in.skip();
            }
        }
        return oom(required(at, "at"), message, stackTrace, fatal == null || fatal, screen);
    }

    /** The OOM may be a long trace's last cause, so the trace is read whole and cut afterwards. */
    public static Oom oom(
            long at, @Nullable String message, @Nullable String stackTrace, boolean fatal, @Nullable String screen) {
        Oom oom = OomMessages.parse(at, message, stackTrace, fatal, screen);
        return new Oom(
                at,
                oom.kind(),
                oom.requestedBytes(),
                oom.growthLimitBytes(),
                oom.message() == null ? null : Text.clipped(oom.message(), MAX_LINE),
                oom.stackTrace() == null ? null : Text.clipped(oom.stackTrace(), MAX_STACK_TRACE),
                fatal,
                screen == null || screen.isBlank() ? null : Text.name(screen));
    }

    static Exit exit(JsonFields in) {
        Long at = null;
        Integer reason = null, status = null, importance = null;
        String description = null;
        while (in.nextField()) {
            switch (in.field()) {
                case "at" -> at = in.time();
                case "reason" -> reason = in.integer();
                case "status" -> status = in.integer();
                case "importance" -> importance = in.integer();
                case "description" -> description = in.clipped(MAX_LINE);
                default -> in.skip();
            }
        }
        return new Exit(required(at, "at"), reason, status, importance, description);
    }

    static LeakAnalysis leakReport(JsonFields in) {
        Long at = null;
        String text = null;
        while (in.nextField()) {
            switch (in.field()) {
                case "at" -> at = in.time();
                case "text" -> text = in.text(MAX_LEAK_TEXT);
                default -> in.skip();
            }
        }
        try {
            return new LeakAnalysis(required(at, "at"), LeakCanaryText.parse(required(text, "text")));
        } catch (UnreadableTextException e) {
            throw new BadEvent(Rejection.Kind.UNREADABLE, requireNonNull(e.getMessage()));
        }
    }
}
