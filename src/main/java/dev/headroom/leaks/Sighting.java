package dev.headroom.leaks;

import dev.headroom.releases.Build;
import dev.headroom.telemetry.LeakTrace;
import org.jspecify.annotations.Nullable;

/**
 * One trace, as its group needs it.
 *
 * @param counted false for a trace from a logcat file
 * @param previous the signature that it had before its version's mapping changed
 */
record Sighting(
        Build build,
        boolean counted,
        long at,
        Description description,
        @Nullable String previous) {
    /** {@code mapping} is the one that restored the names, or {@link Mappings#NONE}. */
    record Description(LeakIdentity identity, String leakingClass, boolean library, long mapping) {
        static Description of(LeakTrace trace, long mapping) {
            return new Description(LeakIdentity.of(trace), trace.leakingClass(), trace.library(), mapping);
        }
    }

    String signature() {
        return description.identity().signature();
    }
}
