package dev.headroom.mapping;

import dev.headroom.mapping.MappedMember.Lines;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** All that one obfuscated method name of a class can stand for. Overloads share a name, and their lines tell them apart. */
final class MappedMethod {
    /**
     * Ranges seldom overlap: ProGuard keeps the source's lines, so a lambda's lie within those of its method. Looking
     * no further back than this keeps a frame's cost apart from the size of the mapping.
     */
    private static final int MAX_OVERLAPPING_RANGES = 64;

    /** Far deeper than R8 inlines. It bounds how many lines one frame can become. */
    private static final int MAX_INLINED_CALLS = 100;

    /** Lines that call an outline, and for each position within the outline, the line that stands for it. */
    private record OutlineCall(Lines lines, Map<Integer, Integer> lineByPosition) {}

    private final NavigableMap<Integer, List<MappedMember>> byFirstLine = new TreeMap<>();
    private final NavigableMap<Integer, OutlineCall> outlineCalls = new TreeMap<>();
    private final SortedSet<String> names = new TreeSet<>();
    private final Set<String> owners = new HashSet<>();
    private boolean outline;

    /** @param inlined whether its code only lies within another method, so that no frame is named after it */
    void add(MappedMember member, boolean inlined) {
        if (!inlined) {
            names.add(member.name());
            owners.add(member.owner());
        }
        Lines lines = member.obfuscatedLines();
        if (lines != null) {
            List<MappedMember> calls = byFirstLine.computeIfAbsent(lines.first(), first -> new ArrayList<>());
            if (calls.size() < MAX_INLINED_CALLS) {
                calls.add(member);
            }
        }
    }

    void addOutlineCall(Lines lines, Map<Integer, Integer> lineByPosition) {
        outlineCalls.putIfAbsent(lines.first(), new OutlineCall(lines, lineByPosition));
    }

    void markAsOutline() {
        outline = true;
    }

    /** Whether this is code that R8 moved out of several methods to share it. Its original lines are positions. */
    boolean isOutline() {
        return outline;
    }

    /** The calls at that line, innermost first. Empty if the line is 0 or in none of the ranges. */
    List<MappedMember> callsAt(int line) {
        if (line == 0) {
            return List.of();
        }
        return byFirstLine.headMap(line, true).descendingMap().values().stream()
                .limit(MAX_OVERLAPPING_RANGES)
                .flatMap(List::stream)
                .filter(member -> member.covers(line))
                .limit(MAX_INLINED_CALLS)
                .toList();
    }

    /** The line that stands for a position within the outline that {@code line} calls, or else {@code line}. */
    int lineInOutline(int line, int position) {
        Map.Entry<Integer, OutlineCall> call = outlineCalls.floorEntry(line);
        return call != null && call.getValue().lines().contains(line)
                ? call.getValue().lineByPosition().getOrDefault(position, line)
                : line;
    }

    /** The original names that a frame may mean if its line tells nothing. */
    SortedSet<String> names() {
        return names;
    }

    /** The classes in which those were written. */
    Set<String> owners() {
        return owners;
    }
}
