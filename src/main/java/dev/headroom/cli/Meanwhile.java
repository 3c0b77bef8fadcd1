package dev.headroom.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** A step that runs on another core until its result is needed, and then fails as it would have on this one. */
final class Meanwhile<T> {
    private final CompletableFuture<T> future;

    Meanwhile(Supplier<T> step) {
        future = CompletableFuture.supplyAsync(step);
    }

    T result() {
        try {
            return future.join();
        } catch (CompletionException wrapped) {
            if (wrapped.getCause() instanceof Error error) {
                throw error;
            }
            throw wrapped.getCause() instanceof RuntimeException cause ? cause : wrapped;
        }
    }
}
