package dev.headroom.ingest.logcat;

import dev.headroom.telemetry.ExitReason;
import dev.headroom.telemetry.OomKind;
import dev.headroom.telemetry.ProcessState;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a logcat file held.
 *
 * @param duplicate whether all of it was stored already
 * @param processes in the order of their first events
 */
record LogcatAnswer(
        long linesUsed, long linesSkipped, List<String> warnings, boolean duplicate, List<ProcessSummary> processes) {

    /**
     * Where {@code dated} is false, the log has no dates, and its times give only order and distance. {@code exit} is
     * there if the system killed it.
     */
    record ProcessSummary(
            String sessionId,
            @Nullable Integer pid,
            @Nullable String name,
            Instant firstAt,
            Instant lastAt,
            boolean dated,
            @Nullable Long growthLimitBytes,
            String deviceClass,
            Gc gc,
            List<HeapPoint> heapAfterGc,
            long oomCount,
            List<LoggedOom> ooms,
            long leakReports,
            List<LoggedLeak> leaks,
            @Nullable LoggedExit exit) {}

    record Gc(
            long collections,
            Map<String, Long> byCause,
            long longStalls,
            long totalStallMicros,
            List<Stall> longestStalls) {}

    record Stall(long at, String cause, long stallMicros) {}

    record HeapPoint(long at, long usedBytes) {}

    record LoggedOom(
            long at,
            OomKind kind,
            boolean fatal,
            @Nullable Long requestedBytes,
            @Nullable String message) {}

    /** {@code description} is the line that told of the kill. */
    record LoggedExit(
            long at,
            ExitReason reason,
            @Nullable ProcessState state,
            @Nullable String description) {}

    /**
     * The traces of one leak group, with the names that the version's mapping restores.
     *
     * @param leakCanarySignature that of the first trace
     * @param retainedBytes the most that one of them names
     */
    record LoggedLeak(
            String signature,
            String leakCanarySignature,
            String leakingClass,
            boolean library,
            long traces,
            @Nullable Long retainedBytes) {}
}
