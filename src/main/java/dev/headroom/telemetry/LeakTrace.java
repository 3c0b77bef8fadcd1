package dev.headroom.telemetry;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The path from a GC root to one leaking object.
 *
 * @param steps the objects on the path that hold a reference to the next, from the root on
 * @param leakCanarySignature the full 40-digit form
 * @param libraryPattern the known leak that LeakCanary matched, or null for a leak of the app's own
 * @param text the trace without log prefixes; reading it again gives an equal trace
 */
public record LeakTrace(
        @Nullable String gcRoot,
        List<Step> steps,
        String leakingClass,
        String leakCanarySignature,
        @Nullable String libraryPattern,
        @Nullable Long retainedBytes,
        String text) {

    /**
     * One object, and the reference that leads on from it.
     *
     * @param className the object's full class name
     * @param owner the simple name of the class that declares the reference
     * @param reference a field's name, {@code [x]} for any array or collection entry, or {@code <Java Local>}
     * @param suspect whether LeakCanary underlined the reference
     * @param supertype what an anonymous class extends or implements
     */
    public record Step(
            String className,
            String owner,
            String reference,
            boolean isStatic,
            boolean suspect,
            @Nullable String supertype) {}

    public boolean library() {
        return libraryPattern != null;
    }
}
