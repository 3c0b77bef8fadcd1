package dev.headroom.recaps;

import dev.headroom.demo.SimulatedTexts.Bug;
import dev.headroom.mappings.ObfuscatedBuild;
import dev.headroom.testing.TestBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Simulated sessions of a few installs, whose OOMs and leaks come in several batches over several days. */
final class ReportingFleet {
    static final long HOUR = 3_600_000;
    static final int HOURS = 80;
    static final ObfuscatedBuild OBFUSCATED = new ObfuscatedBuild("2.0", "p");

    private static final int SESSIONS = 45;
    private static final int LOW_MEMORY = 3;
    private static final int FOREGROUND = 100;
    private static final String CLEAN = "HEAP ANALYSIS RESULT\n====\n0 APPLICATION LEAKS\n";

    final long now = System.currentTimeMillis() / HOUR * HOUR;
    private final Random random;

    ReportingFleet(Random random) {
        this.random = random;
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** A batch of any session, which is the first of some and a later one of others. */
    TestBatch batch() {
        int number = random.nextInt(SESSIONS);
        // Every ninth started too long ago to join rates, and can be made to expire.
        TestBatch batch = new TestBatch("s" + number)
                .startedAt(number % 9 == 0 ? now - 40 * 24 * HOUR : now - (1 + number * 7 % HOURS / 3 * 3) * HOUR)
                .version(number % 2 == 0 ? "1.0" : OBFUSCATED.version())
                .limitMib(number % 3 == 0 ? 192 : 256)
                .set("app.environment", number % 11 == 0 ? "debug" : "production");
        if (number % 4 == 0) {
            batch.set("app.build", "b" + number % 8);
        }
        if (number % 7 != 0) {
            batch.set("device.installId", "i" + number % 5);
        }
        for (int left = pick(0, 1, 1, 1, 2); left > 0; left--) {
            addOom(batch);
        }
        for (int left = pick(0, 1, 1, 2); left > 0; left--) {
            batch.event("leakReports", "at", time(), "text", pick(CLEAN, trace(), trace(), trace() + "\n\n" + trace()));
        }
        if (random.nextInt(4) == 0) {
            batch.event("exits", "at", time(), "reason", LOW_MEMORY, "importance", FOREGROUND);
        }
        if (random.nextInt(4) == 0) {
            batch.event("heapSnapshots", "at", time(), "usedBytes", 1, "foreground", true);
        }
        return batch;
    }

    private String trace() {
        return pick(OBFUSCATED.trace(), pick(Bug.values()).trace(1000 + random.nextInt(1_000_000)));
    }

    private void addOom(TestBatch batch) {
        String message = pick(
                "Java heap space",
                "Failed to allocate a " + (16 << random.nextInt(4))
                        + " byte allocation with 9 free bytes and 9B until OOM",
                ObfuscatedBuild.LARGE.replace("90000000", String.valueOf(90_000_000 + random.nextInt(3_000_000))));
        List<Object> fields =
                new ArrayList<>(List.of("at", time(), "message", message, "fatal", random.nextInt(3) > 0));
        if (random.nextInt(4) > 0) {
            fields.addAll(List.of("screen", pick("Feed", "cart", "Übersicht")));
        }
        if (random.nextInt(4) > 0) {
            String frame = pick("p.d.e(SourceFile:2)", "com.example.Images.load(Images.java:71)");
            fields.addAll(List.of("stackTrace", "java.lang.OutOfMemoryError: " + message + "\n\tat " + frame));
        }
        batch.event("ooms", fields.toArray());
    }

    /** Some fall on the very start of an hour. */
    private long time() {
        return now - (1 + random.nextInt(HOURS / 4) * 4) * HOUR + pick(0, random.nextInt((int) HOUR));
    }
}
