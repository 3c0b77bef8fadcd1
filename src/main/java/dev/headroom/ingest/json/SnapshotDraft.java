package dev.headroom.ingest.json;

import static dev.headroom.ingest.BadEvent.required;

import dev.headroom.ingest.SharedFields;
import dev.headroom.telemetry.GcActivity;
import dev.headroom.telemetry.HeapSnapshot;
import org.jspecify.annotations.Nullable;

/** A heap snapshot whose fields are being read. */
final class SnapshotDraft {
    /** 35 years in milliseconds, and a tebibyte. These are summed over whole fleets. */
    private static final long MAX_COUNTER = 1L << 40;

    private static final Shape<SnapshotDraft> GC_ACTIVITY = new Shape<SnapshotDraft>()
            .with("elapsedMillis", (draft, in) -> draft.elapsedMillis = in.amount(MAX_COUNTER))
            .with("count", (draft, in) -> draft.collections = in.amount(MAX_COUNTER))
            .with("timeMillis", (draft, in) -> draft.gcMillis = in.amount(MAX_COUNTER))
            .with("blockingCount", (draft, in) -> draft.blockingCollections = in.amount(MAX_COUNTER))
            .with("blockingTimeMillis", (draft, in) -> draft.blockingMillis = in.amount(MAX_COUNTER))
            .with("allocatedBytes", (draft, in) -> draft.allocatedBytes = in.amount(MAX_COUNTER));

    static final Shape<SnapshotDraft> SHAPE = new Shape<SnapshotDraft>()
            .with("at", (draft, in) -> draft.at = in.time())
            .with("usedBytes", (draft, in) -> draft.usedBytes = in.amount())
            .with("committedBytes", (draft, in) -> draft.committedBytes = in.amount())
            .with("state", (draft, in) -> draft.state = in.name())
            .with("foreground", (draft, in) -> draft.foreground = in.flag())
            .with("screen", (draft, in) -> draft.screen = in.name())
            .with("largeObjectBytes", (draft, in) -> draft.largeObjectBytes = in.amount())
            .with("nativeBytes", (draft, in) -> draft.nativeBytes = in.amount())
            .with("anonBytes", (draft, in) -> draft.anonBytes = in.amount())
            .with("virtualBytes", (draft, in) -> draft.virtualBytes = in.amount())
            .with("threads", (draft, in) -> draft.threads = in.amount())
            .with("fileDescriptors", (draft, in) -> draft.fileDescriptors = in.amount())
            .withObject("gcActivity", GC_ACTIVITY);

    private @Nullable Long at;
    private @Nullable Long usedBytes;
    private @Nullable Long committedBytes;
    private @Nullable String state;
    private @Nullable Boolean foreground;
    private @Nullable String screen;
    private @Nullable Long largeObjectBytes;
    private @Nullable Long nativeBytes;
    private @Nullable Long anonBytes;
    private @Nullable Long virtualBytes;
    private @Nullable Long threads;
    private @Nullable Long fileDescriptors;
    private @Nullable Long elapsedMillis;
    private @Nullable Long collections;
    private @Nullable Long gcMillis;
    private @Nullable Long blockingCollections;
    private @Nullable Long blockingMillis;
    private @Nullable Long allocatedBytes;

    HeapSnapshot finish() {
        // Without the time that they cover, the counters give no rate. The snapshot is still good.
        GcActivity activity = elapsedMillis == null
                ? null
                : new GcActivity(
                        elapsedMillis, collections, gcMillis, blockingCollections, blockingMillis, allocatedBytes);
        return new HeapSnapshot(
                required(at, "at"),
                required(usedBytes, "usedBytes"),
                committedBytes,
                SharedFields.state("state", state, foreground),
                screen,
                largeObjectBytes,
                nativeBytes,
                anonBytes,
                virtualBytes,
                threads,
                fileDescriptors,
                activity);
    }
}
