package dev.headroom.reports;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.headroom.leaks.LeakGroup;
import dev.headroom.leaks.LeakHarm;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One leak group, and its figures for a query's window and filters.
 *
 * @param isNew at the window's end; see {@link LeakGroup#isNewAt}
 * @param share the analyses that found it, over all those received; null if there were none
 * @param retainedBytes the mean over the traces that give a size
 * @param harmBytes see {@link LeakHarm}
 * @param byDeviceClass sessions
 */
public record RankedLeak(
        @JsonUnwrapped LeakGroup group,
        List<String> leakCanarySignatures,
        boolean isNew,
        long sessions,
        long installs,
        @Nullable Double share,
        @Nullable Long retainedBytes,
        long harmBytes,
        LeakHarm severity,
        Map<String, Long> byDeviceClass,
        Map<String, Long> installsByDeviceClass,
        Map<String, Long> retainedBytesByDeviceClass) {}
