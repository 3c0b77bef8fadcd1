package dev.headroom.ingest.logcat;

import dev.headroom.logcat.LogProcess;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/**
 * How far a log's times must move before they are stored. Only the whole log tells its year, or that it would end in
 * the future. A session's start moves with all its events, so that they agree.
 */
final class LogcatTimeline {
    /** Every zone is a whole number of these from any other. */
    private static final long ZONE_STEP = Duration.ofMinutes(15).toMillis();

    private static final long WIDEST_ZONE_GAP = Duration.ofHours(26).toMillis();

    /** A device's clock can be this fast in the right zone. */
    private static final long SKEW = Duration.ofMinutes(2).toMillis();

    private final long now;
    private final long yearCorrection;
    private final long undatedEnd;
    private final long zoneCorrection;

    LogcatTimeline(Collection<LogProcess> processes, long yearCorrection, long now) {
        this.now = now;
        this.yearCorrection = yearCorrection;
        undatedEnd = processes.stream()
                .filter(process -> !process.dated())
                .mapToLong(LogProcess::lastAt)
                .max()
                .orElse(now);
        long ahead = processes.stream()
                .filter(LogProcess::dated)
                .mapToLong(process -> process.lastAt() + yearCorrection - now)
                .filter(millis -> millis <= WIDEST_ZONE_GAP)
                .max()
                .orElse(0);
        zoneCorrection = ahead <= SKEW ? 0 : Math.floorDiv(SKEW - ahead, ZONE_STEP) * ZONE_STEP;
    }

    /** What to add to each time of the process. A log without dates ends as it is uploaded. */
    long shiftOf(LogProcess process) {
        long shift = process.dated() ? yearCorrection + zoneCorrection : now - undatedEnd;
        // Search and expiry look for a session's start between 1970 and the present.
        return Math.max(0, Math.min(process.firstAt() + shift, now)) - process.firstAt();
    }

    List<String> warnings() {
        Duration back = Duration.ofMillis(-zoneCorrection);
        return back.isZero()
                ? List.of()
                : List.of(
                        "The log ended in the future, so its times were moved back by %d h %d min. Give the device's zone to place it exactly"
                                .formatted(back.toHours(), back.toMinutesPart()));
    }
}
