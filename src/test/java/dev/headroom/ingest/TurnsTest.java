package dev.headroom.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TurnsTest {
    private record Post(int appNumber, long cost, int order) implements Turns.Costed {}

    private final Turns<Post> turns = new Turns<>(1, 3);

    @Test
    void aQuietAppNeitherWaitsForAFloodNorSharesItsCommit() {
        add(1, Turns.GROUP_COST, 50);
        add(2, 100, 1);

        assertThat(turns.poll().batches()).map(Post::appNumber).containsExactly(1);
        assertThat(turns.poll().batches()).map(Post::appNumber).containsExactly(2);
    }

    @Test
    void oneAppsBatchesAreNotSplitOverTheSpareCommit() {
        add(1, 100, 1);
        Turns.Group<Post> first = turns.poll();
        add(1, 100, 5);

        assertThat(turns.poll()).isNull();
        turns.finish(first);
        assertThat(turns.poll().batches()).hasSize(5);
    }

    @Test
    void usualBatchesGetFurtherCommitsOnceEnoughOfThemWait() {
        for (int commit = 0; commit < 3; commit++) {
            add(1, 100, Turns.BATCHES_FOR_FURTHER_COMMIT);
            assertThat(turns.poll().batches()).hasSize(Turns.BATCHES_FOR_FURTHER_COMMIT);
        }
        add(1, 100, 100);

        assertThat(turns.poll()).isNull();
    }

    @Test
    void theLargestBatchesGetNoFurtherCommit() {
        add(1, Turns.GROUP_COST, 50);
        turns.poll();

        assertThat(turns.poll()).isNull();
    }

    @Test
    void aBusyAppOfSmallBatchesGetsItsHalfBesideOneOfTheLargest() {
        add(1, Turns.GROUP_COST, 50);
        add(2, 100, 1000);

        turns.finish(turns.poll());

        assertThat(turns.poll().batches())
                .filteredOn(post -> post.appNumber == 2)
                .hasSize(Turns.GROUP_BATCHES / 2);
    }

    @Property(tries = 200, seed = "12")
    void everyBatchComesOutOnceInItsAppsOrder(@ForAll long seed) {
        var random = new Random(seed);
        var queue = new Turns<Post>(2, 4);
        List<Post> added = new ArrayList<>();
        List<Post> taken = new ArrayList<>();
        List<Turns.Group<Post>> committing = new ArrayList<>();
        for (int step = 0; step < 500 || taken.size() < added.size(); step++) {
            assertThat(step).isLessThan(10_000);
            if (step < 500) {
                added.add(new Post(random.nextInt(5), 1L << random.nextInt(16), step));
                queue.add(added.get(step));
            }
            Turns.Group<Post> group = random.nextInt(4) == 0 ? queue.poll() : null;
            if (group != null) {
                assertThat(group.batches()).hasSizeBetween(1, Turns.GROUP_BATCHES);
                taken.addAll(group.batches());
                committing.add(group);
            }
            assertThat(committing).hasSizeLessThanOrEqualTo(5);
            if (!committing.isEmpty() && random.nextInt(8) == 0) {
                queue.finish(committing.remove(random.nextInt(committing.size())));
            }
        }
        taken.sort(Comparator.comparing(Post::appNumber));
        added.sort(Comparator.comparing(Post::appNumber));
        assertThat(taken).isEqualTo(added);
    }

    private void add(int app, long cost, int count) {
        for (int i = 0; i < count; i++) {
            turns.add(new Post(app, cost, i));
        }
    }
}
