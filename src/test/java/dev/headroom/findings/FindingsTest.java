package dev.headroom.findings;

import static dev.headroom.testing.TestBatch.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.demo.SimulatedTexts;
import dev.headroom.testing.Fleet;
import dev.headroom.testing.TestBatch;
import dev.headroom.text.Samples;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Each rule fires on one device class, and stays quiet on others that differ in one respect. */
class FindingsTest {

    private final Fleet fleet = new Fleet();

    @Test
    void anEmptyAppHasNone() {
        assertThat(fleet.get("findings").get("findings")).isEmpty();
    }

    @Test
    void peaksNearTheLimit() {
        fleet.add(30, 0, batch -> batch.snapshotMib(100));
        fleet.add(10, 0, batch -> batch.snapshotMib(230));
        fleet.add(40, 0, batch -> batch.limitMib(384).snapshotMib(250));
        fleet.add(20, 0, batch -> batch.limitMib(192).snapshotMib(190));
        fleet.add(40, 0, batch -> batch.limitMib(512).snapshotMib(256));
        fleet.add(10, 0, batch -> batch.limitMib(512).snapshotMib(300));

        JsonNode finding = only("near_limit", "256M");
        assertThat(finding.at("/evidence/shareOver80").asDouble()).isEqualTo(0.25);
        assertThat(finding.get("summary").asString()).isEqualTo("10 of 40 sessions (25%) peak above 80% of the limit.");
        assertThat(follow(finding).get("sessions")).hasSize(10);
        assertThat(only("outgrows_256m", "512M").at("/evidence/shareOver256M").asDouble())
                .isEqualTo(0.2);
    }

    @Test
    void aRisingFloor() {
        fleet.add(25, 0, batch -> heap(batch, minute -> 56 + 2 * minute + minute % 3 * 15));
        fleet.add(25, 0, batch -> heap(batch.limitMib(192), minute -> Math.min(100, 20 * minute) + minute % 7 * 6));
        fleet.add(10, 0, batch -> heap(batch.limitMib(384), minute -> 56 + 5 * minute));
        fleet.add(15, 0, batch -> heap(batch.limitMib(512), minute -> 100 + 4 * minute));
        fleet.add(15, 0, batch -> heap(batch.limitMib(512), minute -> 300 - 4 * minute));

        JsonNode finding = only("rising_floor", "256M");
        assertThat(finding.at("/evidence/slopeBytesPerMinute").asDouble()).isCloseTo(2.0 * MIB, within(0.1 * MIB));
        assertThat(finding.at("/evidence/minutesToLimit").asDouble()).isCloseTo(100, within(5.0));
        String clearest = follow(finding).at("/groups/1/clearestSessionId").asString();
        assertThat(fleet.get("sessions/" + clearest).get("heapSnapshots")).hasSize(36);
    }

    @Test
    void blockingTimeAndChurn() {
        fleet.add(30, 0, batch -> activity(batch, 5, 400, 20));
        fleet.add(30, 0, batch -> activity(batch.limitMib(192), 5, 20, 384));
        fleet.add(30, 0, batch -> activity(batch.limitMib(384), 1, 400, 900));
        fleet.add(5, 0, batch -> activity(batch.limitMib(512), 60, 400, 900));

        assertThat(only("blocking_gc", "256M")
                        .at("/evidence/blockingMillisPerMinute")
                        .asDouble())
                .isEqualTo(400);
        assertThat(only("allocation_churn", "192M")
                        .at("/evidence/allocatedBytesPerMinute")
                        .asDouble())
                .isEqualTo(384.0 * MIB);
    }

    @Test
    void stallsLongerThanAFrame() {
        fleet.add(30, 0, batch -> gc(gc(batch, "Alloc"), "Background"));
        fleet.add(30, 0, batch -> gc(batch.limitMib(192), "Background"));
        fleet.add(5, 0, batch -> gc(batch.limitMib(384), "Alloc"));

        assertThat(only("long_stalls", "256M").at("/evidence/longStalls").asLong())
                .isEqualTo(30);
    }

