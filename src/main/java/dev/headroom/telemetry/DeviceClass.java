package dev.headroom.telemetry;

import org.jspecify.annotations.Nullable;

/** Names the class of a device by its growth limit, and its tier by its RAM. */
public final class DeviceClass {
    public static final String UNKNOWN = "unknown";
    public static final long MIB = 1 << 20;

    private static final int[] RAM_TIERS_GIB = {1, 2, 3, 4, 6, 8, 12, 16};

    private DeviceClass() {}

    /** The limit to the nearest 16 MiB, as in {@code 256M}. */
    public static String of(@Nullable Long growthLimitBytes) {
        return growthLimitBytes == null ? UNKNOWN : Math.max(1, (growthLimitBytes + 8 * MIB) / (16 * MIB)) * 16 + "M";
    }

    /** The size that the device is sold as. Android reports less, since the kernel keeps some. */
    public static String ramTier(@Nullable Long ramBytes) {
        if (ramBytes == null) {
            return UNKNOWN;
        }
        for (int tier : RAM_TIERS_GIB) {
            if (ramBytes <= tier * 1024L * MIB) {
                return tier + "G";
            }
        }
        return "24G+";
    }
}
