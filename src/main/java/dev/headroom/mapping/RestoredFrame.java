package dev.headroom.mapping;

import static java.util.stream.Collectors.joining;

import dev.headroom.art.PrintedFrame;
import dev.headroom.mapping.MappedMember.Lines;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The calls in the source that one printed frame stands for, by the rules of R8's retrace. */
final class RestoredFrame {
    /** As the line of the frame above: that frame was not in an outline. */
    static final int NO_OUTLINE = -1;

    /** Past this many, a list of alternatives says nothing. */
    private static final int MAX_ALTERNATIVES = 8;

    private final PrintedFrame frame;
    private final MappedClass mapped;
    private final MappedMethod method;
    private final int line;
    private final List<MappedRange> ranges;

    /** @param lineInOutline {@link #lineInOutline} of the frame above */
    RestoredFrame(PrintedFrame frame, MappedClass mapped, int lineInOutline) {
        this.frame = frame;
        this.mapped = mapped;
        method = mapped.method(frame.method());
        line = method.rangesAt(frame.line()).stream()
                .filter(range -> range.lineByOutlineLine().containsKey(lineInOutline))
                .map(range -> range.lineByOutlineLine().getOrDefault(lineInOutline, 0))
                .findFirst()
                .orElse(frame.line());
        ranges = method.rangesAt(line);
    }

    /** If this frame is in an outline, the line by which its caller tells which of its own was running. */
    int lineInOutline() {
        return ranges.stream().anyMatch(MappedRange::inOutline) ? line : NO_OUTLINE;
    }

    /**
     * Each as {@code class.method(File:line)}, innermost first. Alternatives share a line, so that they are not taken
     * for calls.
     */
    List<String> calls() {
        if (ranges.isEmpty()) {
            // A line that the mapping lacks is from another method or another build, so it proves no name.
            return line > 0
                    ? List.of(call(List.of(), Integer.toString(line)))
                    : method.isMadeByR8() ? List.of() : List.of(call(method.outermostCalls(), ""));
        }
        List<List<MappedMember>> chains = ranges.stream()
                .map(MappedRange::calls)
                .filter(calls -> !calls.isEmpty())
                .toList();
        // Where the alternatives differ in depth, only their outer calls can be set side by side.
        int depth = chains.stream().mapToInt(List::size).min().orElse(0);
        boolean linesKnown = line > 0
                || (chains.size() == 1 && chains.get(0).get(0).originalOf(0).count() == 1);
        return IntStream.range(0, depth)
                .mapToObj(level -> chains.stream()
                        .map(chain -> chain.get(chain.size() - depth + level))
                        .toList())
                .map(alternatives -> call(alternatives, linesKnown ? lines(alternatives) : ""))
                .toList();
    }

    private String lines(List<MappedMember> alternatives) {
        return alternatives.stream()
                .map(call -> call.originalOf(line))
                .filter(lines -> lines.last() > 0)
                .distinct()
                .sorted(Comparator.comparingInt(Lines::first))
                .limit(MAX_ALTERNATIVES)
                .map(Lines::toString)
                .collect(joining("|"));
    }

    private String call(List<MappedMember> alternatives, String lines) {
        List<String> owners =
                alternatives.stream().map(MappedMember::owner).distinct().toList();
        String owner = owners.size() == 1 ? owners.get(0) : mapped.original;
        List<String> names = alternatives.stream()
                .map(call -> owners.size() == 1 ? call.name() : call.owner() + "." + call.name())
                .distinct()
                .sorted()
                .toList();
        String name = names.isEmpty() || names.size() > MAX_ALTERNATIVES
                ? owner + "." + frame.method()
                : (owners.size() == 1 ? owner + "." : "") + String.join("|", names);
        String place = frame.file().equalsIgnoreCase("Native Method")
                ? frame.file()
                : mapped.sourceFile(owner, frame.file()) + (lines.isEmpty() ? "" : ":" + lines);
        return name + "(" + place + ")";
    }
}
