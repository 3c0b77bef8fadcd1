package dev.headroom.sdk;

import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What differs between Android and a desktop JVM. Methods may do I/O unless they say otherwise. */
abstract class Platform {
    private static final int MAX_HEAP_READS = 4;

    /** The default spool folder. */
    abstract File folder();

    /** Fills in what this platform knows of the app and the device. */
    abstract void describe(Facts facts) throws Exception;

    /** Epoch milliseconds, by a clock that the user may set. No I/O. */
    long wallMillis() {
        return System.currentTimeMillis();
    }

    /** A clock that nobody can set. No I/O. */
    long monotonicMillis() {
        return System.nanoTime() / 1_000_000;
    }

    /** Like {@link #monotonicMillis}, but it stands still while the device sleeps, as a thread's timed wait does. */
    long awakeMillis() {
        return monotonicMillis();
    }

    /** The heap's present size. No I/O and no allocation, here and in the next two. */
    long committedBytes() {
        return Runtime.getRuntime().totalMemory();
    }

    long freeBytes() {
        return Runtime.getRuntime().freeMemory();
    }

    /**
     * The runtime gives only the heap's size and the free part of that. If a collection resizes the heap between the
     * two reads, their difference is wrong, or even negative. So the size is read on both sides, until it agrees.
     */
    long usedBytes() {
        long after = committedBytes();
        for (int reads = 1; ; reads++) {
            long before = after;
            long free = freeBytes();
            after = committedBytes();
            if (before == after || reads == MAX_HEAP_READS) {
                return Math.max(0, Math.max(before, after) - free);
            }
        }
    }

    /** Null where processes have no such states. */
    @Nullable
    ProcessState state() {
        return null;
    }

    /** Null where the runtime keeps no totals. No I/O. */
    @Nullable
    GcCounters gcCounters() {
        return null;
    }

    /** Adds this platform's readings to a snapshot. */
    void addReadings(Line snapshot) {}

    /** Runs on each sending thread, before its requests. */
    void tagSocketsOfThisThread() {}

    /** Whether {@link #isUnmetered} can ever be true. If not, it tells the developer why. */
    boolean seesNetwork() {
        return true;
    }

    boolean isUnmetered() {
        return true;
    }

    /** The device's maker and the system's build, as a dump spells them. */
    List<String> deviceNames() {
        return Collections.emptyList();
    }

    /** Null where the system takes no heap graphs. No I/O. */
    @Nullable
    Profiler profiler() {
        return null;
    }

    /** Needed only with a {@link #profiler}. */
    long pid() {
        return Line.UNKNOWN;
    }

    /** For dumps that still hold the app's data, if there is a better place than the spool. */
    @Nullable
    File unstrippedFolder() {
        return null;
    }

    long usableDiskBytes(File folder) {
        return folder.getUsableSpace();
    }

    void collectGarbage() {
        Runtime.getRuntime().gc();
    }

    /** Loads what {@link #dumpHeap} needs, while there is memory for that. */
    void prepareToDumpHeap() {}

    /** Writes an hprof to a file that does not exist yet. */
    void dumpHeap(File file) throws IOException {
        throw new IOException("This platform cannot dump its heap");
    }

    /** Takes the app out of the user's sight, and tells whether that worked. */
    boolean leaveScreen() {
        return false;
    }

    /** Runs on the app's thread at the start. No I/O. */
    void attach(Agent agent) {}

    /** Runs on the sampling thread, once, after the first snapshot. */
    void begin(Agent agent) throws IOException {}

    /** Undoes {@link #attach} and {@link #begin}, on the sampling thread. */
    void detach() {}
}
