package dev.headroom.rollup;

import static java.util.Objects.requireNonNull;

import dev.headroom.query.Dimension;
import dev.headroom.telemetry.Session;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How many distinct values of one kind an app's rollups keep for a day before a new one must show traffic. Anybody can
 * post with an app's key, and each value costs rows for as long as rollups are kept.
 */
public enum Cap {
    DEVICE_CLASS("deviceClass", 32),
    APP_VERSION("appVersion", 200),
    BUILD("build", 200),
    API_LEVEL("apiLevel", 64),
    PROCESS("process", 32),
    ENVIRONMENT("environment", 16),
    MANUFACTURER("manufacturer", 500),
    MODEL("model", 5000),
    ATTRIBUTE_KEY("attributeKey", 64),
    /** A key together with a value, so that the cost of attributes does not multiply with the keys. */
    ATTRIBUTE("attribute", 256),
    SCREEN("screen", 500),
    GC_CAUSE("cause", 64);

    private static final Map<String, Cap> BY_LABEL =
            Stream.of(values()).collect(Collectors.toMap(Cap::toString, cap -> cap));

    public final int values;
    private final String label;

    Cap(String label, int values) {
        this.label = label;
        this.values = values;
    }

    static Cap named(String label) {
        return requireNonNull(BY_LABEL.get(label));
    }

    /** Null for a dimension that can have only a few values. */
    static @Nullable Cap of(Dimension dimension) {
        return dimension.isAttribute() ? ATTRIBUTE : BY_LABEL.get(dimension.label());
    }

    /** The cap on the names in a measure, where devices choose them. */
    static @Nullable Cap of(Measure measure) {
        return switch (measure) {
            case SCREENS -> SCREEN;
            case GC_EVENTS, GC_LOGS -> GC_CAUSE;
            default -> null;
        };
    }

    /** How a dimension's value stands among those of its cap. */
    static String entry(Dimension dimension, String value) {
        return dimension.isAttribute() ? dimension.attributeKey() + "=" + value : value;
    }

    /** Folded into {@code other}, a debug build would join the fleet's figures. */
    Set<String> exempt() {
        return this == ENVIRONMENT ? Session.DEBUG_ENVIRONMENTS : Set.of();
    }

    /**
     * The sessions, or for a name the readings, that a value needs to get in after so many others. The price doubles
     * each time that the cap fills again. So the values grow only with the logarithm of the traffic, and a value is
     * kept out only by a whole cap of others that each had half its traffic.
     */
    long priceAfter(int admitted) {
        return admitted < values ? 0 : 1L << (admitted / values);
    }

    @Override
    public String toString() {
        return label;
    }
}
