package dev.headroom.http;

import java.util.HashMap;
import java.util.Map;

/**
 * Something scarce that all apps draw on, such as memory. No app can take all of it: each may hold only so many times
 * what it leaves free. Unlike a fixed part for each, that lets one busy app use most while the others are quiet, and
 * still leaves something when a second and a third are busy too.
 */
public final class Shares {
    /** An app alone gets three quarters. */
    private static final int USUAL_RATIO = 3;

    private final Map<Integer, Long> heldByApp = new HashMap<>();
    private long free;

    public Shares(long capacity) {
        free = capacity;
    }

    /** Takes an amount for an app, or refuses with a 503. */
    public void take(int appNumber, long amount) {
        take(appNumber, amount, USUAL_RATIO);
    }

    /** The same, but only while the app holds no more than half of what the others have left. */
    void takeSparingly(int appNumber, long amount) {
        take(appNumber, amount, 1);
    }

    public synchronized void release(int appNumber, long amount) {
        free += amount;
        heldByApp.computeIfPresent(appNumber, (app, held) -> held == amount ? null : held - amount);
    }

    private synchronized void take(int appNumber, long amount, int ratio) {
        long held = heldByApp.getOrDefault(appNumber, 0L) + amount;
        if (held > ratio * (free - amount)) {
            throw Refusal.unavailable("Headroom is overloaded. Send the same request again later.");
        }
        heldByApp.put(appNumber, held);
        free -= amount;
    }
}
