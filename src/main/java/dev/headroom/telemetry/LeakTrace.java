package dev.headroom.telemetry;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The path from a GC root to one leaking object. It holds all that was printed, so its text is never parsed again.
 *
 * @param steps the objects on the path that hold a reference to the next, from the root on
 * @param leakCanarySignature the full 40-digit form
 * @param libraryPattern the known leak that LeakCanary matched, or null for a leak of the app's own
 * @param text the trace as LeakCanary prints it, without log prefixes
 * @param remarks null in a {@link #barePath}
 */
public record LeakTrace(
        @Nullable String gcRoot,
        List<Step> steps,
        String leakingClass,
        String leakCanarySignature,
        @Nullable String libraryPattern,
        @Nullable Long retainedBytes,
        String text,
        @Nullable Remarks remarks) {
    /** The references that are no field: any entry of an array or a collection, and a thread's local variable. */
    public static final String ENTRY = "[x]";

    public static final String LOCAL = "<Java Local>";

    public static final int MAX_NAME = 1024;
    public static final int MAX_STEPS = 1000;
    public static final int MAX_CHARACTERS = 256 << 10;

    /**
     * One object, and the reference that leads on from it.
     *
     * @param className the object's full class name
     * @param owner the simple name of the class that declares the reference
     * @param reference a field's name, {@link #ENTRY} or {@link #LOCAL}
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

    /**
     * What is printed beside the path. It has sizes and keys, so it differs between two reports of one leak.
     *
     * @param description of a library's leak
     * @param objects one for each step, and a last one for the leaking object
     */
    public record Remarks(@Nullable String description, List<ObjectRemarks> objects) {}

    /**
     * The lines about one object.
     *
     * @param type {@code instance}, {@code class}, {@code array} or {@code thread}; empty in LeakCanary 2.0
     * @param entry the index or key that the step's {@code [x]} stands for
     */
    public record ObjectRemarks(
            String type, List<String> labels, @Nullable String entry) {}

    public boolean library() {
        return libraryPattern != null;
    }

    /** The classes of the objects beyond the last suspect. The first leaks, and the others only because it does. */
    public List<String> leakingClasses() {
        int end = steps.stream().map(Step::suspect).toList().lastIndexOf(true) + 1;
        return Stream.concat(steps.stream().skip(end).map(Step::className), Stream.of(leakingClass))
                .toList();
    }

    /** Only what decides the trace's group, which a build's reports of one leak have in common. */
    public LeakTrace barePath() {
        return new LeakTrace(gcRoot, steps, leakingClass, "", libraryPattern, null, "", null);
    }

    /** The limit that it is past, as a sentence. No door takes such a trace. */
    public Optional<String> limitPassed() {
        if (steps.size() > MAX_STEPS || text.length() > MAX_CHARACTERS) {
            return Optional.of(
                    "A leak trace has at most " + MAX_STEPS + " steps and " + MAX_CHARACTERS + " characters.");
        }
        boolean longName = anyTooLong(gcRoot, leakingClass, libraryPattern)
                || steps.stream()
                        .anyMatch(
                                step -> anyTooLong(step.className(), step.owner(), step.reference(), step.supertype()));
        return longName
                ? Optional.of("A name in a leak trace has at most " + MAX_NAME + " characters.")
                : Optional.empty();
    }

    private static boolean anyTooLong(@Nullable String... names) {
        for (String name : names) {
            if (name != null && name.length() > MAX_NAME) {
                return true;
            }
        }
        return false;
    }
}
