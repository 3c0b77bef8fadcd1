package dev.headroom.sdk;

import java.io.IOException;

/**
 * Takes a picture of a heap that is full or nearly so, and leaves a {@link DumpRequest} for it. This class decides
 * whether to, and its two subclasses know how. Times are {@link Platform#awakeMillis}.
 */
abstract class Capture {
    /** A heap is near its limit if all readings for a while are above this share, and so is one after a collection. */
    static final double NEAR_LIMIT = 0.85;

    static final long NEAR_LIMIT_MILLIS = 30_000;

    /** After it has been considered once, so that a heap full of garbage is not collected again and again. */
    static final long PAUSE_MILLIS = 300_000;

    /** What a capture leaves free on the disk. */
    static final long SPARE_DISK_BYTES = 256L << 20;

    private static final long NEVER = Long.MAX_VALUE;

    final Session session;
    final CaptureQuota quota;
    private long considerAt = NEVER;
    private long pausedUntil = Long.MIN_VALUE;

    Capture(Session session) {
        this.session = session;
        quota = new CaptureQuota(session);
    }

    /** Does no I/O. */
    static Capture of(Session session, Runnable wake) {
        Profiler profiler = session.platform.profiler();
        return profiler == null ? new PlainCapture(session) : new SystemCapture(session, profiler, wake);
    }

    /** Runs on the sampling thread, at each of its steps. Returns whether it has left a request. */
    abstract boolean run(long now) throws IOException;

    /** Runs on the dying thread, once the OOM is recorded. The reading is from before anything was freed. */
    abstract void atOom(long usedBytes) throws IOException;

    void stop() {}

    /** Deletes what it has outside the spool. */
    void erase() {}

    /** From what is in memory. */
    final boolean isWanted() {
        return session.options.captureHeaps && session.isSampled() && session.isGraphWanted();
    }

    final boolean isAllowed() throws IOException {
        session.instructions.reload();
        return isWanted() && session.platform.seesNetwork() && quota.hasRoom() && isRoomOnDisk();
    }

    final boolean isRoomOnDisk() throws IOException {
        // Small objects take up to twice their size in an hprof.
        boolean fits = session.platform.usableDiskBytes(session.spool.folder())
                >= 2 * session.growthLimitBytes + SPARE_DISK_BYTES;
        if (!fits) {
            Log.warn("The heap is not captured, because the disk is too full.");
        }
        return fits;
    }

    /**
     * Follows the readings, and tells when to capture. They include garbage, so it asks for one collection before it
     * says yes. That runs beside the app's threads on Android.
     *
     * @param convenient whether a capture could be taken just now
     */
    final boolean staysNearLimit(long now, boolean convenient) throws IOException {
        considerAt = isNearLimit() ? Math.min(considerAt, now + NEAR_LIMIT_MILLIS) : NEVER;
        if (!convenient || now < considerAt || now < pausedUntil) {
            return false;
        }
        pausedUntil = now + PAUSE_MILLIS;
        if (!isAllowed()) {
            return false;
        }
        session.platform.collectGarbage();
        return isNearLimit();
    }

    private boolean isNearLimit() {
        return session.platform.usedBytes() >= NEAR_LIMIT * session.growthLimitBytes;
    }
}
