package dev.headroom.web;

import static dev.headroom.testing.TestBatch.MIB;

import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A simulated fleet with known figures: 40 sessions of each of two versions on each of two classes. Only 2.0 on 192M
 * dies, 20 times, and those sessions report a leak.
 */
final class Shop {
    static final String DEAD_SESSION = "2.0-192-0";

    private static TestApp app;

    private Shop() {}

    static synchronized TestApp app() {
        if (app == null) {
            TestApp made = TestServer.shared().newApp();
            long start = System.currentTimeMillis() - Duration.ofDays(2).toMillis();
            IntStream.range(0, 160)
                    .parallel()
                    .forEach(i -> made.store(session(i % 2 == 0 ? "1.0" : "2.0", i % 4 < 2 ? 192 : 512, i / 4, start)));
            TestServer.shared().rollUp();
            app = made;
        }
        return app;
    }

    static String trace(String holder) {
        return """
                ┬───
                │ GC Root: System class
                │
                ├─ com.example.App class
                │    Leaking: NO (a class is never leaking)
                │    ↓ static App.carts
                ├─ com.example.Carts instance
                │    Leaking: NO (%s)
                │    ↓ Carts.screen
                │            ~~~~~~
                ╰→ com.example.CartActivity instance
                     Leaking: YES (Activity#mDestroyed is true)
                """.formatted(holder);
    }

    private static TestBatch session(String version, int limit, int number, long start) {
        String id = version + "-" + limit + "-" + number;
        Map<String, Integer> counters = Map.of("elapsedMillis", 60_000, "count", 4, "blockingTimeMillis", 30);
        TestBatch batch = new TestBatch(id)
                .version(version)
                .limitMib(limit)
                .startedAt(start)
                .set("device.installId", "install-" + id)
                .set("device.model", "A" + limit)
                .event(
                        "heapSnapshots",
                        "at",
                        start + 1000,
                        "usedBytes",
                        48 * MIB,
                        "screen",
                        "Feed",
                        "gcActivity",
                        counters)
                .event("gcEvents", "at", start + 30_000, "cause", "Alloc", "pauseMicros", 100, "totalMicros", 52_000);
        if (version.equals("2.0") && limit == 192 && number < 20) {
            batch.event("heapSnapshots", "at", start + 60_000, "usedBytes", 180 * MIB, "screen", "Cart", "threads", 77)
                    .event("ooms", "at", start + 65_000, "message", "Java heap space", "screen", "Cart")
                    .leak(trace("a singleton"));
        }
        return batch;
    }
}
