package dev.headroom.mapping;

import dev.headroom.art.PrintedFrame;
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
import org.jspecify.annotations.Nullable;

/** Restores a printed stack trace, and leaves its indentation and log prefixes as they are. */
final class StackRestorer {
    // a.d: no luck
    // Caused by: a.d: no luck
    // Exception in thread "main" a.d: no luck
    private static final Pattern HEADING = Pattern.compile(
            "(?<before>.{0,300}?(?:Caused by:?|Suppressed:|CIRCULAR REFERENCE:|in thread \"[^\"]{0,200}+\") "
                    + "|\\s*+(?:(?:Fatal |Non-fatal )?+Exception:? )?)(?<class>[\\w$.]++)(?<after>[:\\]].*+|\\s*+)");

    /** One line, and the class that it names as a frame or as a heading. */
    private record Line(
            String text,
            @Nullable PrintedFrame frame,
            @Nullable Matcher heading) {
        static Line of(String text) {
            PrintedFrame frame = PrintedFrame.in(text);
            Matcher heading = HEADING.matcher(text);
            return new Line(text, frame, frame == null && heading.matches() ? heading : null);
        }

        @Nullable
        String className() {
            return frame != null ? frame.className() : heading != null ? heading.group("class") : null;
        }
    }

    private StackRestorer() {}

    /** @param loader hands over the sections of the named classes */
    static String restore(String stackTrace, BiConsumer<Set<String>, Consumer<MappingSection>> loader) {
        List<Line> lines = PrintedFrame.lines(stackTrace).stream().map(Line::of).toList();
        Map<String, MappedClass> classes = load(lines, loader);
        var restored = new StringJoiner("\n");
        int lineInOutline = RestoredFrame.NO_OUTLINE;
        for (Line line : lines) {
            MappedClass mapped = classes.get(line.className());
            PrintedFrame frame = line.frame();
            Matcher heading = line.heading();
            if (mapped != null && frame != null) {
                var original = new RestoredFrame(frame, mapped, lineInOutline);
                original.calls().forEach(call -> restored.add(frame.before() + call + frame.after()));
                lineInOutline = original.lineInOutline();
                continue;
            }
            restored.add(
                    mapped != null && heading != null
                            ? heading.group("before") + mapped.original + heading.group("after")
                            : line.text());
            // An empty line, or one about a lock, can stand between an outline and its caller.
            if (line.className() != null) {
                lineInOutline = RestoredFrame.NO_OUTLINE;
            }
        }
        return restored.toString();
    }

    private static Map<String, MappedClass> load(
            List<Line> lines, BiConsumer<Set<String>, Consumer<MappingSection>> loader) {
        Map<String, Set<String>> methodsByClass = new HashMap<>();
        for (Line line : lines) {
            String className = line.className();
            if (className != null) {
                Set<String> methods = methodsByClass.computeIfAbsent(className, name -> new HashSet<>());
                if (line.frame() != null) {
                    methods.add(line.frame().method());
                }
            }
        }
        Map<String, MappedClass> classes = new HashMap<>();
        loader.accept(
                methodsByClass.keySet(),
                section -> classes.put(
                        section.obfuscatedName(),
                        new MappedClass(section, methodsByClass.getOrDefault(section.obfuscatedName(), Set.of()))));
        return classes;
    }
}
