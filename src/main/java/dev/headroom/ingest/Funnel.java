package dev.headroom.ingest;

import dev.headroom.apps.App;
import dev.headroom.database.DatabaseFailure;
import dev.headroom.database.Partitions;
import dev.headroom.database.Pool;
import dev.headroom.http.Refusal;
import dev.headroom.http.Shares;
import dev.headroom.http.Workers;
import dev.headroom.store.Arrival;
import dev.headroom.telemetry.Batch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/**
 * Where every batch goes, whatever its door. Batches that arrive during one commit share the next, so the cost of a
 * commit is spread thinner as load grows, and nothing waits for a timer. {@link Turns} says whose batches go first.
 */
@Component
public class Funnel implements SmartLifecycle {
    private static final int MOST_UNSTORED_BATCHES = 10_000;

    /** A batch's session takes as long to store as so many events, and so many bytes of text as long as one. */
    private static final long SESSION_COST = 20;

    private static final int BYTES_PER_EVENT = 100;

    /** Far longer than the largest group takes. */
    private static final Duration STUCK = Duration.ofSeconds(10);

    /** A full disk passes every test but a real commit. One that failed counts for about a probe's period. */
    private static final Duration FULL_DISK_COUNTS = Duration.ofSeconds(10);

    private record Waiting(Arrival arrival, long cost, CompletableFuture<Boolean> isNew) implements Turns.Costed {
        @Override
        public int appNumber() {
            return arrival.app().number();
        }
    }

    private final Shares room = new Shares(MOST_UNSTORED_BATCHES);
    private final Turns<Waiting> turns;
    private final List<Writer> writers;
    private final Commit commit;
    private final Partitions partitions;
    private final Workers workers;
    private final IngestMeters meters;
    private volatile boolean running;
    private volatile @Nullable Long exhaustedAtNanos;

    Funnel(Commit commit, Partitions partitions, Workers workers, IngestMeters meters, IngestSettings settings) {
        this.commit = commit;
        this.partitions = partitions;
        this.workers = workers;
        this.meters = meters;
        turns = new Turns<>(settings.usualCommits(), settings.mostCommits());
        writers = IntStream.rangeClosed(0, settings.mostCommits())
                .mapToObj(Writer::new)
                .toList();
    }

    /** For a batch that did not come in a body of its own. */
    public CompletableFuture<Boolean> submit(App app, Batch batch, long receivedAt) {
        return submit(app, batch, receivedAt, 0);
    }

    /**
     * Stores a batch whose times and texts are already checked. Completes after the commit, on a web server's thread:
     * with true if the batch was new, with false if it was a retry, or with a {@link Refusal}.
     *
     * @param bodyBytes its size as it was sent, but inflated, which tells how much text it may hold
     */
    public CompletableFuture<Boolean> submit(App app, Batch batch, long receivedAt, int bodyBytes) {
        long cost = SESSION_COST + batch.events().size() + bodyBytes / BYTES_PER_EVENT;
        var waiting = new Waiting(Arrival.of(app, batch, receivedAt), cost, new CompletableFuture<>());
        try {
            room.take(app.number(), 1);
        } catch (Refusal overloaded) {
            return CompletableFuture.failedFuture(overloaded);
        }
        if (!turns.add(waiting)) {
            refuse(List.of(waiting), Refusal.unavailable("Headroom is stopping. Send the same request again later."));
        }
        return waiting.isNew();
    }

    /** Why a batch would not be committed now, as far as the writers show. */
    Optional<String> trouble() {
        if (!writers.stream().allMatch(writer -> writer.thread.isAlive())) {
            return Optional.of("A writer has stopped");
        }
        if (writers.stream().map(writer -> writer.busySinceNanos).anyMatch(since -> isOlder(since, STUCK))) {
            return Optional.of("A commit has taken over " + STUCK.toSeconds() + " seconds");
        }
        Long exhaustedAt = exhaustedAtNanos;
        return exhaustedAt != null && !isOlder(exhaustedAt, FULL_DISK_COUNTS)
                ? Optional.of("The database is out of disk, memory or connections")
                : Optional.empty();
    }

