package dev.headroom.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/**
 * Steps that run on another core until their results are needed. Closing waits for all of them: one that outlived an
 * analysis which ran out of memory would keep the heap too full to say so.
 */
final class Meanwhile implements AutoCloseable {
    /** A thread that has ended no longer holds its step's inputs or result. */
    private final List<Thread> threads = new ArrayList<>();

    /** The supplier waits for the step's result, and fails as the step would have on the caller's thread. */
    <T> Supplier<T> start(Supplier<T> step) {
        // A CompletableFuture allocates to record a failure, so in a full heap it may never complete.
        var task = new FutureTask<>(step::get);
        var thread = new Thread(task);
        threads.add(thread);
        thread.start();
        return () -> {
            try {
                return task.get();
            } catch (ExecutionException wrapped) {
                if (wrapped.getCause() instanceof Error error) {
                    throw error;
                }
                throw wrapped.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(wrapped);
            } catch (InterruptedException e) {
                throw interrupted(e);
            }
        };
    }

    @Override
    public void close() {
        try {
            while (!threads.isEmpty()) {
                threads.remove(0).join();
            }
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    private static RuntimeException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new IllegalStateException("The analysis was interrupted", cause);
    }
}
