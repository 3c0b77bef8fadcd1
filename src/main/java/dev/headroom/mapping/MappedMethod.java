package dev.headroom.mapping;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * All that one obfuscated method name of a class can stand for. Overloads share a name, and their lines tell them
 * apart.
 */
final class MappedMethod {
    /**
     * Ranges seldom overlap: ProGuard keeps the source's lines, so a lambda's lie within those of its method. Looking
     * at no more than this keeps a frame's cost apart from the size of the mapping.
     */
    private static final int MAX_CANDIDATES = 64;

    private final NavigableMap<Integer, List<MappedRange>> byFirstLine = new TreeMap<>();
    private final List<MappedRange> withoutLines = new ArrayList<>();

    /** One call of each method that a frame can be named after, by class and name. */
    private final Map<String, MappedMember> outermost = new TreeMap<>();

    void add(MappedRange range) {
        List<MappedRange> alike = range.lines() == null
                ? withoutLines
                : byFirstLine.computeIfAbsent(range.lines().first(), first -> new ArrayList<>());
        if (alike.size() < MAX_CANDIDATES) {
            alike.add(range);
        }
        if (!range.calls().isEmpty() && outermost.size() < MAX_CANDIDATES) {
            MappedMember call = range.calls().get(range.calls().size() - 1);
            outermost.putIfAbsent(call.owner() + "." + call.name(), call);
        }
    }

    /** The ranges that have the line, or else those that stand for any. More than one are alternatives. */
    List<MappedRange> rangesAt(int line) {
        List<MappedRange> covering = byFirstLine.headMap(line, true).descendingMap().values().stream()
                .limit(MAX_CANDIDATES)
                .flatMap(List::stream)
                .filter(range -> requireNonNull(range.lines()).contains(line))
                .limit(MAX_CANDIDATES)
                .toList();
        return covering.isEmpty() ? withoutLines : covering;
    }

    /** The methods that a frame may mean if it has no line. */
    List<MappedMember> outermostCalls() {
        return List.copyOf(outermost.values());
    }

    /** Whether the mapping has it, and only as code that R8 made. */
    boolean isMadeByR8() {
        return outermost.isEmpty() && !(byFirstLine.isEmpty() && withoutLines.isEmpty());
    }
}
