package dev.headroom.query;

import dev.headroom.http.Refusal;
import dev.headroom.http.Text;
import dev.headroom.telemetry.DeviceClass;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What figures can be filtered and grouped by. A {@link Cohort} lists their values in this order. */
public enum Dimension {
    DEVICE_CLASS("deviceClass", "device_class", 32, "\\d+M", "a growth limit such as 256M"),
    APP_VERSION("appVersion", "app_version", 200),
    API_LEVEL("apiLevel", "api_level", 64, "\\d{1,9}", "a number such as 34"),
    PROCESS("process", "process", 32),
    ENVIRONMENT("environment", "environment", 16),
    RAM_TIER("ramTier", "ram_tier", 0, "(1|2|3|4|6|8|12|16)G|24G\\+", "1G, 2G, 3G, 4G, 6G, 8G, 12G, 16G or 24G+"),
    LARGE_HEAP("largeHeap", "large_heap", 0, "true|false", "true or false"),
    ORIGIN("origin", "origin", 0, "sdk|otlp|dump|logcat", "sdk, otlp, dump or logcat"),
    FOREGROUND("foreground", "foreground", 0, "true|false", "true or false"),
    MODEL("model", "model", 5000);

    public static final String UNKNOWN = DeviceClass.UNKNOWN;
    /** Stands for every value past a dimension's cap. */
    public static final String OTHER = "other";

    /** Distinct values per app and day, or 0 where there can only be a few. */
    public final int cap;

    private final String label;
    private final String column;
    private final Pattern form;
    private final String example;

    Dimension(String label, String column, int cap) {
        this(label, column, cap, "(?s).+", "a name");
    }

    Dimension(String label, String column, int cap, String form, String example) {
        this.label = label;
        this.column = column;
        this.cap = cap;
        this.form = Pattern.compile(form);
        this.example = example;
    }

    public static Optional<Dimension> named(String label) {
        return Stream.of(values())
                .filter(dimension -> dimension.label.equals(label))
                .findAny();
    }

    /** Its value as text in SQL, for a row of sessions called {@code s}. */
    public String sql() {
        return "coalesce(s." + column + "::text, '" + UNKNOWN + "')";
    }

    /** Its value in JSON, where numbers and flags are not text. */
    Object json(String value) {
        if (!form.matcher(value).matches()) {
            return value;
        }
        return switch (this) {
            case API_LEVEL -> Integer.valueOf(value);
            case LARGE_HEAP, FOREGROUND -> Boolean.valueOf(value);
            default -> value;
        };
    }

    /** A filter's value. One that could never match is a typing mistake, and not an empty answer. */
    String checked(String value) {
        String name = Text.name(value);
        if (!form.matcher(name).matches() && !name.equals(UNKNOWN) && !name.equals(OTHER)) {
            throw Refusal.badRequest(label + " takes " + example + ", not '" + name
                    + "'. Repeat the parameter to allow several values.");
        }
        return name;
    }

    /** Its place in a cohort. Stored data depends on it, so add dimensions only at the end. */
    @SuppressWarnings("EnumOrdinal")
    public int position() {
        return ordinal();
    }

    @Override
    public String toString() {
        return label;
    }
}
