package dev.headroom.reports;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.headroom.rollup.SessionCounts;
import dev.headroom.rollup.Tally;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How often sessions die.
 *
 * @param rateLow with {@code rateHigh}, Wilson's 95% interval
 * @param byKind sessions, by their first fatal OOM
 * @param killReportingSessions those that can report a kill, which {@code killRate} divides by
 * @param suspectedKillSessions ended by a SIGKILL while in use, on a device that reports low-memory kills so
 * @param users null where it was not asked for
 */
public record OomRate(
        long sessions,
        long oomSessions,
        double rate,
        double rateLow,
        double rateHigh,
        Map<String, Long> byKind,
        long killedSessions,
        long killReportingSessions,
        @Nullable Double killRate,
        long suspectedKillSessions,
        @JsonUnwrapped @Nullable InstallRate users) {
    /** From a tally of sessions. Null where it has none. */
    public static @Nullable OomRate of(Tally counts) {
        long sessions = counts.count(SessionCounts.ALL);
        if (sessions == 0) {
            return null;
        }
        Map<String, Long> byKind = SessionCounts.byOomKind(counts);
        long ooms = byKind.values().stream().mapToLong(Long::longValue).sum();
        var interval = WilsonInterval.of((double) ooms, (double) sessions);
        long killed = counts.count(SessionCounts.KILLED);
        long reporting = counts.count(SessionCounts.KILL_REPORTING);
        return new OomRate(
                sessions,
                ooms,
                (double) ooms / sessions,
                interval.low(),
                interval.high(),
                byKind,
                killed,
                reporting,
                reporting == 0 ? null : (double) killed / reporting,
                counts.count(SessionCounts.SUSPECTED_KILL),
                null);
    }

    OomRate with(InstallRate installs) {
        return new OomRate(
                sessions,
                oomSessions,
                rate,
                rateLow,
                rateHigh,
                byKind,
                killedSessions,
                killReportingSessions,
                killRate,
                suspectedKillSessions,
                installs);
    }

    /** Of an OOM, or by a kill for memory. */
    public long deaths() {
        return oomSessions + killedSessions;
    }
}
