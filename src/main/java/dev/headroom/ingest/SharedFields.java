package dev.headroom.ingest;

import dev.headroom.http.Text;
import dev.headroom.telemetry.Attributes;
import dev.headroom.telemetry.DeviceClass;
import dev.headroom.telemetry.GrowthLimits;
import dev.headroom.telemetry.ProcessState;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields whose rules every door shares, beyond their types. A bad value throws {@link BadEvent}. */
public final class SharedFields {
    private SharedFields() {}

    /** A snapshot's state. A client that tells only whether the app was in front gets the two plainest states. */
    public static @Nullable ProcessState state(String field, @Nullable String name, @Nullable Boolean foreground) {
        if (name == null || name.equals(DeviceClass.UNKNOWN)) {
            return foreground == null ? null : foreground ? ProcessState.FOREGROUND : ProcessState.BACKGROUND;
        }
        return ProcessState.named(name)
                .orElseThrow(() -> BadEvent.invalid(field + " must be one of " + List.of(ProcessState.values())
                        + ", not '" + Text.clipped(name, 40) + "'."));
    }

    public static long growthLimit(String field, long bytes) {
        GrowthLimits.fault(field, bytes).ifPresent(fault -> {
            throw BadEvent.invalid(fault);
        });
        return bytes;
    }

    /** Adds one of a session's attributes. A blank value is missing. */
    public static void addAttribute(Map<String, String> attributes, String key, @Nullable String value) {
        if (value == null || value.isBlank() || attributes.containsKey(key)) {
            return;
        }
        if (!Attributes.KEY.matcher(key).matches()) {
            throw BadEvent.invalid(
                    "An attribute's key is " + Attributes.KEY_RULE + ", not '" + Text.clipped(key, 60) + "'.");
        }
        if (value.length() > Attributes.MAX_VALUE_LENGTH) {
            throw new BadEvent(
                    Rejection.Kind.TOO_LONG,
                    "The attribute " + key + " is over " + Attributes.MAX_VALUE_LENGTH + " characters.");
        }
        if (attributes.size() == Attributes.MAX_COUNT) {
            throw BadEvent.invalid("A session has at most " + Attributes.MAX_COUNT + " attributes.");
        }
        attributes.put(key, Text.name(value));
    }
}
