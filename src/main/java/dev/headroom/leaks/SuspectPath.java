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
 * The part of a trace where the fault lies.
 *
 * @param steps the underlined steps, or all where none is underlined
 * @param after the classes of the objects beyond them, which end with the leaking one
 */
record SuspectPath(LeakTrace trace, List<Step> steps, List<String> after) {
    /** Platform classes that carry whatever an app hands them. */
    private static final Pattern CARRIER =
            Pattern.compile("java\\..*|android\\.os\\.(?:Message|Handler|AsyncTask).*|android\\.animation\\..*");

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

    static boolean isContainer(Step step) {
        return !step.isStatic()
                && !step.reference().equals("<Java Local>")
                && Containers.passesLeaksOn(step.className());
    }

    boolean underlined() {
        return steps.stream().anyMatch(Step::suspect);
    }

    /** The class of the object that step {@code i} leads to, containers aside. */
    String target(int i) {
        return steps.stream()
                .skip(i + 1L)
                .filter(step -> !isContainer(step))
                .map(Step::className)
                .findFirst()
                .orElse(after.get(0));
    }

    /**
     * The text that the signature is a hash of.
     *
     * @param registered whether the app put the object on this path itself
     */
    String key(boolean registered) {
        String library = trace.libraryPattern();
        if (library != null) {
            return "library " + library;
        }
        List<String> parts = links();
        if (!underlined()) {
            parts.add(0, "nothing underlined");
            parts.add(CodeNames.stableClass(trace.leakingClass()));
        } else if (parts.isEmpty() || (onlyPlatform() && (registered || endsInCarrier()))) {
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

    private boolean endsInCarrier() {
        Step last = steps.get(steps.size() - 1);
        return isContainer(last) || CARRIER.matcher(last.className()).matches();
    }
}
