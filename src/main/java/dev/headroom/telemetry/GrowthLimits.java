package dev.headroom.telemetry;

import java.util.Optional;

/** What a growth limit can be, at every door. The usual mistake is to send it in MiB. */
public final class GrowthLimits {
    /** Above any phone's, and any server JVM's. */
    private static final long MAX_BYTES = 1L << 42;

    private GrowthLimits() {}

    /** Why this value of a field or parameter is no growth limit, if it is none. */
    public static Optional<String> fault(String name, long bytes) {
        if (bytes >= DeviceClass.MIB && bytes <= MAX_BYTES) {
            return Optional.empty();
        }
        return Optional.of(name + " is " + bytes + ", which is " + (bytes > MAX_BYTES ? "over 4 TiB" : "under 1 MiB")
                + ". It takes Runtime.maxMemory(), in bytes, as in 268435456.");
    }
}
