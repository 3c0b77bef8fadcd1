package dev.headroom.ingest.logcat;

import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** An app, and a log to upload to it. */
abstract class LogcatFixture {
    /** Written for this test. The shop's name and limit show only in its last lines. */
    static final String LOG = """
            --------- beginning of main
            03-22 14:09:10.000  4711  4720 I shop    : Background concurrent copying GC freed 3000(270KB) AllocSpace objects, 0(0B) LOS objects, 30% free, 14MB/20MB, paused 80us total 117ms
            03-22 14:09:11.000   812   812 D dalvikvm: GC_FOR_ALLOC freed 512K, 9% free 9100K/9991K, paused 31ms, total 31ms
            03-22 14:09:11.500  4711  4711 I Feed    : Showing 24 items
            03-22 14:09:12.000  4711  4730 D LeakCanary: ┬───
            03-22 14:09:12.000  4711  4730 D LeakCanary: │ GC Root: System class
            03-22 14:09:12.000  4711  4730 D LeakCanary: │
            03-22 14:09:12.000  4711  4730 D LeakCanary: ├─ com.example.shop.Carts class
            03-22 14:09:12.000  4711  4730 D LeakCanary: │    Leaking: NO (a class is never leaking)
            03-22 14:09:12.000  4711  4730 D LeakCanary: │    ↓ static Carts.screen
            03-22 14:09:12.000  4711  4730 D LeakCanary: │                   ~~~~~~
            03-22 14:09:12.000  4711  4730 D LeakCanary: ╰→ com.example.shop.CartActivity instance
            03-22 14:09:12.000  4711  4730 D LeakCanary:      Leaking: YES (Activity#mDestroyed is true)
            03-22 14:09:13.000  4711  4711 I shop    : Alloc concurrent copying GC freed 10(1KB) AllocSpace objects, 0(0B) LOS objects, 0% free, 255MB/256MB, paused 90us total 52ms
            03-22 14:09:14.000  4711  4711 E AndroidRuntime: FATAL EXCEPTION: main
            03-22 14:09:14.000  4711  4711 E AndroidRuntime: Process: com.example.shop, PID: 4711
            03-22 14:09:14.000  4711  4711 E AndroidRuntime: java.lang.OutOfMemoryError: Failed to allocate a 4096 byte allocation with 1024 free bytes and 1024B until OOM, target footprint 268435456, growth limit 268435456
            03-22 14:09:14.000  4711  4711 E AndroidRuntime: \tat com.example.shop.Feed.load(Feed.java:12)
            """;

    static final String CLAMP = "I/art(%d): Clamp target GC heap from 200MB to 192MB\n";

    final TestServer server = TestServer.shared();
    final TestApp app = server.newApp();

    Api.Response upload(String query, Object file) {
        return app.api()
                .send(
                        "POST",
                        app.path("logcat" + query),
                        Api.ADMIN_TOKEN,
                        file,
                        "Content-Type",
                        "application/x-www-form-urlencoded");
    }

    JsonNode storedSessions() {
        return app.get("sessions?from=0").get("sessions");
    }
}
