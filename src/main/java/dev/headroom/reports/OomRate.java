package dev.headroom.reports;

import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Tally;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How often sessions die.
 *
 * @param rateLow with {@code rateHigh}, Wilson's 95% interval
 * @param byKind sessions, by their first fatal OOM
 * @param killReportingSessions those that can report a kill, which {@code killRate} divides by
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
        @Nullable Long affectedInstalls) {
    private static final double Z = 1.959963984540054;

    static @Nullable OomRate of(Tally counts, @Nullable Long affectedInstalls) {
        long sessions = counts.count(Measure.ALL);
        if (sessions == 0) {
            return null;
        }
        Map<String, Long> byKind = counts.counts();
        byKind.keySet().removeAll(Set.of(Measure.ALL, Measure.KILLED, Measure.KILL_REPORTING));
        long ooms = byKind.values().stream().mapToLong(Long::longValue).sum();
        // Commons Statistics has this interval, but only for counts that fit an int.
        double middle = (ooms + Z * Z / 2) / (sessions + Z * Z);
        double reach = Z * Math.sqrt((double) ooms * (sessions - ooms) / sessions + Z * Z / 4) / (sessions + Z * Z);
        long killed = counts.count(Measure.KILLED);
        long reporting = counts.count(Measure.KILL_REPORTING);
        return new OomRate(
                sessions,
                ooms,
                (double) ooms / sessions,
                ooms == 0 ? 0 : middle - reach,
                ooms == sessions ? 1 : middle + reach,
                byKind,
                killed,
                reporting,
                reporting == 0 ? null : (double) killed / reporting,
                // Installs are counted from raw rows, which can be seconds ahead of the rollups.
                affectedInstalls == null ? null : Math.min(affectedInstalls, ooms));
    }
}
