package dev.headroom.sdk;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A daemon thread that runs one job again and again. Unlike an executor it allocates nothing to wait or to wake, so it
 * outlives a full heap, and it does not catch up on the runs that a frozen process missed.
 */
final class Worker {
    static final long DAY_MILLIS = 86_400_000;

    /** A job's answer when it is finished for good. */
    static final long DONE = Long.MIN_VALUE;

    private static final long MILLIS_AFTER_FAILURE = 1_000;

    interface Job {
        /** Returns the milliseconds until the next run. */
        long run() throws Exception;
    }

    private final Thread thread;
    private final Job job;
    private @Nullable Thread predecessor;
    private long asked;
    private long served;
    private boolean succeeded;

    Worker(String name, Job job) {
        this.job = job;
        thread = new Thread(this::loop, name);
        thread.setDaemon(true);
        // On Android the default handler would kill the app.
        thread.setUncaughtExceptionHandler((dead, error) -> Log.failed(error));
    }

    /** The first run waits for the end of another thread, if there is one. */
    void startAfter(@Nullable Thread predecessor) {
        this.predecessor = predecessor;
        thread.start();
    }

    void awaitEnd() throws InterruptedException {
        thread.join();
    }

    synchronized void wake() {
        asked++;
        notifyAll();
    }

    /** Wakes the worker, and tells whether a run that began afterwards succeeded by a {@code nanoTime} deadline. */
    synchronized boolean runBy(long deadline) {
        wake();
        long ticket = asked;
        try {
            while (served < ticket) {
                if (!waitUntil(deadline)) {
                    return false;
                }
            }
            return succeeded;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    static long deadlineIn(long millis) {
        return System.nanoTime() + Math.max(0, Math.min(millis, DAY_MILLIS)) * 1_000_000;
    }

    @SuppressWarnings("ThreadJoinLoop") // The join is in a loop, as that check wants.
    private void awaitPredecessor() {
        while (predecessor != null) {
            try {
                predecessor.join();
                return;
            } catch (InterruptedException ignored) {
                // Only a job ends its worker.
            }
        }
    }

    private void loop() {
        awaitPredecessor();
        long ticket = awaitTurn(0);
        while (true) {
            long delay = MILLIS_AFTER_FAILURE;
            boolean success = false;
            try {
                delay = job.run();
                success = true;
            } catch (Throwable e) {
                Log.failed(e);
            }
            finish(ticket, success);
            if (delay == DONE) {
                return;
            }
            ticket = awaitTurn(delay);
        }
    }

    private synchronized void finish(long ticket, boolean success) {
        served = ticket;
        succeeded = success;
        notifyAll();
    }

    private synchronized long awaitTurn(long delayMillis) {
        long deadline = deadlineIn(delayMillis);
        try {
            boolean early = true;
            while (early && served == asked) {
                early = waitUntil(deadline);
            }
        } catch (InterruptedException ignored) {
            // Only a job ends its worker. An early run does no harm.
        }
        return asked;
    }

    /** Waits once. False if the deadline has passed. */
    private boolean waitUntil(long deadline) throws InterruptedException {
        long nanos = deadline - System.nanoTime();
        TimeUnit.NANOSECONDS.timedWait(this, nanos);
        return nanos > 0;
    }
}
