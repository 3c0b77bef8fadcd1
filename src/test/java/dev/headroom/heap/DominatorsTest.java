package dev.headroom.heap;

import static org.assertj.core.api.Assertions.assertThat;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class DominatorsTest {
    /** By definition: an object dominates those that cannot be reached without it. */
    @Property(seed = "4", tries = 1500)
    void equalsTheNaiveAlgorithm(@ForAll long seed, @ForAll @IntRange(min = 1, max = 40) int count) {
        var random = new SplittableRandom(seed);
        int most = random.nextInt(2, 6);
        int[][] references = new int[count][];
        Arrays.setAll(
                references,
                object -> random.ints(random.nextInt(most), 0, count).toArray());
        int[] roots = random.ints(random.nextInt(1, 4), 0, count).toArray();

        var order = new DepthFirstOrder(graph(references, roots, new int[0]));
        int[] dominators = Dominators.of(order);

        BitSet reachable = reachable(references, roots, -1);
        List<BitSet> without = IntStream.range(0, count)
                .mapToObj(gone -> reachable(references, roots, gone))
                .toList();
        for (int object = 0; object < count; object++) {
            assertThat(order.isRooted(object)).isEqualTo(reachable.get(object));
            var expected = new BitSet();
            for (int other = 0; other < count; other++) {
                expected.set(other, reachable.get(object) && !without.get(other).get(object));
            }
            var actual = new BitSet();
            for (int rank = order.ranks[object]; rank != 0; rank = dominators[rank]) {
                actual.set(order.objects[rank]);
            }
            assertThat(actual).isEqualTo(expected);
        }
        var leading = new BitSet();
        reachable.stream()
                .filter(from -> reachable(references, new int[] {from}, -1).get(roots[0]))
                .forEach(leading::set);
        assertThat(order.leadingTo(new int[] {roots[0]})).isEqualTo(leading);
    }

    @Test
    void spareRootsHoldOnlyWhatNothingElseDoes() {
        var order = new DepthFirstOrder(graph(new int[][] {{1}, {}, {1, 3}, {}}, new int[] {0}, new int[] {1, 2}));
        int[] dominators = Dominators.of(order);

        assertThat(dominators[order.ranks[1]]).isEqualTo(order.ranks[0]);
        assertThat(dominators[order.ranks[3]]).isEqualTo(order.ranks[2]);
        assertThat(order.isRooted(3)).isFalse();
    }

    @Property(seed = "4", tries = 300)
    void numbersAnyIdsInTheirOrder(@ForAll List<Long> ids, @ForAll long another) {
        long[] all = LongStream.concat(ids.stream().mapToLong(id -> id), LongStream.of(8))
                .toArray();
        List<Long> sorted = Arrays.stream(all).distinct().sorted().boxed().toList();
        var numbers = new ObjectNumbers(all);

        assertThat(numbers.count()).isEqualTo(sorted.size());
        assertThat(numbers.find(another)).isEqualTo(sorted.indexOf(another));
        sorted.forEach(id -> assertThat(numbers.find(id)).isEqualTo(sorted.indexOf(id)));
    }

    private static ReferenceGraph graph(int[][] references, int[] roots, int[] spareRoots) {
        int[] starts = new int[references.length + 1];
        for (int object = 0; object < references.length; object++) {
            starts[object + 1] = starts[object] + references[object].length;
        }
        return new ReferenceGraph(
                starts,
                Arrays.stream(references).flatMapToInt(Arrays::stream).toArray(),
                new BitSet(),
                roots,
                spareRoots);
    }

    private static BitSet reachable(int[][] references, int[] roots, int gone) {
        var seen = new BitSet();
        var pending = IntArrayList.from(roots);
        while (!pending.isEmpty()) {
            int object = pending.removeLast();
            if (object != gone && !seen.get(object)) {
                seen.set(object);
                pending.add(references[object]);
            }
        }
        return seen;
    }
}