    @Test
    void loggedStallsCountByNumberAndNotByShare() {
        String line = SimulatedTexts.gcLine("Alloc", MIB, 100 * MIB, 120 * MIB, 200, 90_000);
        fleet.add(30, 0, batch -> batch.event("gcEvents", "line", line));
        fleet.add(30, 0, batch -> batch.limitMib(192).event("gcEvents", "line", line));
        fleet.add(40, 0, batch -> batch.limitMib(192));

        assertThat(only("long_stalls", "256M").get("summary").asString()).contains("logged collections");
    }

    @Test
    void explicitCollectionsOnArtButNotDalvik() {
        fleet.add(30, 0, batch -> gc(batch, "Explicit"));
        fleet.add(30, 0, batch -> gc(batch.limitMib(96), "GC_EXPLICIT"));
        fleet.add(5, 0, batch -> gc(batch.limitMib(192), "Explicit"));
        fleet.add(30, 0, batch -> batch.limitMib(192));

        assertThat(only("explicit_gc", "256M")
                        .at("/evidence/explicitCollections")
                        .asLong())
                .isEqualTo(30);
    }

    @Test
    void oneKindOfOomDominates() {
        fleet.add(18, 0, batch -> batch.event("ooms", "message", Samples.NO_THREAD));
        fleet.add(2, 2, batch -> batch);
        fleet.add(12, 0, batch -> batch.limitMib(192).event("ooms", "message", Samples.NO_THREAD));
        fleet.add(10, 10, batch -> batch.limitMib(192));
        fleet.add(30, 30, batch -> batch.limitMib(384).set("device.installId", "looping"));
        fleet.add(5, 5, batch -> batch.limitMib(512));

        JsonNode finding = only("dominant_oom_kind", "256M");
        assertThat(finding.get("subject").asString()).isEqualTo("thread");
        assertThat(finding.at("/evidence/share").asDouble()).isEqualTo(0.9);
        assertThat(finding.get("remedy").asString()).contains("pools");
    }

    @Test
    void oneScreenHasMoreThanItsShareOfOoms() {
        for (int limit : new int[] {192, 256}) {
            fleet.add(12, 0, batch -> diesOn(batch.limitMib(limit), limit == 256 ? "Photo %s" : "Feed"));
            fleet.add(12, 0, batch -> diesOn(batch.limitMib(limit), "Feed"));
        }

        JsonNode finding = only("oom_screen", "256M");
        assertThat(finding.get("subject").asString()).isEqualTo("Photo %s");
        assertThat(finding.at("/evidence/share").asDouble()).isEqualTo(0.5);
        assertThat(finding.at("/evidence/snapshotShare").asDouble()).isEqualTo(0.1);
    }

    @Test
    void aLeakIsOneFindingAsSevereAsItsHarm_andSettledOrRareOnesAreNone() {
        String cart = SimulatedTexts.Bug.CART_SINGLETON.trace(MIB);
        String search = SimulatedTexts.Bug.SEARCH_HANDLER.trace(40_000);
        String feed = SimulatedTexts.Bug.FEED_LISTENER.trace(MIB);
        fleet.add(
                1,
                0,
                batch ->
                        batch.startedAt(Fleet.START - 10 * Fleet.DAY).leak(cart).leak(search));
        fleet.add(9, 0, batch -> batch.leak(cart));
        fleet.add(2, 0, batch -> batch.leak(search));
        fleet.add(4, 0, batch -> batch.leak(feed));
        fleet.add(1, 0, batch -> batch.limitMib(512).leak(SimulatedTexts.Bug.FEED_LISTENER.trace(100 * MIB)));
        fleet.add(1, 0, batch -> batch.leak(cart.replace("CartBadge", "Rare")));
        JsonNode findings = fleet.get("findings").get("findings");
        assertThat(findings.findValuesAsString("title"))
                .containsExactly("Leak: CartActivity", "New leak: FeedActivity", "Leak: SearchActivity");
        assertThat(findings.values())
                .map(finding -> finding.get("severity").asString())
                .containsExactly("high", "high", "low");
        JsonNode classes = findings.at("/1/classes");
        assertThat(classes.findValuesAsString("retainedBytes")).containsExactly("" + MIB, "" + 100 * MIB);
        for (JsonNode onClass : classes) {
            JsonNode linked = follow(onClass);
            onClass.get("evidence")
                    .forEachEntry((name, value) -> assertThat(linked.get(name)).isEqualTo(value));
        }

        mark(findings.get(0), "ignored");
        mark(findings.get(2), "resolved");
        assertThat(fleet.get("findings").findValuesAsString("kind")).containsExactly("new_leak");

        fleet.add(2, 0, batch -> batch.version("2.0").leak(search));
        assertThat(only("regressed_leak", "256M").get("summary").asString()).contains("came back in 2.0");

        // However many leaks do more harm.
        for (int i = 0; i < 30; i++) {
            String worse = cart.replace("CartBadge", "Holder" + (char) ('a' + i % 26) + "x".repeat(i / 26));
            fleet.add(2, 0, batch -> batch.leak(worse));
        }
        assertThat(fleet.get("findings").findValuesAsString("kind")).contains("regressed_leak");
    }

