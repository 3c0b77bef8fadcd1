package dev.headroom.advice;

import dev.headroom.art.CodeNames;
import dev.headroom.telemetry.LeakTrace;
import java.util.List;

/**
 * Reads a path that is written as {@code class#reference} steps and then the leaking class. Before a step, - marks it
 * as not underlined and ! as static. An inherited field is {@code class#Owner.field}, and a supertype follows a colon.
 * A path that starts with ^ is held by native code.
 */
public final class ShortPath {
    private ShortPath() {}

    public static LeakTrace trace(String path, String libraryPattern) {
        List<String> parts = List.of(path.replace("^", "").strip().split("\\s+"));
        return new LeakTrace(
                path.startsWith("^") ? "Global variable in native code" : "System class",
                parts.subList(0, parts.size() - 1).stream().map(ShortPath::step).toList(),
                parts.get(parts.size() - 1),
                "",
                libraryPattern,
                null,
                "",
                null);
    }

    private static LeakTrace.Step step(String part) {
        String[] sides = part.replaceFirst("^-?!?", "")
                .replace("Java_Local", "Java Local")
                .split("#", 2);
        String[] types = sides[0].split(":", 2);
        int dot = sides[1].indexOf('.');
        return new LeakTrace.Step(
                types[0],
                dot < 0 ? CodeNames.simpleName(types[0]) : sides[1].substring(0, dot),
                sides[1].substring(dot + 1),
                part.contains("!"),
                !part.startsWith("-"),
                types.length > 1 ? types[1] : null);
    }
}
