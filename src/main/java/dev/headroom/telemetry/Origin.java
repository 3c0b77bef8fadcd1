package dev.headroom.telemetry;

import java.util.Locale;

/** The door that a session came through. */
public enum Origin {
    SDK,
    OTLP,
    /** Stands in for the unknown session of an uploaded heap dump. */
    DUMP,
    LOGCAT;

    public static Origin of(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT));
    }

    /** Whether its sessions are a fair sample. People upload dumps and logs only of their bad ones. */
    public boolean inFleet() {
        return this == SDK || this == OTLP;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
