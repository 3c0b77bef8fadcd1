package dev.headroom.ingest;

import dev.headroom.apps.App;
import dev.headroom.http.Body;
import dev.headroom.http.Reply;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/**
 * Reads each app's large bodies in a line of its own, on at most half the cores.
 *
 * <p>Reading 4 MiB of stacks or traces takes a core for a tenth of a second. On the web server's threads, an app could
 * have as many of those running as it has connections, and the operating system would share the cores among them and
 * everybody else's small posts alike. A body that waits here keeps its share of the memory for bodies, which bounds the
 * line.
 */
@Component
class LargeBodies {
    /** Several times the SDK's usual batch. */
    private static final int FROM_BYTES = 64 << 10;

    private static final int THREADS_PER_APP = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);

    private final Map<Integer, Executor> lines = new ConcurrentHashMap<>();

    /** Runs {@code read} at once for a small body, and in the app's turn for a large one. */
    CompletableFuture<Reply> read(App app, Body body, Supplier<CompletableFuture<Reply>> read) {
        if (body.size() < FROM_BYTES) {
            return read.get();
        }
        Executor line = lines.computeIfAbsent(app.number(), LargeBodies::newLine);
        return CompletableFuture.completedFuture(read).thenComposeAsync(Supplier::get, line);
    }

    /** Its threads end when they are idle, so an app that sends nothing large holds none. */
    private static Executor newLine(int appNumber) {
        var threads = new CustomizableThreadFactory("large-bodies-" + appNumber + "-");
        threads.setDaemon(true);
        var line = new ThreadPoolExecutor(
                THREADS_PER_APP, THREADS_PER_APP, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), threads);
        line.allowCoreThreadTimeOut(true);
        return line;
    }
}
