package dev.headroom.http;

import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.coyote.ProtocolHandler;
import org.apache.tomcat.util.threads.TaskThreadFactory;
import org.springframework.boot.tomcat.TomcatProtocolHandlerCustomizer;
import org.springframework.stereotype.Component;

/**
 * The web server's threads: one a core, and more only while requests wait. Tomcat's own pool wakes a sleeping thread
 * for every task, and for ingest's short tasks that costs as much as the work.
 */
@Component
public final class Workers implements TomcatProtocolHandlerCustomizer<ProtocolHandler>, AutoCloseable {
    private static final int FEWEST = Runtime.getRuntime().availableProcessors();
    private static final int MOST = Math.max(200, FEWEST);
    private static final long PATIENCE_MILLIS = 10;

    private record Task(Runnable work, long queuedAt) implements Runnable {
        @Override
        public void run() {
            work.run();
        }
    }

    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
            FEWEST,
            FEWEST,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            new TaskThreadFactory("http-", true, Thread.NORM_PRIORITY));
    private final ScheduledExecutorService watch = Executors.newSingleThreadScheduledExecutor(
            new TaskThreadFactory("http-watch-", true, Thread.NORM_PRIORITY));

    /** Runs a short task. */
    public void execute(Runnable work) {
        pool.execute(new Task(work, System.nanoTime()));
    }

    @Override
    public void customize(ProtocolHandler protocol) {
        protocol.setExecutor(this::execute);
        var unused = watch.scheduleWithFixedDelay(this::resize, 0, PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void resize() {
        int size = pool.getCorePoolSize();
        if (pool.getQueue().peek() instanceof Task oldest
                && System.nanoTime() - oldest.queuedAt() > PATIENCE_MILLIS * 1_000_000) {
            size = Math.min(MOST, 2 * size);
            pool.setMaximumPoolSize(size);
            pool.setCorePoolSize(size);
        } else if (size > FEWEST + pool.getActiveCount()) {
            pool.setCorePoolSize(size - 1);
            pool.setMaximumPoolSize(size - 1);
        }
    }

    @Override
    public void close() {
        watch.shutdown();
        pool.shutdown();
    }
}
