package dev.headroom.leaks;

import dev.headroom.art.CodeNames;
import dev.headroom.art.Containers;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.telemetry.LeakTrace.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The part of a trace where the fault lies, as it is signed. Any change here moves stored leaks to other groups.
 *
 * @param steps the underlined steps, or all where none is underlined
 * @param after the classes of the objects beyond them, which end with the leaking one
 */
record SuspectPath(LeakTrace trace, List<Step> steps, List<String> after) {
    /** Platform classes that carry whatever an app hands them. */
    private static final Pattern CARRIER =
            Pattern.compile("java\\..*|android\\.os\\.(?:Message|Handler|AsyncTask).*|android\\.animation\\..*");

    private static final Pattern LISTENER =
            Pattern.compile("listener|callback|observer|subscri|receiver|watcher", Pattern.CASE_INSENSITIVE);

    private static final int LONGEST_LOOP = 4;

    static SuspectPath of(LeakTrace trace) {
        List<Step> all = trace.steps();
        List<Step> suspects = all.stream().filter(Step::suspect).toList();
        int end = all.size();
        while (!suspects.isEmpty() && !all.get(end - 1).suspect()) {
            end--;
        }
        var after = Stream.concat(all.stream().skip(end).map(Step::className), Stream.of(trace.leakingClass()));
        return new SuspectPath(trace, suspects.isEmpty() ? all : suspects, after.toList());
    }

    private static boolean isContainer(Step step) {
        return !step.isStatic()
                && !step.reference().equals(LeakTrace.LOCAL)
                && Containers.passesLeaksOn(step.className());
    }

    private boolean underlined() {
        return steps.stream().anyMatch(Step::suspect);
    }

    /** The text that the signature is a hash of. */
    String key() {
        String library = trace.libraryPattern();
        if (library != null) {
            return "library " + library;
        }
        List<String> parts = links();
        if (!underlined()) {
            parts.add(0, "nothing underlined");
            parts.add(CodeNames.stableClass(trace.leakingClass()));
        } else if (parts.isEmpty() || (onlyPlatform() && (holdsListener() || endsInCarrier()))) {
            // Every app's forgotten animation has the same path. What it holds tells one from another.
            parts.add(CodeNames.stableClass(after.stream()
                    .filter(name -> !CodeNames.isPlatform(name))
                    .findFirst()
                    .orElse(trace.leakingClass())));
        }
        return String.join("\n", parts);
    }

    private List<String> links() {
        List<String> links = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            // A link to the holder's own class walks a list, such as Message.next, whose length is chance.
            boolean walksList = !step.isStatic()
                    && i + 1 < steps.size()
                    && steps.get(i + 1).className().equals(step.className());
            if (!isContainer(step) && !walksList) {
                links.add(CodeNames.stableClass(step.className()) + "#" + stableField(step.reference()));
                dropRepeat(links);
            }
        }
        return links;
    }

    /** Lambdas keep what they capture in f$0 or arg$1, depending on the compiler. */
    private static String stableField(String name) {
        return CodeNames.withoutNumbers(name).replace("arg$N", "f$N");
    }

    /** A path can go round the same few links once for each level of a view tree, or each leaked predecessor. */
    private static void dropRepeat(List<String> links) {
        int size = links.size();
        for (int loop = 1; loop <= LONGEST_LOOP && 2 * loop <= size; loop++) {
            if (links.subList(size - loop, size).equals(links.subList(size - 2 * loop, size - loop))) {
                links.subList(size - loop, size).clear();
                return;
            }
        }
    }

    private boolean onlyPlatform() {
        return steps.stream().allMatch(step -> isContainer(step) || CodeNames.isPlatform(step.className()));
    }

    /** Whether a field, or an object that is held, is named for listeners. A message's callback is none. */
    private boolean holdsListener() {
        List<Step> outer = steps.stream().filter(step -> !isContainer(step)).toList();
        Stream<String> held = outer.stream()
                .filter(step -> !step.className().equals(outer.get(0).className()))
                .flatMap(step -> Stream.concat(Stream.of(step.className()), Stream.ofNullable(step.supertype())))
                .map(CodeNames::simpleName);
        return outer.stream().noneMatch(step -> step.className().equals("android.os.Message"))
                && Stream.concat(outer.stream().map(Step::reference), held).anyMatch(LISTENER.asPredicate());
    }

    private boolean endsInCarrier() {
        Step last = steps.get(steps.size() - 1);
        return isContainer(last) || CARRIER.matcher(last.className()).matches();
    }
}
