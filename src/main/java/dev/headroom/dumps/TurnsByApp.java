package dev.headroom.dumps;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Runs tasks on a few threads, each app's one after another. An app's task joins the threads' queue only when its last
 * has ended, so however many it submits, another app waits behind one of them at most.
 */
final class TurnsByApp implements AutoCloseable {
    private final ExecutorService threads;
    private final Map<Integer, CompletableFuture<?>> lastByApp = new HashMap<>();

    TurnsByApp(int threadCount, String threadName) {
        threads = Executors.newFixedThreadPool(threadCount, new CustomizableThreadFactory(threadName));
    }

    synchronized <T> CompletableFuture<T> submit(int app, Supplier<T> task) {
        CompletableFuture<T> next = lastByApp
                .getOrDefault(app, CompletableFuture.completedFuture(null))
                .handleAsync((lastResult, lastFailure) -> task.get(), threads);
        lastByApp.put(app, next);
        return next;
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
