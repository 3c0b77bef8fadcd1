package dev.headroom.perfetto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.heap.Heap;
import dev.headroom.perfetto.GraphWriter.Form;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.UniqueElements;

class GraphRoundTripTest {
    private static final List<String> FIELDS = List.of("own", "inherited", "alsoInherited");

    /** Ids in any order take the writer through deltas and whole ids, with and without a base. */
    @Property(tries = 200, seed = "15")
    void objectsComeBackAsTheyWereWritten(
            @ForAll @Size(min = 1, max = 40) @UniqueElements List<@LongRange(min = 1) Long> ids,
            @ForAll Form form,
            @ForAll @IntRange(max = 200) int packetBytes,
            @ForAll Random random) {
        var graph = new GraphWriter(form, 1, 1, packetBytes);
        graph.type("Parent", null, 16, "inherited", "alsoInherited");
        graph.type("Child", "Parent", 24, "own");
        long[][] references = new long[ids.size()][];
        for (int i = 0; i < references.length; i++) {
            references[i] = random.ints(FIELDS.size(), -ids.size(), ids.size())
                    .mapToLong(place -> place < 0 ? 0 : ids.get(place))
                    .toArray();
            graph.object(ids.get(i), "Child", 24 + i % 2, references[i]);
        }

        Heap heap = new PerfettoTrace(ByteBuffer.wrap(Traces.of(graph.packets())), 1 << 20).heap(null, null);

        assertThat(heap.count()).isEqualTo(ids.size());
        for (int i = 0; i < references.length; i++) {
            int object = heap.find(ids.get(i));
            assertThat(heap.size(object)).isEqualTo(24 + i % 2);
            for (int field = 0; field < FIELDS.size(); field++) {
                assertThat(heap.reference(object, FIELDS.get(field))).isEqualTo(heap.find(references[i][field]));
            }
        }
    }
}
