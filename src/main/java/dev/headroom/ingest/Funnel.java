package dev.headroom.ingest;

import dev.headroom.apps.App;
import dev.headroom.http.Refusal;
import dev.headroom.http.Workers;
import dev.headroom.store.Arrival;
import dev.headroom.telemetry.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.springframework.context.SmartLifecycle;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.CannotCreateTransactionException;

/**
 * Where every batch goes, whatever its door. Batches that arrive during one commit share the next, so the cost of a
 * commit is spread thinner as load grows, and nothing waits for a timer.
 */
@Component
public class Funnel implements SmartLifecycle {
    private static final int MAX_WAITING = 10_000;
    /** Each batch takes a slot in PostgreSQL's shared lock table. */
    private static final int MAX_GROUP = 128;

    private static final int MAX_GROUP_EVENTS = 10_000;

    private record Waiting(Arrival arrival, CompletableFuture<Boolean> isNew) {}

    private final BlockingQueue<Waiting> queue = new LinkedBlockingQueue<>(MAX_WAITING);
    private final List<Thread> writers = new ArrayList<>();
    private final Commit commit;
    private final Workers workers;
    private final IngestMeters meters;
    private final IngestSettings settings;
    private volatile boolean running;

    Funnel(Commit commit, Workers workers, IngestMeters meters, IngestSettings settings) {
        this.commit = commit;
        this.workers = workers;
        this.meters = meters;
        this.settings = settings;
    }

    /**
     * Stores a batch whose times and texts are already checked. Completes after the commit, on a web server's thread:
     * with true if the batch was new, with false if it was a retry, or with a {@link Refusal}.
     */
    public CompletableFuture<Boolean> submit(App app, Batch batch, long receivedAt) {
        var waiting = new Waiting(Arrival.of(app, batch, receivedAt), new CompletableFuture<>());
        if (!running || !queue.offer(waiting)) {
            waiting.isNew()
                    .completeExceptionally(Refusal.unavailable(
                            "Headroom is overloaded or stopping. Send the same request again later."));
        }
        return waiting.isNew();
    }

    private void work() {
        try {
            while (running || !queue.isEmpty()) {
                List<Waiting> group = new ArrayList<>();
                int events = 0;
                for (Waiting next = queue.poll(100, TimeUnit.MILLISECONDS); next != null; ) {
                    group.add(next);
                    events += next.arrival().events().size();
                    next = group.size() < MAX_GROUP && events < MAX_GROUP_EVENTS ? queue.poll() : null;
                }
                if (!group.isEmpty()) {
                    write(group);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** False if the database is away or full, and so the group and all who waited have been refused. */
    private boolean write(List<Waiting> group) {
        boolean[] isNew;
        try {
            isNew = commit.run(group.stream().map(Waiting::arrival).toList());
        } catch (CannotCreateTransactionException | DataAccessResourceFailureException e) {
            // Those still waiting would only hear the same, later.
            List<Waiting> all = new ArrayList<>(group);
            queue.drainTo(all);
            refuse(all, e);
            return false;
        } catch (RuntimeException | OutOfMemoryError e) {
            if (group.size() == 1) {
                refuse(group, e);
                return true;
            }
            return writeEachAlone(group);
        }
        // The next commit need not wait for these answers.
        workers.execute(() -> {
            for (int i = 0; i < isNew.length; i++) {
                meters.committed(group.get(i).arrival().events(), isNew[i]);
                group.get(i).isNew().complete(isNew[i]);
            }
        });
        return true;
    }

    /** One bad batch must not fail its neighbours. A cut connection looks the same at first. */
    private boolean writeEachAlone(List<Waiting> group) {
        for (int i = 0; i < group.size(); i++) {
            if (!write(List.of(group.get(i)))) {
                refuse(
                        group.subList(i + 1, group.size()),
                        Refusal.unavailable("The database is unavailable. Send the same request again later."));
                return false;
            }
        }
        return true;
    }

    private static void refuse(List<Waiting> group, Throwable failure) {
        Refusal refusal = Refusal.of(failure);
        group.forEach(waiting -> waiting.isNew().completeExceptionally(refusal));
    }

    @Override
    public void start() {
        running = true;
        for (int i = 0; i < settings.writerThreads(); i++) {
            var writer = new Thread(this::work, "ingest-" + i);
            writers.add(writer);
            writer.start();
        }
    }

    @Override
    public void stop() {
        running = false;
        try {
            for (Thread writer : writers) {
                writer.join();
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
