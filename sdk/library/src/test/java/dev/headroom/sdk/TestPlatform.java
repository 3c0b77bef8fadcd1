package dev.headroom.sdk;

import java.io.File;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** A platform whose clock and heap a test sets. It notes which threads reach the calls that do I/O. */
class TestPlatform extends Platform {
    final AtomicLong clock = new AtomicLong(7_000);
    final Set<String> ioThreads = ConcurrentHashMap.newKeySet();
    volatile long used = 1_000;
    volatile long asleepMillis;
    volatile ProcessState state;
    volatile boolean metered;
    volatile long usableDiskBytes = Long.MAX_VALUE;
    boolean countsCollections;

    private final File folder;

    TestPlatform(Path folder) {
        this.folder = folder.toFile();
    }

    @Override
    File folder() {
        ioThreads.add(Thread.currentThread().getName());
        return folder;
    }

    @Override
    void describe(Facts facts) {
        ioThreads.add(Thread.currentThread().getName());
        facts.appVersion = "8.4 & β";
        facts.build = "84001";
        facts.manufacturer = "Acme";
        facts.model = "A10";
        facts.apiLevel = 34;
        facts.ramBytes = 3L << 30;
        facts.largeHeap = false;
    }

    @Override
    long monotonicMillis() {
        return clock.get();
    }

    @Override
    long awakeMillis() {
        return clock.get() - asleepMillis;
    }

    @Override
    ProcessState state() {
        return state;
    }

    @Override
    GcCounters gcCounters() {
        return countsCollections ? new GcCounters(name -> "0") : null;
    }

    @Override
    boolean isUnmetered() {
        return !metered;
    }

    @Override
    long usableDiskBytes(File folder) {
        return usableDiskBytes;
    }

    @Override
    long usedBytes() {
        return used;
    }
}
