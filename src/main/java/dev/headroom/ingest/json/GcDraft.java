package dev.headroom.ingest.json;

import static dev.headroom.ingest.BadEvent.required;

import dev.headroom.art.GcLines;
import dev.headroom.ingest.BadEvent;
import dev.headroom.ingest.Rejection;
import dev.headroom.telemetry.GcEvent;
import org.jspecify.annotations.Nullable;

/** A collection whose fields, or whose log line, are being read. */
final class GcDraft {
    static final Shape<GcDraft> SHAPE = new Shape<GcDraft>()
            .with("at", (draft, in) -> draft.at = in.time())
            .with("cause", (draft, in) -> draft.cause = in.name())
            .with("pauseMicros", (draft, in) -> draft.pauseMicros = in.amount())
            .with("totalMicros", (draft, in) -> draft.totalMicros = in.amount())
            .with("freedBytes", (draft, in) -> draft.freedBytes = in.amount())
            .with("usedAfterBytes", (draft, in) -> draft.usedAfterBytes = in.amount())
            .with("heapSizeBytes", (draft, in) -> draft.heapSizeBytes = in.amount())
            .with("line", (draft, in) -> draft.line = in.text(EventJson.MAX_LINE));

    private @Nullable Long at;
    private @Nullable String cause;
    private @Nullable Long pauseMicros;
    private @Nullable Long totalMicros;
    private @Nullable Long freedBytes;
    private @Nullable Long usedAfterBytes;
    private @Nullable Long heapSizeBytes;
    private @Nullable String line;

    GcEvent finish() {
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
                required(pauseMicros, "pauseMicros"),
                totalMicros,
                freedBytes,
                usedAfterBytes,
                heapSizeBytes,
                null,
                null,
                null);
    }
}
