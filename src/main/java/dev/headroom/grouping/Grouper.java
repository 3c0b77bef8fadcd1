package dev.headroom.grouping;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/** Works off the queue. An app that has had a turn goes to the back of the line, so no backlog holds up another app. */
@Component
public class Grouper implements SmartLifecycle {
    private static final Logger log = LoggerFactory.getLogger(Grouper.class);

    /** An app has one at a time, so the other goes on while one trace takes long. */
    private static final int THREADS = 2;

    /** More than this is a backlog, which a reader does not wait for. */
    private static final int FRESH_ENTRIES = 1000;

    private static final Duration READER_WAITS = Duration.ofSeconds(3);
    private static final Duration START_WAITS = Duration.ofSeconds(5);
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(5);

    private final Set<Integer> inLine = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads =
            Executors.newFixedThreadPool(THREADS, new CustomizableThreadFactory("grouping-"));
    private final GroupingQueue queue;
    private final GroupingTurn turn;
    private volatile boolean running;

    Grouper(GroupingQueue queue, GroupingTurn turn) {
        this.queue = queue;
        this.turn = turn;
    }

    /**
     * Waits a moment for what the app has just sent, so that whoever posts a report and then reads finds it grouped.
     */
    public void awaitFresh(int app) {
        List<Long> fresh = queue.newest(app, FRESH_ENTRIES).stream()
                .map(GroupingQueue.Entry::id)
                .toList();
        if (!fresh.isEmpty() && fresh.size() < FRESH_ENTRIES) {
            hurry(READER_WAITS, () -> queue.holdsAny(app, fresh) ? List.of(app) : List.of());
        }
    }

    /** Waits until the app has nothing queued, or the time is up. What is left is done in the background. */
    public void awaitApp(int app, Duration longest) {
        hurry(longest, () -> queue.appsWaiting().contains(app) ? List.of(app) : List.of());
    }

    /** The same for all apps. */
    public void awaitAll(Duration longest) {
        hurry(longest, queue::appsWaiting);
    }

    private void hurry(Duration longest, Supplier<List<Integer>> stillWaiting) {
        long end = System.nanoTime() + longest.toNanos();
        for (List<Integer> apps = stillWaiting.get();
                !apps.isEmpty() && System.nanoTime() - end < 0;
                apps = stillWaiting.get()) {
            apps.forEach(this::line);
            LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
        }
    }

    @Scheduled(fixedDelay = 250)
    void poll() {
        try {
            queue.appsWaiting().forEach(this::line);
        } catch (DataAccessException e) {
            log.debug("Grouping waits for the database", e);
        }
    }

    private synchronized void line(int app) {
        if (running && inLine.add(app)) {
            threads.execute(() -> takeTurn(app));
        }
    }

    private void takeTurn(int app) {
        boolean worked = false;
        try {
            worked = running && turn.take(app);
        } catch (RuntimeException e) {
            log.warn("The reports of app number {} can't be grouped just now: {}", app, e.toString());
        } finally {
            inLine.remove(app);
        }
        if (worked) {
            line(app);
        }
    }

    /** A small database from 0.1.0 is converted before the first request. */
    @Override
    public void start() {
        running = true;
        awaitAll(START_WAITS);
    }

    @Override
    public void stop() {
        synchronized (this) {
            running = false;
            threads.shutdown();
        }
        try {
            threads.awaitTermination(30, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Before the web server. */
    @Override
    public int getPhase() {
        return 0;
    }
}
