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
import proguard.retrace.FrameInfo;

/** Restores a printed stack trace, and leaves its indentation and log prefixes as they are. */
final class StackRestorer {
    private static final Pattern FRAME = Pattern.compile(
            "(.{0,300}?(?<![^\\s:\\]])at )([^\\s(]{1,600})\\.([^\\s(.]++)\\(([^():]*+)(?::(?:PC:)?(\\d{1,9}+))?\\)(.*+)");
    private static final Pattern HEADING =
            Pattern.compile("(\\s*+|.{0,300}?(?:Caused by|Suppressed): )([\\w$.]++)(:.*+|\\s*+)");

    /** Past this many, a frame without a usable line says nothing. */
    private static final int MAX_ALTERNATIVES = 8;

    private static final int NO_OUTLINE = -1;

    private StackRestorer() {}

    /** @param loader hands over the sections of the named classes */
    static String restore(String stackTrace, BiConsumer<Set<String>, Consumer<MappingSection>> loader) {
        List<Matcher> lines = new ArrayList<>();
        Map<String, Set<String>> wanted = new HashMap<>();
        String[] texts = stackTrace.split("\r?\n", -1);
        for (String text : texts) {
            Matcher line = FRAME.matcher(text);
            if (line.matches()) {
                wanted.computeIfAbsent(line.group(2), name -> new HashSet<>()).add(line.group(3));
            } else if (line.usePattern(HEADING).matches()) {
                wanted.computeIfAbsent(line.group(2), name -> new HashSet<>());
            }
            lines.add(line);
        }
        Map<String, MappedClass> classes = new HashMap<>();
        loader.accept(
                wanted.keySet(),
                section -> classes.put(
                        section.obfuscatedName(),
                        new MappedClass(section, wanted.getOrDefault(section.obfuscatedName(), Set.of()))));
        var restored = new StringJoiner("\n");
        int outlinePosition = NO_OUTLINE;
        for (int i = 0; i < texts.length; i++) {
            Matcher line = lines.get(i);
            MappedClass mapped = line.matches() ? classes.get(line.group(2)) : null;
            int position = outlinePosition;
            outlinePosition = NO_OUTLINE;
            if (mapped == null) {
                restored.add(texts[i]);
            } else if (line.pattern().equals(HEADING)) {
                restored.add(line.group(1) + mapped.original + line.group(3));
            } else {
                String method = line.group(3);
                int number = line.group(5) == null ? 0 : Integer.parseInt(line.group(5));
                if (mapped.isOutline(method)) {
                    outlinePosition = mapped.calls(method, number).stream()
                            .mapToInt(FrameInfo::getLineNumber)
                            .findFirst()
                            .orElse(NO_OUTLINE);
                } else {
                    frames(mapped, method, line.group(4), mapped.lineInOutline(method, number, position))
                            .forEach(frame -> restored.add(line.group(1) + frame + line.group(6)));
                }
            }
        }
        return restored.toString();
    }

    private static List<String> frames(MappedClass mapped, String method, String printedFile, int line) {
        List<FrameInfo> calls = mapped.calls(method, line);
        if (!calls.isEmpty()) {
            return calls.stream()
                    .map(call -> call.getClassName() + "." + call.getMethodName()
                            + place(mapped.sourceFile(call.getClassName()), call.getLineNumber()))
                    .toList();
        }
        // One frame stays one line, so that the alternatives are not taken for calls.
        List<FrameInfo> methods = mapped.methods(method);
        List<String> names = methods.stream()
                .map(FrameInfo::getMethodName)
                .distinct()
                .sorted()
                .toList();
        List<String> owners =
                methods.stream().map(FrameInfo::getClassName).distinct().toList();
        String owner = owners.size() == 1 ? owners.get(0) : mapped.original;
        String name = names.isEmpty() || names.size() > MAX_ALTERNATIVES ? method : String.join("|", names);
        String file = printedFile.equals("Native Method") ? printedFile : mapped.sourceFile(owner);
        return List.of(owner + "." + name + place(file, line));
    }

    private static String place(String file, int line) {
        return "(" + file + (line > 0 ? ":" + line : "") + ")";
    }
}
