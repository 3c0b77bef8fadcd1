package dev.headroom.advice;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.art.AppCode;
import dev.headroom.art.CodeNames;
import dev.headroom.telemetry.LeakTrace;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What to do about a leak, judged from the names on its path.
 *
 * @param reference the one to cut
 * @param cure how to cut it, in a sentence or three
 */
public record LeakAdvice(LeakPattern pattern, String reference, String cure) {
    /**
     * The first rule that fits decides. Work that can be cancelled and registrations that can be undone come before
     * fields that can be cleared: clearing a field behind them would free the screen, but leave them running.
     */
    private static final List<Function<Suspects, Optional<LeakAdvice>>> RULES = List.of(
            ListenerRules::ownRegistry,
            ScreenRules::adapter,
            ScreenRules::composition,
            WorkRules::coroutine,
            WorkRules::rxSubscription,
            WorkRules::pendingMessage,
            ListenerRules::trackedScreen,
            ListenerRules::knownRegistry,
            WorkRules::thread,
            FieldRules::binder,
            ScreenRules::viewModel,
            ScreenRules::fragmentField,
            ListenerRules::namedListener,
            ListenerRules::handedToLibrary,
            FieldRules::innerClass,
            FieldRules::staticField);

    /** Restore the trace's names first, where there is a mapping. */
    public static LeakAdvice of(LeakTrace trace, AppCode code) {
        String known = trace.libraryPattern();
        if (known != null) {
            return new LeakAdvice(
                    LeakPattern.OTHER,
                    known,
                    "LeakCanary knows this as a leak in Android or a library, so the app may be unable to cut it. Look"
                            + " for a workaround in the trace's description, or update the library.");
        }
        if (trace.steps().stream().noneMatch(LeakTrace.Step::suspect)) {
            return atGcRoot(trace);
        }
        var suspects = new Suspects(trace, code);
        return RULES.stream()
                .flatMap(rule -> rule.apply(suspects).stream())
                .findFirst()
                .orElseGet(() -> FieldRules.anyField(suspects));
    }

    /** Nothing is underlined where the first object leaks already. */
    private static LeakAdvice atGcRoot(LeakTrace trace) {
        String first = CodeNames.simpleName(
                trace.steps().isEmpty()
                        ? trace.leakingClass()
                        : trace.steps().get(0).className());
        return new LeakAdvice(
                LeakPattern.OTHER,
                "GC root: " + requireNonNullElse(trace.gcRoot(), "unknown"),
                ("No reference is a suspect, so look at what holds the first object, %s. Where that is native code or"
                                + " another runtime, release its global reference once the object is done with.")
                        .formatted(first));
    }
}
