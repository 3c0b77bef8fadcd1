package dev.headroom.query;

import dev.headroom.http.Refusal;
import dev.headroom.http.Text;
import dev.headroom.telemetry.Attributes;
import dev.headroom.telemetry.DeviceClass;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What figures can be filtered and grouped by: one of the constants here, or one of the app's own attributes.
 *
 * @param label its name in parameters and answers
 * @param column its value in SQL, for a row of sessions called {@code s}. Null where only a snapshot has one
 */
public record Dimension(String label, @Nullable String column, Form form) implements Comparable<Dimension> {
    public static final String UNKNOWN = DeviceClass.UNKNOWN;

    /** Stands for every value past a dimension's cap. */
    public static final String OTHER = "other";

    private static final String ATTRIBUTE = "attribute.";

    public static final Dimension DEVICE_CLASS = new Dimension("deviceClass", "s.device_class", Form.GROWTH_LIMIT);
    public static final Dimension APP_VERSION = new Dimension("appVersion", "s.app_version", Form.NAME);
    public static final Dimension BUILD = new Dimension("build", "s.build", Form.NAME);
    public static final Dimension API_LEVEL = new Dimension("apiLevel", "s.api_level", Form.NUMBER);
    public static final Dimension PROCESS = new Dimension("process", "s.process", Form.NAME);
    public static final Dimension ENVIRONMENT = new Dimension("environment", "s.environment", Form.NAME);
    public static final Dimension RAM_TIER = new Dimension("ramTier", "s.ram_tier", Form.RAM);
    public static final Dimension LARGE_HEAP = new Dimension("largeHeap", "s.large_heap", Form.FLAG);
    public static final Dimension ORIGIN = new Dimension("origin", "s.origin", Form.ORIGIN);
    public static final Dimension MANUFACTURER = new Dimension("manufacturer", "s.manufacturer", Form.NAME);
    public static final Dimension MODEL = new Dimension("model", "s.model", Form.NAME);

    /** Of a snapshot, that it was taken in the foreground. Of a session, that it had such a snapshot. */
    public static final Dimension FOREGROUND = new Dimension("foreground", "s.foreground", Form.FLAG);

    public static final Dimension STATE = new Dimension("state", null, Form.STATE);

    /** Callers know it only as the {@code ramTier} of Play's limits. */
    public static final Dimension PLAY_TIER = new Dimension("playTier", null, Form.RAM);

    /** Those that a caller can name, but for the attributes. */
    public static final List<Dimension> FIXED = List.of(
            DEVICE_CLASS,
            APP_VERSION,
            BUILD,
            API_LEVEL,
            PROCESS,
            ENVIRONMENT,
            RAM_TIER,
            LARGE_HEAP,
            ORIGIN,
            MANUFACTURER,
            MODEL,
            FOREGROUND,
            STATE);

    /** What a dimension's values look like, beside {@link #UNKNOWN} and {@link #OTHER}. */
    public enum Form {
        NAME("(?s).+", "a name"),
        NUMBER("\\d{1,9}", "a number such as 34"),
        FLAG("true|false", "true or false"),
        GROWTH_LIMIT("\\d+M", "a growth limit such as 256M"),
        RAM("(1|2|3|4|6|8|12|16)G|24G\\+", "1G, 2G, 3G, 4G, 6G, 8G, 12G, 16G or 24G+"),
        ORIGIN("sdk|otlp|dump|logcat", "sdk, otlp, dump or logcat"),
        STATE("foreground|service|background|cached", "foreground, service, background or cached");

        private final Pattern pattern;
        private final String inWords;

        Form(String pattern, String inWords) {
            this.pattern = Pattern.compile(pattern);
            this.inWords = inWords;
        }
    }

    /** The dimension {@code attribute.KEY}. */
    public static Dimension attribute(String key) {
        if (!Attributes.KEY.matcher(key).matches()) {
            throw Refusal.badRequest("An attribute's key is " + Attributes.KEY_RULE + ", not '" + key + "'.");
        }
        return new Dimension(ATTRIBUTE + key, "(s.attributes ->> '" + key + "')", Form.NAME);
    }

    public static Optional<Dimension> named(String label) {
        return label.startsWith(ATTRIBUTE)
                ? Optional.of(attribute(label.substring(ATTRIBUTE.length())))
                : FIXED.stream()
                        .filter(dimension -> dimension.label.equals(label))
                        .findAny();
    }

    public boolean isAttribute() {
        return label.startsWith(ATTRIBUTE);
    }

    public String attributeKey() {
        return label.substring(ATTRIBUTE.length());
    }

    /** Whether a whole session has one value of it. */
    public boolean ofSession() {
        return column != null;
    }

    /** Its value as text in SQL, for a row of sessions called {@code s}. */
    public String sql() {
        if (column == null) {
            throw Refusal.badRequest("This report has no dimension " + label + ", which belongs to a snapshot.");
        }
        return "coalesce(" + column + "::text, '" + UNKNOWN + "')";
    }

    /** Its value in JSON, where numbers and flags are not text. */
    public Object json(String value) {
        if (!form.pattern.matcher(value).matches()) {
            return value;
        }
        return switch (form) {
            case NUMBER -> Integer.valueOf(value);
            case FLAG -> Boolean.valueOf(value);
            default -> value;
        };
    }

    /** The types that {@link #json} can give. Any dimension can be unknown, which is text. */
    public Set<String> jsonTypes() {
        return switch (form) {
            case NUMBER -> new TreeSet<>(List.of("integer", "string"));
            case FLAG -> new TreeSet<>(List.of("boolean", "string"));
            default -> Set.of("string");
        };
    }

    /** A filter's value. One that could never match is a typing mistake, and not an empty answer. */
    public String checked(String value) {
        String name = Text.name(value);
        if (!form.pattern.matcher(name).matches() && !name.equals(UNKNOWN) && !name.equals(OTHER)) {
            throw Refusal.badRequest(label + " takes " + form.inWords + ", not '" + name
                    + "'. Repeat the parameter to allow several values.");
        }
        return name;
    }

    @Override
    public int compareTo(Dimension other) {
        return label.compareTo(other.label);
    }

    @Override
    public String toString() {
        return label;
    }
}
