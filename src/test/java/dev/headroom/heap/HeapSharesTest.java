package dev.headroom.heap;

import static org.assertj.core.api.Assertions.assertThat;

import com.carrotsearch.hppc.IntArrayList;
import dev.headroom.dumps.TestDumps;
import dev.headroom.hprof.AndroidDump;
import dev.headroom.hprof.HprofHeap;
import dev.headroom.shark.IgnoredReferences;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Sets and retainers in simulated heaps whose objects hold each other at random. */
class HeapSharesTest {
    private static final ReferenceRules RULES = new IgnoredReferences();

    @Property(seed = "15", tries = 300)
    void aSetGetsWhatIsUnreachableWithoutItAndRetainersNeverOverlap(@ForAll long seed) {
        var random = new SplittableRandom(seed);
        Heap heap = new HprofHeap(ByteBuffer.wrap(TestDumps.of(34, dump -> fill(dump, random))), null);
        ReferenceGraph graph = GraphBuilder.build(heap, RULES);
        var order = new DepthFirstOrder(graph);
        int[] dominators = Dominators.of(order);
        var retained = new RetainedSizes(heap, order, dominators, new NativeSizes(heap));
        var tree = new DominatorTree(heap, order, dominators, retained);
        var members = new IntArrayList();
        var removed = new BitSet();
        for (int object : heap.instances(type -> type.isA(AndroidDump.NODE))) {
            if (retained.isReachable(object) && random.nextInt(3) == 0) {
                members.add(tree.node(object));
                removed.set(object);
            }
        }

        var shares = new HeapShares(tree);
        int set = shares.add(members);
        shares.giveWhatSetsRetain();
        List<Retainer> retainers = Retainers.find(tree, new PathNames(heap, new ShortestPaths(graph), retained));

        assertThat(shares.sizes().get(set).bytes())
                .isEqualTo(retained.reachableHeapBytes() - reachableBytes(heap, graph, removed));
        assertThat(Retainer.heapBytes(retainers))
                .isBetween(retained.reachableHeapBytes() / 2, retained.reachableHeapBytes());
    }

    private static void fill(AndroidDump dump, SplittableRandom random) {
        long[] nodes =
                LongStream.generate(dump::newId).limit(random.nextInt(2, 25)).toArray();
        List<String> classes = List.of("com.example.Screen", "com.example.Presenter");
        classes.forEach(name -> dump.type(name, AndroidDump.NODE, "pixels"));
        for (long node : nodes) {
            long[] held =
                    random.ints(3, 0, nodes.length).mapToLong(i -> nodes[i]).toArray();
            long other = random.nextBoolean() ? dump.list(held[1], held[2]) : 0;
            dump.objectAt(
                    node, classes.get(random.nextInt(2)), "next", held[0], "other", other, "pixels", dump.bytes(5000));
        }
        dump.statics("com.example.App", Map.of("first", nodes[0], "all", dump.list(nodes[0], nodes[1])));
    }

    private static long reachableBytes(Heap heap, ReferenceGraph graph, BitSet removed) {
        var seen = (BitSet) removed.clone();
        var pending = IntArrayList.from(graph.roots());
        long bytes = 0;
        while (!pending.isEmpty()) {
            int object = pending.removeLast();
            if (!seen.get(object)) {
                seen.set(object);
                bytes += heap.size(object);
                int start = graph.starts()[object];
                pending.add(graph.targets(), start, graph.starts()[object + 1] - start);
            }
        }
        return bytes;
    }
}
