package dev.headroom.telemetry;

import org.jspecify.annotations.Nullable;

/** One run of one app process. Its first stored batch fixes these attributes. */
public record Session(
        String id,
        long startedAt,
        Origin origin,
        String appVersion,
        String process,
        String environment,
        @Nullable Long growthLimitBytes,
        @Nullable Boolean largeHeap,
        Device device) {
    public static final String DEFAULT_PROCESS = "main";
    public static final String DEFAULT_ENVIRONMENT = "production";

    public String deviceClass() {
        return DeviceClass.of(growthLimitBytes);
    }

    public Session movedTo(long time) {
        return new Session(id, time, origin, appVersion, process, environment, growthLimitBytes, largeHeap, device);
    }
}
