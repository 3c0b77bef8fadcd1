package dev.headroom.advice;

import dev.headroom.art.AppCode;
import dev.headroom.art.CodeNames;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.telemetry.LeakTrace.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The references that LeakCanary underlined, without the insides of collections and other wrappers. They lead from the
 * last object that is known to be in use to the first that is known to leak.
 */
final class Suspects {
    /** Any library may have a class that is named like a service or a dialog. Few have these, and leave them alive. */
    private static final Pattern SCREEN_OR_APPLICATION = Pattern.compile("(?:Activity|Fragment|Application)$");

    private final LeakTrace trace;
    private final AppCode code;
    private final List<Step> before;
    private final List<Link> links = new ArrayList<>();
    private final Leaked leaked;

    /** At least one step must be underlined. */
    Suspects(LeakTrace trace, AppCode known) {
        List<Step> steps = trace.steps();
        List<Boolean> underlined = steps.stream().map(Step::suspect).toList();
        int start = underlined.indexOf(true);
        int end = underlined.lastIndexOf(true) + 1;
        List<String> classes = Stream.concat(steps.stream().map(Step::className), Stream.of(trace.leakingClass()))
                .toList();
        List<String> leaking = trace.leakingClasses();
        this.trace = trace;
        code = known.withScreens(leaking)
                .withScreens(classes.stream()
                        .filter(SCREEN_OR_APPLICATION.asPredicate())
                        .toList());
        before = steps.subList(0, start);
        leaked = new Leaked(leaking, code);

        // Where a collection is the first suspect, the field that holds it is the one to name.
        while (start > 0 && Plumbing.isWrapper(steps.get(start))) {
            start--;
        }
        for (int i = start; i < end; ) {
            int next = i + 1;
            while (next < end && Plumbing.isWrapper(steps.get(next))) {
                next++;
            }
            boolean toMany = steps.subList(i + 1, next).stream().anyMatch(Plumbing::isCollection);
            links.add(new Link(links.size(), steps.get(i), code.owns(classes.get(i)), classes.get(next), toMany));
            i = next;
        }
    }

    Leaked leaked() {
        return leaked;
    }

    Stream<Link> links() {
        return links.stream();
    }

    Link first() {
        return links.get(0);
    }

    Link last() {
        return links.get(links.size() - 1);
    }

    Optional<Link> first(Predicate<Link> test) {
        return links().filter(test).findFirst();
    }

    Optional<Link> last(Predicate<Link> test) {
        return links().filter(test).reduce((earlier, later) -> later);
    }

    Optional<Link> next(Link link) {
        return first(later -> later.isAfter(link));
    }

    Optional<Link> previous(Link link) {
        return last(link::isAfter);
    }

    /** The first reference beyond this one that the app's code made. */
    Optional<Link> appsDoingAfter(Link link) {
        return first(later -> later.isAfter(link) && later.isAppsDoing());
    }

    /** The same, from this one on. */
    Optional<Link> appsDoingFrom(Link link) {
        return first(later -> !link.isAfter(later) && later.isAppsDoing());
    }

    /** The first object of the app's that the reference leads to, a registry's own records aside. */
    Optional<String> handedOver(Link link) {
        return first(later -> later.isAfter(link) && later.isAppsDoing() && !later.isInRegistration())
                .map(Link::className)
                .or(() -> Optional.of(last().target()).filter(code::owns));
    }

    /**
     * The app's field to clear, from this one on. A long-lived object rightly keeps another, so that is the last one,
     * unless an earlier one keeps a part of a screen already.
     */
    Link fieldToClear(Link ownField) {
        Predicate<Link> candidate = link -> link.isOwnField() && !ownField.isAfter(link);
        return first(candidate.and(link -> Link.isPartOfScreen(link.target())))
                .or(() -> last(candidate))
                .orElse(ownField);
    }

    /** The steps that are known to be sound. */
    List<Step> before() {
        return before;
    }

    /** Whether native code holds the first suspect, as it does whatever has been passed to another process. */
    boolean startsInNativeCode() {
        return before.isEmpty() && String.valueOf(trace.gcRoot()).contains("Global variable in native code");
    }

    /** The cure is a format, which is given the class's simple name and then {@linkplain Leaked#when when to act}. */
    LeakAdvice cut(LeakPattern pattern, Link link, String cure, String className) {
        return new LeakAdvice(pattern, link.name(), cure.formatted(CodeNames.simpleName(className), leaked.when()));
    }
}
