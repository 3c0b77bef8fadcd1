package dev.headroom.reports;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One leak group, within a query's window and filters.
 *
 * @param reference the one to cut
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
        long sessions,
        @Nullable Long retainedBytes,
        Map<String, Long> byDeviceClass) {}
