package dev.headroom.findings;

import dev.headroom.database.Cutoffs;
import dev.headroom.findings.Finding.Severity;
import dev.headroom.query.Dimension;
import dev.headroom.query.Query;
import dev.headroom.reports.Words;
import dev.headroom.rollup.Buckets;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import dev.headroom.rollup.Tally;
import dev.headroom.telemetry.DeviceClass;
import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Component;

/**
 * Sessions that come near their limit, or would on a smaller device. The findings link to those very sessions, so they
 * keep to the part of the window whose sessions are still stored.
 */
@Component
class PeakRules implements RuleSet {
    private static final long COMMON_LIMIT = 256 * DeviceClass.MIB;
    private static final int MIN_AFFECTED = 10;
    private static final double MANY = 0.05;
    private static final double VERY_MANY = 0.25;

    /** A class's sessions whose peak is above the upper edge of a bucket of utilization. */
    private record Above(FleetSlice slice, int bucket, long sessions, long outOf) {
        static Above of(FleetSlice slice, long bytes, long limit) {
            Tally peaks = slice.summary().of(Measure.PEAK);
            int bucket = Buckets.ofUtilization(bytes, limit);
            return new Above(slice, bucket, peaks.countOver(bucket), peaks.total());
        }

        double share() {
            return (double) sessions / outOf;
        }

        boolean areMany() {
            return outOf >= FleetSlice.MIN_SESSIONS && sessions >= MIN_AFFECTED && share() >= MANY;
        }

        Finding.Draft finding(FindingKind kind, Severity severity, String title, String mark) {
            return slice.finding(kind, severity, title)
                    .concerns(sessions)
                    .summary("%,d of %,d sessions (%s) peak above %s.", sessions, outOf, Words.percent(share()), mark)
                    .evidence("sessions", outOf)
                    .link(slice.report("sessions") + "&counted=true&peakOver=" + Buckets.utilization(bucket));
        }
    }

    private final Rollups rollups;
    private final Cutoffs cutoffs;

    PeakRules(Rollups rollups, Cutoffs cutoffs) {
        this.rollups = rollups;
        this.cutoffs = cutoffs;
    }

    @Override
    public List<Finding> find(Query query, List<FleetSlice> classes) {
        Query stored = query.during(query.window().since(cutoffs.rawStart()));
        return rollups
                .read(
                        stored,
                        List.of(Measure.PEAK),
                        (key, summary) -> find(new FleetSlice(stored, key.value(Dimension.DEVICE_CLASS), summary)))
                .stream()
                .flatMap(group -> group.figures().stream())
                .toList();
    }

    private static List<Finding> find(FleetSlice slice) {
        Long limit = slice.limitBytes();
        List<Finding> found = new ArrayList<>();
        if (limit != null) {
            Above mark = Above.of(slice, 80, 100);
            if (mark.areMany()) {
                found.add(nearLimit(mark));
            }
            Above common = Above.of(slice, COMMON_LIMIT, Math.max(limit, COMMON_LIMIT));
            if (limit > COMMON_LIMIT && common.areMany()) {
                found.add(outgrown(common));
            }
        }
        return found;
    }

    private static Finding nearLimit(Above above) {
        Severity severity = above.share() >= VERY_MANY ? Severity.HIGH : Severity.MEDIUM;
        return above.finding(
                        FindingKind.NEAR_LIMIT,
                        severity,
                        "Many sessions peak above 80% of the limit",
                        "80% of the limit")
                .evidence("sessionsOver80", above.sessions())
                .evidence("shareOver80", above.share())
                .remedy(
                        "Trim caches when the heap passes 80% of Runtime.maxMemory(). Watch that mark yourself: onTrimMemory reports the device's memory, not your heap's.");
    }

    private static Finding outgrown(Above above) {
        return above.finding(FindingKind.OUTGROWS_256M, Severity.LOW, "Many sessions would not fit in 256M", "256 MiB")
                .evidence("sessionsOver256M", above.sessions())
                .evidence("shareOver256M", above.share())
                .remedy(
                        "Size caches and buffers as a share of Runtime.maxMemory(), and try the heaviest journeys on a 256M device.");
    }
}