    private static boolean isOlder(@Nullable Long nanos, Duration age) {
        return nanos != null && System.nanoTime() - nanos > age.toNanos();
    }

    private final class Writer {
        final Thread thread;
        volatile @Nullable Long busySinceNanos;

        Writer(int number) {
            thread = new Thread(this::work, "ingest-" + number);
        }

        private void work() {
            try {
                for (Turns.Group<Waiting> group; (group = turns.next()) != null; ) {
                    busySinceNanos = System.nanoTime();
                    write(group.batches());
                    busySinceNanos = null;
                    turns.finish(group);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** One bad batch must not fail its neighbours, so a group that fails is tried again a batch at a time. */
    private void write(List<Waiting> group) {
        Throwable failure = tryToStore(group);
        if (failure == null) {
            return;
        }
        if (group.size() == 1 || isOutage(failure)) {
            giveUp(group, failure);
            return;
        }
        for (int i = 0; i < group.size(); i++) {
            Throwable alone = tryToStore(group.subList(i, i + 1));
            if (alone != null && isOutage(alone)) {
                giveUp(group.subList(i, group.size()), alone);
                return;
            } else if (alone != null) {
                giveUp(group.subList(i, i + 1), alone);
            }
        }
    }

    /** Commits and answers the group, or returns why it could not. No error of one batch may end a writer. */
    private @Nullable Throwable tryToStore(List<Waiting> group) {
        boolean[] isNew;
        try {
            isNew = Pool.INGEST.serve(
                    () -> commit(group.stream().map(Waiting::arrival).toList()));
        } catch (RuntimeException | Error e) {
            return e;
        }
        exhaustedAtNanos = null;
        // The next commit need not wait for these answers.
        workers.execute(() -> {
            for (int i = 0; i < isNew.length; i++) {
                Waiting stored = group.get(i);
                room.release(stored.appNumber(), 1);
                meters.committed(stored.arrival().events(), isNew[i]);
                stored.isNew().complete(isNew[i]);
            }
        });
        return null;
    }

    private boolean[] commit(List<Arrival> arrivals) {
        try {
            return commit.run(arrivals);
        } catch (RuntimeException e) {
            // Citus passes on a worker's missing partition as an internal error.
            if (!DatabaseFailure.NO_PARTITION.caused(e) && !DatabaseFailure.FAULT.caused(e)) {
                throw e;
            }
            partitions.attachMissing();
            return commit.run(arrivals);
        }
    }

    private void giveUp(List<Waiting> failed, Throwable failure) {
        if (DatabaseFailure.EXHAUSTED.caused(failure)) {
            exhaustedAtNanos = System.nanoTime();
        }
        List<Waiting> all = new ArrayList<>(failed);
        if (isOutage(failure)) {
            // Those still waiting would only hear the same, later.
            all.addAll(turns.drain());
        }
        refuse(all, Refusal.of(failure));
    }

    private static boolean isOutage(Throwable failure) {
        return DatabaseFailure.of(failure).filter(DatabaseFailure::isOutage).isPresent();
    }

    private void refuse(List<Waiting> batches, Refusal refusal) {
        for (Waiting waiting : batches) {
            room.release(waiting.appNumber(), 1);
            waiting.isNew().completeExceptionally(refusal);
        }
    }

    @Override
    public void start() {
        running = true;
        writers.forEach(writer -> writer.thread.start());
    }

    /** Stores what is waiting first. */
    @Override
    public void stop() {
        running = false;
        turns.close();
        try {
            for (Writer writer : writers) {
                writer.thread.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Starts before the web server, and stops after it has answered its last request. */
    @Override
    public int getPhase() {
        return 0;
    }
}
