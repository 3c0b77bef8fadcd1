package dev.headroom.telemetry;

import org.jspecify.annotations.Nullable;

/**
 * What a session says of the device that it runs on.
 *
 * @param reportsLowMemoryKills {@code ActivityManager.isLowMemoryKillReportSupported()}
 */
public record Device(
        @Nullable String installId,
        @Nullable String manufacturer,
        @Nullable String model,
        @Nullable Integer apiLevel,
        @Nullable Long ramBytes,
        @Nullable Boolean reportsLowMemoryKills) {

    public static final Device UNKNOWN = new Device(null, null, null, null, null, null);

    private static final int FIRST_API_WITH_EXITS = 30;

    /** Whether a kill for memory would show as one in its exit history. */
    public boolean recordsKills() {
        return apiLevel != null && apiLevel >= FIRST_API_WITH_EXITS && !hidesLowMemoryKills();
    }

    /** Such a device reports them as SIGKILL. One that does not say is taken to report them properly, as most do. */
    boolean hidesLowMemoryKills() {
        return Boolean.FALSE.equals(reportsLowMemoryKills);
    }
}
