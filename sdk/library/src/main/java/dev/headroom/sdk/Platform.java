package dev.headroom.sdk;

import java.io.File;
import java.io.IOException;

/** What differs between Android and a desktop JVM. Methods may do I/O unless they say otherwise. */
abstract class Platform {
    /** The default spool folder. */
    abstract File folder();

    /** Fills in what this platform knows of the app and the device. */
    abstract void describe(Facts facts) throws Exception;

    /** A clock that nobody can set. No I/O. */
    long monotonicMillis() {
        return System.nanoTime() / 1_000_000;
    }

    /** No I/O and no allocation. */
    long usedBytes() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    /** Adds this platform's readings to a snapshot. */
    void addReadings(Line snapshot) {}

    /** Runs on the app's thread at the start. No I/O. */
    void attach(Agent agent) {}

    /** Runs on the sampling thread, once, after the first snapshot. */
    void begin(Agent agent) throws IOException {}

    /** Undoes {@link #attach} and {@link #begin}, on the sampling thread. */
    void detach() {}
}
