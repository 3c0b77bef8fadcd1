package dev.headroom.reports;

import dev.headroom.leaks.LeakStatus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One leak group. Its figures are for a query's window and filters; its status, versions and times are for all time.
 *
 * @param reference the one to cut
 * @param statusAt when a person last set its status
 * @param regressedIn the first version that brought it back
 * @param share the analyses that found it, over all those received; null if there were none
 * @param retainedBytes the mean over the traces that give a size
 * @param byDeviceClass sessions
 */
public record Leak(
        String signature,
        List<String> leakCanarySignatures,
        String leakingClass,
        boolean library,
        String pattern,
        String reference,
        String advice,
        LeakStatus status,
        @Nullable Instant statusAt,
        @Nullable String regressedIn,
        @Nullable String firstVersion,
        @Nullable String lastVersion,
        @Nullable Instant firstSeenAt,
        @Nullable Instant lastSeenAt,
        long sessions,
        long installs,
        @Nullable Double share,
        @Nullable Long retainedBytes,
        Map<String, Long> byDeviceClass,
        Map<String, Long> installsByDeviceClass) {}
