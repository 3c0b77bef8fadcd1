package dev.headroom.mapping;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Restores a printed stack trace, and leaves its indentation and log prefixes as they are. */
final class StackRestorer {
    // E AndroidRuntime:    at a.b.c(SourceFile:12)
    private static final Pattern FRAME = Pattern.compile("(?<before>.{0,300}?(?<![^\\s:\\]])at )"
            + "(?<class>[^\\s(]{1,600})\\.(?<method>[^\\s(.]++)"
            + "\\((?<file>[^():]*+)(?::(?:PC:)?(?<line>\\d{1,9}+))?\\)(?<after>.*+)");

    // Caused by: a.d: no luck
    private static final Pattern HEADING = Pattern.compile(
            "(?<before>\\s*+|.{0,300}?(?:Caused by|Suppressed): )(?<class>[\\w$.]++)(?<after>:.*+|\\s*+)");

    /** Past this many, a frame without a usable line says nothing. */
    private static final int MAX_ALTERNATIVES = 8;

    private static final int NO_OUTLINE = -1;

    private StackRestorer() {}

    /** @param loader hands over the sections of the named classes */
    static String restore(String stackTrace, BiConsumer<Set<String>, Consumer<MappingSection>> loader) {
        List<Matcher> lines = new ArrayList<>();
        Map<String, Set<String>> methodsByClass = new HashMap<>();
        String[] texts = stackTrace.split("\r?\n", -1);
        for (String text : texts) {
            Matcher line = FRAME.matcher(text);
            if (line.matches()) {
                methodsByClass
                        .computeIfAbsent(line.group("class"), name -> new HashSet<>())
                        .add(line.group("method"));
            } else if (line.usePattern(HEADING).matches()) {
                methodsByClass.computeIfAbsent(line.group("class"), name -> new HashSet<>());
            }
            lines.add(line);
        }
        Map<String, MappedClass> classes = new HashMap<>();
        loader.accept(
                methodsByClass.keySet(),
                section -> classes.put(
                        section.obfuscatedName(),
                        new MappedClass(section, methodsByClass.getOrDefault(section.obfuscatedName(), Set.of()))));

        var restored = new StringJoiner("\n");
        // An outline's frame is dropped. Its position says which line of the next frame, its caller, was running.
        int outlinePosition = NO_OUTLINE;
        for (int i = 0; i < texts.length; i++) {
            Matcher line = lines.get(i);
            MappedClass mapped = line.matches() ? classes.get(line.group("class")) : null;
            int positionInCallee = outlinePosition;
            outlinePosition = NO_OUTLINE;
            if (mapped == null) {
                restored.add(texts[i]);
            } else if (line.pattern().equals(HEADING)) {
                restored.add(line.group("before") + mapped.original + line.group("after"));
            } else {
                MappedMethod method = mapped.method(line.group("method"));
                int number = line.group("line") == null ? 0 : Integer.parseInt(line.group("line"));
                if (method.isOutline()) {
                    List<MappedMember> calls = method.callsAt(number);
                    outlinePosition =
                            calls.isEmpty() ? NO_OUTLINE : calls.get(0).originalLine(number);
                } else {
                    frames(mapped, line, method.lineInOutline(number, positionInCallee))
                            .forEach(frame -> restored.add(line.group("before") + frame + line.group("after")));
                }
            }
        }
        return restored.toString();
    }

    private static List<String> frames(MappedClass mapped, Matcher frame, int line) {
        MappedMethod method = mapped.method(frame.group("method"));
        List<MappedMember> calls = method.callsAt(line);
        if (!calls.isEmpty()) {
            return calls.stream()
                    .map(call -> call.owner() + "." + call.name()
                            + place(mapped.sourceFile(call.owner()), call.originalLine(line)))
                    .toList();
        }
        // One frame stays one line, so that the alternatives are not taken for calls.
        Set<String> names = method.names();
        String owner = method.owners().size() == 1 ? method.owners().iterator().next() : mapped.original;
        String name =
                names.isEmpty() || names.size() > MAX_ALTERNATIVES ? frame.group("method") : String.join("|", names);
        String file = frame.group("file").equals("Native Method") ? frame.group("file") : mapped.sourceFile(owner);
        return List.of(owner + "." + name + place(file, line));
    }

    private static String place(String file, int line) {
        return "(" + file + (line > 0 ? ":" + line : "") + ")";
    }
}
