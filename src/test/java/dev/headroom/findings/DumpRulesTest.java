package dev.headroom.findings;

import static dev.headroom.testing.TestBatch.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.apps.Apps;
import dev.headroom.dumps.DumpComposition;
import dev.headroom.dumps.DumpComposition.DumpHolder;
import dev.headroom.dumps.TestDumps;
import dev.headroom.query.Query;
import dev.headroom.query.Window;
import dev.headroom.rollup.Summary;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DumpRulesTest {
    private final FleetSlice slice = new FleetSlice(
            Query.of(
                    TestServer.shared().bean(Apps.class).create("dump.rules" + UUID.randomUUID()),
                    Window.last(Duration.ofDays(1), Instant.now())),
            "256M",
            new Summary());

    @Test
    void uploadedDumpsMakeFindings_evenWithoutSessions() {
        TestApp app = TestServer.shared().newApp();
        List<String> ids = new ArrayList<>();
        for (int colour = 0; colour < 2; colour++) {
            int own = colour;
            byte[] file = TestDumps.of(25, dump -> {
                long cache = dump.object("android.util.LruCache", "map", dump.map(0, dump.bitmap(1024, 1280, own)));
                dump.statics("com.example.App", Map.of("images", cache));
            });
            ids.add(TestDumps.upload(app, "appVersion=1.0&growthLimitBytes=" + 16 * MIB, file));
        }
        ids.forEach(id -> TestDumps.done(app, id));

        JsonNode findings = app.get("findings").get("findings");

        assertThat(findings.findValuesAsString("kind")).containsExactly("heap_bitmaps", "large_cache");
        assertThat(findings.at("/1/summary").asString())
                .isEqualTo("com.example.App.images retains 5 MiB, 31% of the limit, on average over 2 dumps.");
        findings.forEach(finding -> assertThat(app.api()
                        .get(finding.get("link").asString())
                        .ok()
                        .at("/groups/0/dumps")
                        .asInt())
                .isEqualTo(2));
        assertThat(app.get("findings?apiLevel=34").get("findings")).isEmpty();
    }

    @Test
    void garbageMakesNoFinding() {
        TestApp app = TestServer.shared().newApp();
        for (int colour = 0; colour < 2; colour++) {
            int own = colour;
            byte[] file = TestDumps.of(25, dump -> {
                long[] small = dump.byteArrays(50, 10_000);
                dump.statics("com.example.App", Map.of("rows", dump.list(small)));
                dump.bitmap(1024, 512, own);
            });
            TestDumps.done(app, TestDumps.upload(app, "appVersion=1.0&growthLimitBytes=" + MIB, file));
        }

        assertThat(app.groups("heap-composition").at("/0/bitmapShare").asDouble())
                .isGreaterThan(0.75);
        assertThat(app.get("findings").get("findings")).isEmpty();
    }

    @Test
    void aCacheOverAnEighthOfTheLimit() {
        assertThat(DumpRules.cache(slice, cache(2, 33, 0)))
                .map(Finding::severity)
                .contains(Finding.Severity.MEDIUM);
        assertThat(DumpRules.cache(slice, cache(2, 64, 60)))
                .map(Finding::severity)
                .contains(Finding.Severity.LOW);
        assertThat(DumpRules.cache(slice, cache(2, 32, 0))).isEmpty();
        assertThat(DumpRules.cache(slice, cache(1, 100, 0))).isEmpty();
    }

    @Test
    void largeObjectsOrBitmapsThatDominateAHeapThatMatters() {
        List<BiFunction<FleetSlice, DumpComposition, Optional<Finding>>> rules =
                List.of(DumpRules::largeObjects, DumpRules::bitmaps);
        for (var rule : rules) {
            assertThat(rule.apply(slice, dumps(2, 128, 0.7)).orElseThrow().evidence())
                    .containsEntry("share", 0.7);
            assertThat(rule.apply(slice, dumps(2, 128, 0.4))).isEmpty();
            assertThat(rule.apply(slice, dumps(2, 20, 0.7))).isEmpty();
            assertThat(rule.apply(slice, dumps(1, 128, 0.7))).isEmpty();
        }
    }

    private static DumpHolder cache(int dumps, long mib, long nativeMib) {
        return new DumpHolder(
                "s",
                "android.util.LruCache",
                "App.images",
                List.of("App.images"),
                dumps,
                mib * MIB,
                nativeMib * MIB,
                mib * MIB,
                (mib - nativeMib) / 256.0,
                new UUID(0, 0));
    }

    private static DumpComposition dumps(int dumps, long mib, double share) {
        return new DumpComposition(
                dumps,
                mib * MIB,
                mib / 256.0,
                0,
                0.0,
                0.9,
                mib * MIB,
                0,
                0.9,
                0L,
                share,
                (long) (share * mib * MIB),
                share,
                List.of(),
                List.of());
    }
}
