package dev.headroom.perfetto;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.google.protobuf.CodedInputStream;
import dev.headroom.heap.BadDumpException;
import dev.headroom.mapping.Mapping;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A trace, and the heap graphs in it. It can hold several processes, whose parts interleave, and several dumps of each.
 * A first pass only counts, so that memory is spent on the chosen graph alone.
 */
public final class PerfettoTrace {
    private static final int MAX_GRAPHS = 10_000;
    private static final int LISTED_GRAPHS = 20;

    private final ByteBuffer trace;
    private final long maxBytes;
    private final List<GraphExtent> graphs = new ArrayList<>();
    private final TraceFacts facts = new TraceFacts();

    /** Its packets may come to {@code maxBytes} when they are inflated. */
    public PerfettoTrace(ByteBuffer trace, long maxBytes) {
        this.trace = trace;
        this.maxBytes = maxBytes;
        TracePackets.read(trace, maxBytes, new Survey());
        if (graphs.isEmpty()) {
            throw new BadDumpException("This Perfetto trace holds no Java heap graph. Record it with the data source"
                    + " android.java_hprof, from an app that is profileable or debuggable");
        }
    }

    /**
     * Reads one graph.
     *
     * @param number its place in the trace, from 1. Null for the last whole dump of the process with most objects
     * @param mapping is taken in place of any that the trace holds
     */
    public PerfettoHeap heap(@Nullable Integer number, @Nullable Mapping mapping) {
        if (number != null && number > graphs.size()) {
            throw new BadDumpException("The trace has no graph " + number + ". It holds " + listed(graphs));
        }
        GraphExtent graph = number == null ? likeliest() : graphs.get(number - 1);
        if (graph.lostParts()) {
            throw BadDumpException.damaged(
                    "packets of its heap graph are missing, as when the trace's buffer is too small");
        }
        if (!graph.reachedItsNames()) {
            throw GraphReader.unfinished();
        }
        if (graph.objects == 0) {
            throw BadDumpException.damaged("its heap graph has no objects");
        }
        ClearNames names = mapping == null ? facts.mappings : ClearNames.of(mapping);
        try {
            return new GraphReader(graph, partsOf(graph), names).read(facts.build(), notes(graph));
        } catch (IOException e) {
            throw TracePackets.malformed();
        }
    }

    private GraphExtent likeliest() {
        GraphExtent largest = graphs.stream()
                .max(Comparator.comparing(GraphExtent::isWhole).thenComparingInt(graph -> graph.objects))
                .orElseThrow();
        return graphs.stream()
                .filter(graph -> graph.pid == largest.pid && graph.isWhole())
                .max(Comparator.<GraphExtent>comparingLong(graph -> graph.timestamp)
                        .thenComparingInt(graph -> graph.number))
                .orElse(largest);
    }

    private Queue<byte[]> partsOf(GraphExtent graph) {
        Queue<byte[]> parts = new ArrayDeque<>();
        TracePackets.read(trace, maxBytes, new TracePackets.Visitor() {
            private int place;

            @Override
            public void graphPart(int sequence, long timestamp, byte[] part) {
                if (sequence == graph.sequence && place >= graph.firstPlace && place <= graph.lastPlace) {
                    parts.add(part);
                }
                place++;
            }
        });
        return parts;
    }

    private List<String> notes(GraphExtent graph) {
        List<String> notes = new ArrayList<>();
        if (graphs.size() > 1) {
            notes.add("This is graph " + describe(graph) + ". The trace also holds "
                    + listed(graphs.stream().filter(other -> other != graph).toList())
                    + ". Choose with analyze --graph.");
        }
        if (!graph.ended()) {
            notes.add("The graph lacks its last packet, but has every name that its objects use.");
        }
        Long failedBytes = facts.failedAllocation(graph.pid);
        if (failedBytes != null) {
            notes.add("The graph was taken when an allocation of " + failedBytes + " bytes failed.");
        }
        return notes;
    }

    private String listed(List<GraphExtent> some) {
        return some.stream().limit(LISTED_GRAPHS).map(this::describe).collect(Collectors.joining(", "))
                + (some.size() > LISTED_GRAPHS ? " and " + (some.size() - LISTED_GRAPHS) + " more" : "");
    }

    // 2 (com.example.shop, pid 4711, 93.2 s after boot, 412330 objects)
    private String describe(GraphExtent graph) {
        String process = facts.processName(graph.pid);
        return String.format(
                Locale.ROOT,
                "%d (%spid %d, %.1f s after boot, %d objects%s)",
                graph.number,
                process == null ? "" : process + ", ",
                graph.pid,
                graph.timestamp / 1e9,
                graph.objects,
                graph.isWhole() ? "" : ", incomplete");
    }

    private final class Survey implements TracePackets.Visitor {
        private final IntObjectHashMap<GraphExtent> latestBySequence = new IntObjectHashMap<>();
        private int place;

        @Override
        public void graphPart(int sequence, long timestamp, byte[] bytes) throws IOException {
            var part = GraphExtent.Part.read(bytes);
            GraphExtent graph = latestBySequence.get(sequence);
            if (graph == null || !graph.goesOnWith(part)) {
                if (graphs.size() == MAX_GRAPHS) {
                    throw new BadDumpException("The trace is too large: the limit is " + MAX_GRAPHS + " heap graphs");
                }
                graph = new GraphExtent(graphs.size() + 1, sequence, part.pid(), timestamp, place);
                graphs.add(graph);
                latestBySequence.put(sequence, graph);
            }
            graph.add(part, place++);
        }

        @Override
        public void otherField(int tag, CodedInputStream packet) throws IOException {
            facts.read(tag, packet);
        }
    }
}
