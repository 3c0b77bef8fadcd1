package dev.headroom.findings;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** One for each rule. Callers rely on these names, so none ever changes. */
public enum FindingKind {
    INCIDENT,
    SCREEN_KEEPS_MEMORY,
    NEAR_LIMIT,
    OUTGROWS_256M,
    RISING_FLOOR,
    BLOCKING_GC,
    LONG_STALLS,
    ALLOCATION_CHURN,
    EXPLICIT_GC,
    DOMINANT_OOM_KIND,
    OOM_SCREEN,
    OOM_CAUSE,
    MEMORY_KILLS,
    BACKGROUND_KILLS,
    PLAY_LIMIT,
    LARGE_CACHE,
    HEAP_BITMAPS,
    LARGE_OBJECTS,
    REGRESSED_LEAK,
    NEW_LEAK,
    LEAK;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
