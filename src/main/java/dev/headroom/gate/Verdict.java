package dev.headroom.gate;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Whether a release may roll out. */
enum Verdict {
    PASS,
    FAIL,
    INCONCLUSIVE;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
