package dev.headroom.database;

import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * Some of a report's work, which may run beside the rest, within the report's limits on time and memory. If no
 * {@link Helpers helper} has begun it when its result is wanted, the thread that wants it does the work itself. So a
 * report never waits for another's.
 */
public final class Part<T> {
    private final FutureTask<T> work;
    private final @Nullable Helpers helpers;

    private Part(Supplier<T> work) {
        this.work = new FutureTask<>(work::get);
        Reading reading = Reading.current();
        helpers = reading == null ? null : reading.helpers();
    }

    /** The work may have another connection, and so does not share the caller's transaction. */
    public static <T> Part<T> start(Supplier<T> work) {
        var part = new Part<>(work);
        if (part.helpers != null) {
            part.helpers.offer(part.work);
        }
        return part;
    }

    /** A part for each item, and their results in order. It ends soonest with the slowest first. */
    public static <I, T> List<T> forEach(List<I> items, Function<I, T> work) {
        List<Part<T>> parts =
                items.stream().map(item -> start(() -> work.apply(item))).toList();
        return parts.stream().map(Part::result).toList();
    }

    /** Throws what the work threw. Only the code that started a part may ask, or two could wait for each other. */
    public T result() {
        // This does nothing to work that has begun.
        work.run();
        if (helpers != null) {
            helpers.workUntil(work::isDone);
        }
        try {
            return work.get();
        } catch (ExecutionException e) {
            ReflectionUtils.rethrowRuntimeException(e.getCause() == null ? e : e.getCause());
            throw new AssertionError(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
