package dev.headroom.telemetry;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tiers of RAM for which Google Play sets its memory limits. They end at other sizes than {@link
 * DeviceClass#ramTier}: a device with 4,500 MiB is sold as 6G, and Play judges it as 4G.
 */
public enum PlayTier {
    GB4("4G", 3200, 4800),
    GB6("6G", 4800, 6800),
    GB8("8G", 6800, 9216),
    GB12("12G", 9216, 14336),
    GB16("16G", 14336, 18432);

    private static final PlayTier[] ALL = values();

    private final String label;
    private final long fromBytes;
    private final long belowBytes;

    PlayTier(String label, int fromMib, int belowMib) {
        this.label = label;
        fromBytes = fromMib * DeviceClass.MIB;
        belowBytes = belowMib * DeviceClass.MIB;
    }

    public static PlayTier named(String label) {
        return Stream.of(ALL).filter(tier -> tier.label.equals(label)).findAny().orElseThrow();
    }

    /** Null where the RAM is unknown, or Play sets no limit for it. */
    public static @Nullable PlayTier of(@Nullable Long ramBytes) {
        for (PlayTier tier : ALL) {
            if (ramBytes != null && ramBytes >= tier.fromBytes && ramBytes < tier.belowBytes) {
                return tier;
            }
        }
        return null;
    }

    @Override
    public String toString() {
        return label;
    }
}
