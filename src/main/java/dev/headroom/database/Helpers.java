package dev.headroom.database;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One report's waiting {@link Part}s, and the threads that have joined it to run them. All reports share those. */
final class Helpers {
    private static final Logger log = LoggerFactory.getLogger(Helpers.class);
    private static final long CANCEL_AFTER_MILLIS = 250;

    private final Executor threads;
    private final HikariDataSource pool;
    private final ReceivedBytes received;
    private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();
    private final Set<Reading> atWork = new HashSet<>();
    private boolean dismissed;

    /** The pool has a connection for each of the threads. */
    Helpers(Executor threads, HikariDataSource pool, ReceivedBytes received) {
        this.threads = threads;
        this.pool = pool;
        this.received = received;
    }

    void offer(Runnable part) {
        waiting.add(part);
        threads.execute(this::help);
    }

    /** Runs waiting parts on the caller's thread, for as long as there are any. */
    void workUntil(BooleanSupplier done) {
        for (Runnable part; !done.getAsBoolean() && (part = waiting.poll()) != null; ) {
            part.run();
        }
    }

    synchronized void cancel() {
        dismissed = true;
        atWork.forEach(Reading::cancelOnThread);
    }

    /** Waits until all have left. They do so at once, unless the report failed and no longer wants their parts. */
    synchronized void dismiss() {
        dismissed = true;
        waiting.clear();
        try {
            while (!atWork.isEmpty()) {
                wait(CANCEL_AFTER_MILLIS);
                cancel();
            }
        } catch (InterruptedException e) {
            cancel();
            Thread.currentThread().interrupt();
        }
    }

    /** A helper takes no part before it has a connection, since the report's own thread could still do that part. */
    private void help() {
        if (waiting.isEmpty()) {
            return;
        }
        Reading own;
        try {
            own = new Reading(pool, received, this, pool.getConnection());
        } catch (SQLException e) {
            log.debug("A report's helper got no connection", e);
            return;
        }
        try {
            if (join(own)) {
                workUntil(() -> false);
            }
        } finally {
            leave(own);
        }
    }

    private synchronized boolean join(Reading own) {
        return !dismissed && atWork.add(own);
    }

    private synchronized void leave(Reading own) {
        own.leaveThread();
        atWork.remove(own);
        notifyAll();
    }
}
