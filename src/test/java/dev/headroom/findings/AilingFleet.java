package dev.headroom.findings;

import static dev.headroom.testing.TestBatch.MIB;

import dev.headroom.demo.SimulatedTexts.Bug;
import dev.headroom.dumps.TestDumps;
import dev.headroom.screens.SimulatedJourneys;
import dev.headroom.testing.Fleet;
import dev.headroom.testing.TestBatch;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * A simulated fleet with a cause for every rule. Its counts are odd ones, so that none appears in an answer by chance,
 * and each cause has beside it what could make a link show other numbers.
 */
public final class AilingFleet {
    private static Fleet shared;

    private final Fleet fleet = new Fleet();

    private AilingFleet() {}

    /** Only to be read. */
    public static synchronized Fleet shared() {
        if (shared == null) {
            shared = create();
        }
        return shared;
    }

    private static Fleet create() {
        var ailing = new AilingFleet();
        List<String> dumps = ailing.dumps();
        ailing.peaks();
        ailing.collections();
        ailing.ooms();
        ailing.kills();
        ailing.leaks();
        ailing.incident();
        new SimulatedJourneys(25, 0, 30, true).addTo(ailing.fleet, "1.0", 150, new Random(1));
        dumps.forEach(id -> TestDumps.done(ailing.fleet.app, id));
        return ailing.fleet;
    }

    /** Some peak at exactly 256 MiB, some between that and 80%, and debug builds join no figure. */
    private void peaks() {
        fleet.add(23, 0, batch -> batch.limitMib(512).snapshotMib(256));
        fleet.add(49, 0, batch -> batch.limitMib(512).snapshotMib(300));
        fleet.add(12, 0, batch -> batch.limitMib(512).snapshotMib(450));
        fleet.add(5, 0, batch -> batch.limitMib(512).snapshotMib(450).set("app.environment", "debug"));
        fleet.add(41, 0, batch -> {
            batch.limitMib(320).set("device.ramBytes", 3900 * MIB);
            for (int minute = 0; minute < 16; minute++) {
                batch.event(
                        "heapSnapshots",
                        "at",
                        Fleet.START + minute * 60_000L,
                        "usedBytes",
                        (50 + 3 * minute) * MIB,
                        "anonBytes",
                        1300 * MIB,
                        "state",
                        "background");
            }
            return batch;
        });
    }

    /** Three causes are more frequent than the explicit one. */
    private void collections() {
        Map<String, Long> counters = Map.of(
                "elapsedMillis",
                180_000L,
                "count",
                41L,
                "blockingCount",
                7L,
                "blockingTimeMillis",
                1234L,
                "allocatedBytes",
                777 * MIB);
        fleet.add(37, 0, batch -> {
            for (String cause :
                    List.of("Alloc", "Alloc", "Background", "Background", "NativeAlloc", "NativeAlloc", "Explicit")) {
                batch.event("gcEvents", "cause", cause, "pauseMicros", 200, "totalMicros", 90_000);
            }
            return batch.limitMib(128).event("heapSnapshots", "usedBytes", MIB, "gcActivity", counters);
        });
    }

    /** One install's crash loop holds most of the deaths. */
    private void ooms() {
        String huge =
                "Failed to allocate a 157286400 byte allocation with 8388608 free bytes and 40MB until OOM, target footprint 167772160, growth limit 201326592";
        fleet.add(17, 0, batch -> browsing(batch).event("ooms", "message", huge, "screen", "Photo"));
        fleet.add(43, 43, batch -> batch.limitMib(192).set("device.installId", "looping"));
    }

    private static TestBatch browsing(TestBatch batch) {
        for (int i = 0; i < 7; i++) {
            batch.event("heapSnapshots", "usedBytes", MIB, "screen", i == 0 ? "Photo" : "Home");
        }
        return batch.limitMib(192);
    }

    private void kills() {
        fleet.add(13, 0, batch -> player(batch).killed());
        fleet.add(19, 0, batch -> player(batch).event("exits", "reason", 3, "importance", 300));
        fleet.add(21, 0, batch -> player(batch).event("exits", "reason", 10, "importance", 400));
    }

    private static TestBatch player(TestBatch batch) {
        return batch.set("app.process", "player").set("device.apiLevel", 34).set("device.reportsLowMemoryKills", true);
    }

    /** After two calm days, and half a day before all the rest. An earlier kill is no part of it. */
    private void incident() {
        long since = Fleet.START - Fleet.DAY / 2;
        fleet.add(150, 0, batch -> camera(batch, since - 2 * Fleet.DAY));
        fleet.add(1, 0, batch -> camera(batch, since - 2 * Fleet.DAY).killed());
        fleet.add(29, 0, batch -> camera(batch, since).killed());
    }

    private static TestBatch camera(TestBatch batch, long startedAt) {
        return batch.startedAt(startedAt).limitMib(64).set("app.process", "camera");
    }

    /** A leak is far larger on one class than on another. */
    private void leaks() {
        fleet.add(1, 0, batch -> batch.startedAt(Fleet.START - 10 * Fleet.DAY).leak(Bug.CART_SINGLETON.trace(MIB)));
        fleet.add(7, 0, batch -> batch.leak(Bug.CART_SINGLETON.trace(102 * MIB)));
        fleet.add(3, 0, batch -> batch.limitMib(96).leak(Bug.CART_SINGLETON.trace(4 * MIB)));
        fleet.add(9, 0, batch -> batch.leak(Bug.FEED_LISTENER.trace(13 * MIB)));
        fleet.add(1, 0, batch -> batch.version("0.8").leak(Bug.SEARCH_HANDLER.trace(6 * MIB)));
        String resolved =
                fleet.get("leaks?appVersion=0.8").at("/leaks/0/signature").asString();
        fleet.app.markLeak(resolved, "resolved");
        fleet.add(11, 0, batch -> batch.leak(Bug.SEARCH_HANDLER.trace(6 * MIB)));
    }

    /** Returns their ids. */
    private List<String> dumps() {
        return List.of(withPixels(0), withPixels(1), withArray(6), withArray(7));
    }

    private String withPixels(int colour) {
        return TestDumps.upload(fleet.app, "appVersion=1.0&growthLimitBytes=" + 16 * MIB, TestDumps.of(25, dump -> {
            long cache = dump.object("android.util.LruCache", "map", dump.map(0, dump.bitmap(1024, 1280, colour)));
            dump.statics("com.example.App", Map.of("images", cache, "table", dump.bytes(1 << 20)));
        }));
    }

    private String withArray(int mib) {
        return TestDumps.upload(
                fleet.app,
                "trigger=oom&appVersion=1.0&growthLimitBytes=" + 24 * MIB,
                TestDumps.of(34, dump -> dump.statics("com.example.App", Map.of("table", dump.bytes(mib << 20)))));
    }
}
