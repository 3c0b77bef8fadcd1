package dev.headroom.sdk;

import java.util.Random;

/** Waits that double up to a limit, with jitter so that a fleet does not return to a restarted server all at once. */
final class Backoff {
    static final long MAX_MILLIS = 900_000;

    private final Random random = new Random();
    private final long firstMillis;
    private int failures;
    private long notBefore;
    private long askedNotBefore;

    Backoff(long firstMillis) {
        this.firstMillis = firstMillis;
    }

    /** Returns the wait, which is no shorter than the server asked for, up to a day. */
    long fail(long now, long retryAfterMillis) {
        long own = Math.min(firstMillis << Math.min(failures, 20), MAX_MILLIS);
        long asked = Math.max(0, Math.min(retryAfterMillis, Worker.DAY_MILLIS));
        long wait = Math.max(own / 2, asked) + random.nextInt((int) (own / 2));
        failures++;
        notBefore = now + wait;
        askedNotBefore = now + asked;
        return wait;
    }

    /** What the server asked for still holds. */
    void forgetFailures() {
        failures = 0;
        notBefore = askedNotBefore;
    }

    int failures() {
        return failures;
    }

    long remainingMillis(long now) {
        return notBefore - now;
    }
}
