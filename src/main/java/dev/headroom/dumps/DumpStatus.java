package dev.headroom.dumps;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How far a dump has come. */
public enum DumpStatus {
    /** Not yet whole, and not shown to anyone. */
    UPLOADING,
    QUEUED,
    ANALYSING,
    DONE,
    FAILED;

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
