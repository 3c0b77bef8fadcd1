package dev.headroom.telemetry;

import java.util.Locale;

/** The door that a session came through. */
public enum Origin {
    SDK,
    OTLP,
    /** An uploaded log. People upload only their bad ones, so these sessions join no fleet figure. */
    LOGCAT;

    public static Origin of(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
