package dev.headroom.dumps;

import static dev.headroom.dumps.TestDumps.done;
import static dev.headroom.dumps.TestDumps.upload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.headroom.hprof.AndroidDump;
import dev.headroom.query.Parameters;
import dev.headroom.query.Query;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;

/** The report across dumps, on simulated ones whose sizes are known. */
class DumpCompositionTest {
    private static final int MIB = 1 << 20;

    private final TestApp app = TestServer.shared().newApp();

    @Test
    void tellsWhatFillsTheHeapInEachDeviceClass() {
        analysed("1.0", 256, shop(34, 2 * MIB));
        String biggest = analysed("1.1", 256, shop(34, 6 * MIB));
        analysed("1.1", 96, shop(25, MIB / 2));

        JsonNode groups = app.groups("heap-composition");

        assertThat(groups.findValuesAsString("deviceClass")).containsExactly("96M", "256M");
        JsonNode modern = groups.get(1);
        assertThat(modern.get("dumps").asInt()).isEqualTo(2);
        assertFigures(
                modern,
                Map.of(
                        "reachableShareOfLimit",
                        5 / 256.0,
                        "cacheBytes",
                        3.0 * MIB,
                        "cacheShareOfLimit",
                        1 / 256.0,
                        "largeObjectShare",
                        1.0,
                        "bitmapBytes",
                        2.0 * MIB,
                        "bitmapNativeBytes",
                        2.0 * MIB,
                        "bitmapShare",
                        (2 / 5.0 + 2 / 9.0) / 2));
        assertThat(modern.has("duplicateBitmapBytes")).isFalse();
        JsonNode pages = modern.at("/retainers/0");
        assertThat(pages.get("heldBy").asString()).isEqualTo("com.example.Shop.pages");
        assertThat(pages.get("dumpId").asString()).isEqualTo(biggest);
        assertFigures(
                pages,
                Map.of(
                        "dumps",
                        2.0,
                        "retainedBytes",
                        4.0 * MIB,
                        "maxRetainedBytes",
                        6.0 * MIB,
                        "shareOfLimit",
                        4 / 256.0));
        assertThat(modern.get("caches").findValuesAsString("heldBy"))
                .containsExactly("com.example.Shop.images", "com.example.Album.covers");

        JsonNode old = groups.get(0);
        assertFigures(
                old, Map.of("cacheShareOfLimit", 3 / 96.0, "bitmapShare", 2 / 3.5, "duplicateBitmapBytes", 1.0 * MIB));
        assertThat(old.get("retainers").findValuesAsString("signature"))
                .contains(pages.get("signature").asString());

        JsonNode series = app.groups("heap-composition?groupBy=appVersion&apiLevel=34&interval=day&limit=1");
        assertThat(series.findValuesAsString("appVersion")).containsExactly("1.0", "1.1");
        assertThat(series.at("/0/retainers")).hasSize(1);
        assertThat(app.groups("heap-composition?groupBy=").at("/0/dumps").asInt())
                .isEqualTo(3);
    }

    @Test
    void aLateMappingRestoresNamesAndJoinsRetainersAcrossBuilds() {
        analysed("debug", 256, leakThrough("com.example.Tracker", "last"));
        String id = analysed("2.0", 256, leakThrough("a.b", "c"));
        assertThat(holders()).containsExactlyInAnyOrder("com.example.Tracker.last", "a.b.c");

        app.put("mappings/2.0", "com.example.Tracker -> a.b:\n    android.app.Activity last -> c\n");

        JsonNode dump = app.get("heap-dumps/" + id);
        assertThat(dump.at("/leaks/0/trace").asString()).contains("static Tracker.last");
        await().until(() -> holders().equals(List.of("com.example.Tracker.last")));
        assertThat(app.groups("heap-composition").at("/0/retainers/0/signature"))
                .isEqualTo(dump.at("/retainers/0/signature"));
        await().until(() -> app.get("leaks").at("/leaks/0/sessions").asInt() == 2);

        assertThat(app.api().admin("DELETE", app.path("mappings/2.0"), null).status())
                .isEqualTo(204);
        await().until(() -> holders().size() == 2);
    }

