package dev.headroom.leaks;

import dev.headroom.telemetry.LeakTrace;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One stored trace, as its group needs it.
 *
 * @param counted false for a trace from a logcat file
 * @param previous the signature that it had until now, if it was grouped before
 */
record Sighting(
        String version,
        boolean counted,
        Instant at,
        Description description,
        @Nullable String previous) {
    /** A trace's path and its signature, with the names that the mapping of this id restored. */
    record Description(String signature, LeakTrace path, long mappingId) {}

    String signature() {
        return description.signature();
    }

    boolean moves() {
        return previous != null && !previous.equals(signature());
    }
}