    @Test
    void ranksBySeverityThenSessions_andLinksKeepTheFilters() {
        UnaryOperator<TestBatch> version = batch -> batch.version("2.0+a&b");
        fleet.add(60, 0, batch -> gc(version.apply(batch), "Explicit"));
        fleet.add(15, 15, version);
        fleet.add(30, 0, batch -> version.apply(batch).limitMib(192).snapshotMib(180));
        fleet.add(30, 0, batch -> batch.limitMib(192).snapshotMib(180));

        JsonNode findings = fleet.get("findings?appVersion=2.0%2Ba%26b").get("findings");

        assertThat(findings.findValuesAsString("kind"))
                .containsExactly("near_limit", "dominant_oom_kind", "explicit_gc");
        assertThat(follow(findings.get(0)).get("total").asLong()).isEqualTo(30);
    }

    /** The one finding of a kind, which must be on this class and have a link that works. */
    private JsonNode only(String kind, String deviceClass) {
        List<JsonNode> found = fleet.get("findings")
                .get("findings")
                .valueStream()
                .filter(finding -> finding.get("kind").asString().equals(kind))
                .toList();
        assertThat(found).map(finding -> finding.get("deviceClass").asString()).containsExactly(deviceClass);
        assertThat(follow(found.get(0))).isNotEmpty();
        return found.get(0);
    }

    private void mark(JsonNode finding, String status) {
        fleet.app.markLeak(finding.get("subject").asString(), status);
    }

    private JsonNode follow(JsonNode finding) {
        return fleet.app.api().get(finding.get("link").asString()).ok();
    }

    private static TestBatch heap(TestBatch batch, IntToLongFunction mibAtMinute) {
        for (int minute = 0; minute < 36; minute++) {
            batch.event(
                    "heapSnapshots",
                    "at",
                    Fleet.START + minute * 60_000L,
                    "usedBytes",
                    mibAtMinute.applyAsLong(minute) * MIB);
        }
        return batch;
    }

    private static TestBatch activity(TestBatch batch, int minutes, int blockingMillis, int allocatedMib) {
        return batch.event(
                "heapSnapshots",
                "usedBytes",
                MIB,
                "gcActivity",
                Map.of(
                        "elapsedMillis", minutes * 60_000,
                        "blockingTimeMillis", minutes * blockingMillis,
                        "allocatedBytes", minutes * MIB * allocatedMib));
    }

    private static TestBatch gc(TestBatch batch, String cause) {
        return batch.event("gcEvents", "cause", cause, "pauseMicros", 200, "totalMicros", 90_000);
    }

    private static TestBatch diesOn(TestBatch batch, String screen) {
        for (int i = 0; i < 10; i++) {
            batch.event("heapSnapshots", "usedBytes", MIB, "screen", i == 0 ? "Photo %s" : "Feed");
        }
        return batch.event("ooms", "message", "Java heap space", "screen", screen);
    }
}
