package dev.headroom.telemetry;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a process was doing for the user. These are the states by which Google Play judges an app's memory. */
public enum ProcessState {
    /** Visible. */
    FOREGROUND,
    /** Out of sight, but doing something that the user perceives, such as playing music. */
    SERVICE,
    /** At work unnoticed, or lately left. */
    BACKGROUND,
    /** Kept only for a quick return. From Android 11 on it may be frozen. */
    CACHED;

    // The values of ActivityManager.RunningAppProcessInfo.importance at which the states end.
    private static final int IMPORTANCE_FOREGROUND = 100;
    private static final int IMPORTANCE_VISIBLE = 200;
    private static final int IMPORTANCE_PERCEPTIBLE = 230;
    private static final int IMPORTANCE_CACHED = 400;

    private static final Map<String, ProcessState> BY_LABEL =
            Stream.of(values()).collect(Collectors.toMap(ProcessState::toString, state -> state));

    public static Optional<ProcessState> named(String label) {
        return Optional.ofNullable(BY_LABEL.get(label.toLowerCase(Locale.ROOT)));
    }

    /** Android ranks a foreground service (125) between the app in front (100) and one that is merely visible (200). */
    public static ProcessState ofImportance(int importance) {
        if (importance <= IMPORTANCE_FOREGROUND || importance == IMPORTANCE_VISIBLE) {
            return FOREGROUND;
        }
        if (importance <= IMPORTANCE_PERCEPTIBLE) {
            return SERVICE;
        }
        return importance < IMPORTANCE_CACHED ? BACKGROUND : CACHED;
    }

    /** Whether the user would notice if the process ended. */
    public boolean perceived() {
        return this == FOREGROUND || this == SERVICE;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
