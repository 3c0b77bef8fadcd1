package dev.headroom.findings;

import static java.util.Objects.requireNonNull;

import dev.headroom.findings.Finding.Severity;
import dev.headroom.query.Query;
import dev.headroom.reports.Words;
import dev.headroom.rollup.Buckets;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Tally;
import dev.headroom.telemetry.DeviceClass;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Sessions that come near their limit, or would on a smaller device. */
@Component
class PeakRules implements Rules {
    private static final long COMMON_LIMIT = 256 * DeviceClass.MIB;
    private static final int MIN_AFFECTED = 10;
    private static final double MANY = 0.05;
    private static final double VERY_MANY = 0.25;

    @Override
    public List<Finding> find(Query query, List<Scope> classes) {
        List<Scope> known = classes.stream()
                .filter(scope -> scope.limitBytes() != null && peaks(scope).total() >= Scope.MIN_SESSIONS)
                .toList();
        Double roomyShare = known.stream()
                .filter(scope -> scope.deviceClass().equals("512M"))
                .map(scope -> (double) overCommonLimit(scope) / peaks(scope).total())
                .findAny()
                .orElse(null);
        return known.stream()
                .flatMap(scope -> Stream.concat(nearLimit(scope, roomyShare).stream(), outgrown(scope).stream()))
                .toList();
    }

    private static Optional<Finding> nearLimit(Scope scope, @Nullable Double roomyShare) {
        long sessions = peaks(scope).total();
        long over = peaks(scope).countOver(Buckets.ofUtilization(80, 100));
        double share = (double) over / sessions;
        if (over < MIN_AFFECTED || share < MANY) {
            return Optional.empty();
        }
        long mark = requireNonNull(scope.limitBytes()) * 80 / 100;
        String roomy = roomyShare == null
                ? ""
                : " Of the 512M sessions, " + Words.percent(roomyShare) + " would not fit in 256M.";
        return Optional.of(
                scope.finding(
                                "near_limit",
                                share >= VERY_MANY ? Severity.HIGH : Severity.MEDIUM,
                                "Many sessions peak above 80% of the limit")
                        .concerns(over)
                        .summary(
                                "%s of %,d sessions peak above %s.%s",
                                Words.percent(share), sessions, Words.mib(mark), roomy)
                        .evidence("sessions", sessions)
                        .evidence("sessionsOver80", over)
                        .evidence("shareOver80", share)
                        .evidence("markBytes", mark)
                        .evidence("shareOf512MOver256M", roomyShare)
                        .link(scope.report("heap-utilization"))
                        .remedy(
                                "Trim caches when the heap passes 80% of Runtime.maxMemory(). Watch that mark yourself: onTrimMemory reports the device's memory, not your heap's."));
    }

    private static Optional<Finding> outgrown(Scope scope) {
        if (requireNonNull(scope.limitBytes()) <= COMMON_LIMIT) {
            return Optional.empty();
        }
        long sessions = peaks(scope).total();
        long over = overCommonLimit(scope);
        double share = (double) over / sessions;
        if (over < MIN_AFFECTED || share < MANY) {
            return Optional.empty();
        }
        return Optional.of(
                scope.finding("outgrows_256m", Severity.LOW, "Many sessions would not fit in 256M")
                        .concerns(over)
                        .summary("%s of %,d sessions peak above 256 MiB.", Words.percent(share), sessions)
                        .evidence("sessions", sessions)
                        .evidence("sessionsOver256M", over)
                        .evidence("shareOver256M", share)
                        .link(scope.report("heap-utilization"))
                        .remedy(
                                "Size caches and buffers as a share of Runtime.maxMemory(), and try the heaviest journeys on a 256M device."));
    }

    private static long overCommonLimit(Scope scope) {
        return peaks(scope).countOver(Buckets.ofUtilization(COMMON_LIMIT, requireNonNull(scope.limitBytes())));
    }

    private static Tally peaks(Scope scope) {
        return scope.summary().of(Measure.PEAK);
    }
}