    @Test
    void eachBuildOfAVersionHasItsOwnNames() {
        String early = analysed("3.0&build=free", 256, leakThrough("a.b", "c"));
        putMapping("3.0?build=free", "com.example.Ads -> a.b:\n    Object last -> c\n    Object other -> d\n");
        putMapping("3.0?build=paid", "com.example.Sync -> a.b:\n    Object first -> c\n    Object owner -> d\n");
        app.store(new TestBatch("paying").version("3.0").set("app.build", "paid"));
        String late = analysed("3.0&sessionId=paying", 256, leakThrough("a.b", "d"));

        assertThat(app.get("heap-dumps/" + early).at("/leaks/0/trace").asString())
                .contains("static Ads.last");
        assertThat(app.get("heap-dumps/" + late).at("/leaks/0/trace").asString())
                .contains("static Sync.owner");
        await().untilAsserted(() ->
                assertThat(holders()).containsExactlyInAnyOrder("com.example.Ads.last", "com.example.Sync.owner"));
    }

    private void putMapping(String versionAndBuild, String text) {
        app.put("mappings/" + versionAndBuild, text);
    }

    @Test
    void theReportNeedsOnlyToReadEvenWhereADumpHasYetToFollowItsMapping() {
        String id = analysed("1.0", 256, leakThrough("a.b", "c"));
        TestServer server = TestServer.shared();
        server.jdbc()
                .sql("update dump_results set mapping_id = -1 where dump_id = ?::uuid")
                .param(id)
                .update();
        Query query = new Parameters(new MockHttpServletRequest()).query(server.stored(app), Instant.now());

        server.bean(TransactionTemplate.class).executeWithoutResult(status -> {
            server.jdbc().sql("set transaction read only").update();
            assertThat(server.bean(DumpCompositions.class).groups(query, 1)).hasSize(1);
        });
    }

    private List<String> holders() {
        return app.groups("heap-composition").at("/0/retainers").findValuesAsString("heldBy");
    }

    private String analysed(String version, int limitMib, byte[] dump) {
        return done(app, upload(app, "appVersion=" + version + "&growthLimitBytes=" + limitMib * MIB, dump))
                .get("id")
                .asString();
    }

    /** Pages, and a cache of two equal 1 MiB bitmaps and of another cache, which holds 1 MiB. */
    private static byte[] shop(int apiLevel, int pageBytes) {
        return TestDumps.of(apiLevel, dump -> {
            dump.type("com.example.Album", AndroidDump.OBJECT, "covers");
            long covers = dump.object("android.util.LruCache", "map", dump.map(0, dump.bytes(MIB)));
            long entries = dump.map(
                    0,
                    dump.bitmap(512, 512, 1),
                    0,
                    dump.bitmap(512, 512, 1),
                    0,
                    dump.object("com.example.Album", "covers", covers));
            dump.statics(
                    "com.example.Shop",
                    Map.of(
                            "pages",
                            dump.bytes(pageBytes),
                            "images",
                            dump.object("android.util.LruCache", "map", entries)));
        });
    }

    private static byte[] leakThrough(String owner, String field) {
        return TestDumps.of(34, dump -> {
            long[] blocks = dump.byteArrays(1000, 1000);
            dump.type(
                    "com.example.Screen",
                    "android.app.Activity",
                    IntStream.range(0, blocks.length).mapToObj(i -> "part" + i).toArray(String[]::new));
            List<Object> fields = new ArrayList<>(List.of("mDestroyed", 1));
            IntStream.range(0, blocks.length).forEach(i -> fields.addAll(List.of("part" + i, blocks[i])));
            dump.statics(owner, Map.of(field, dump.object("com.example.Screen", fields.toArray())));
        });
    }

    /** The platform's own few objects make the difference. */
    private static void assertFigures(JsonNode figures, Map<String, Double> expected) {
        expected.forEach((name, value) ->
                assertThat(figures.get(name).asDouble()).as(name).isCloseTo(value, within(value / 100)));
    }
}
