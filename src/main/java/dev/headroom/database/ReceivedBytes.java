package dev.headroom.database;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Keeps answers within the heap. An answer is made of what the database sent, so one report's bytes are counted as they
 * arrive. Every report may read a little. One that reads more waits, with the rest of its rows still in the database,
 * until it is the only large one, and stays that until its answer is written.
 */
final class ReceivedBytes {
    static final long SMALL = Runtime.getRuntime().maxMemory() / 64;

    // Static, as the heap is. Readers can queue for a report's turn, so alerts and webhooks have one of their own.
    private static final Semaphore LARGE_REPORT = new Semaphore(1, true);
    private static final Semaphore LARGE_IN_BACKGROUND = new Semaphore(1, true);

    private final Semaphore turn;
    private long count;
    private boolean large;

    ReceivedBytes(Pool pool) {
        turn = pool == Pool.REPORTS ? LARGE_REPORT : LARGE_IN_BACKGROUND;
    }

    synchronized void add(int bytes) {
        count += bytes;
    }

    /** Whether the report may read on. It waits up to a second for that. */
    synchronized boolean awaitRoom() throws InterruptedException {
        if (count > SMALL && !large) {
            large = turn.tryAcquire(1, TimeUnit.SECONDS);
        }
        return count <= SMALL || large;
    }

    synchronized boolean isLarge() {
        return large;
    }

    synchronized void release() {
        if (large) {
            large = false;
            turn.release();
        }
    }
}
