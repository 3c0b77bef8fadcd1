package dev.headroom.telemetry;

import org.jspecify.annotations.Nullable;

/** What a session says of the device that it runs on. */
public record Device(
        @Nullable String installId,
        @Nullable String manufacturer,
        @Nullable String model,
        @Nullable Integer apiLevel,
        @Nullable Long ramBytes) {
    public static final Device UNKNOWN = new Device(null, null, null, null, null);
}
