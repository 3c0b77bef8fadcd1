package dev.headroom.leaks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.demo.SimulatedTexts.Bug;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.query.Dimension;
import dev.headroom.query.Query;
import dev.headroom.query.Window;
import dev.headroom.reports.Leaks;
import dev.headroom.reports.RankedLeak;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.testing.Api;
import dev.headroom.testing.Corpus;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import dev.headroom.text.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class LeakGroupsTest {
    private static final String CART = Bug.CART_SINGLETON.trace(1000);
    private static final String FEED = Bug.FEED_LISTENER.trace(2000);

    private final TestServer server = TestServer.shared();
    private final TestApp app = server.newApp();

    @Test
    void aGroupCountsSessionsInstallsAndItsShareOfAllAnalyses() {
        long start = System.currentTimeMillis() - 7_200_000;
        app.store(
                new TestBatch()
                        .version("8.10")
                        .set("device.installId", "a")
                        .startedAt(start)
                        .leak(CART + "\n" + CART)
                        .leak(CART),
                new TestBatch().version("8.9").set("device.installId", "a").leak(CART),
                new TestBatch()
                        .version("8.9")
                        .set("device.installId", "a")
                        .limitMib(512)
                        .set("device.apiLevel", 34)
                        .leak(CART),
                new TestBatch()
                        .set("device.apiLevel", 34)
                        .leak(Samples.NO_LEAKS)
                        .leak(Samples.NO_LEAKS)
                        .leak(Samples.NO_LEAKS),
                new TestBatch().leak(FEED));

        JsonNode answer = app.get("leaks");
        JsonNode cart = answer.at("/leaks/0");
        assertThat(answer.get("analyses").asInt()).isEqualTo(8);
        assertThat(cart.get("share").asDouble()).isEqualTo(0.5);
        assertThat(cart.get("sessions").asInt()).isEqualTo(3);
        assertThat(cart.get("installs").asInt()).isEqualTo(1);
        assertThat(cart.get("byDeviceClass")).hasToString("{\"256M\":2,\"512M\":1}");
        assertThat(cart.get("installsByDeviceClass")).hasToString("{\"256M\":1,\"512M\":1}");
        assertThat(cart.get("firstVersion").asString()).isEqualTo("8.9");
        assertThat(cart.get("lastVersion").asString()).isEqualTo("8.10");
        assertThat(Instant.parse(cart.get("firstSeenAt").asString())).isEqualTo(Instant.ofEpochMilli(start + 1));
        assertThat(Instant.parse(cart.get("lastSeenAt").asString())).isAfter(Instant.ofEpochMilli(start + 3_000_000));
        assertThat(app.get("leaks?apiLevel=34").at("/leaks/0/share").asDouble()).isEqualTo(0.25);
        assertThat(app.get("leaks?appVersion=8.9").at("/leaks/0/share").asDouble())
                .isEqualTo(1);
        assertThat(app.get("leaks?limit=1").get("leaks")).containsExactly(cart);
    }

    @Test
    void distinctCountsMatchARecountOfRandomReports() {
        record Found(Bug bug, int session, int analysis, int install, long limit) {}
        var random = new Random(3);
        List<Bug> bugs = List.of(Bug.values());
        List<Found> all = new ArrayList<>();
        int analyses = 0;
        for (int session = 0; session < 40; session++) {
            int install = random.nextInt(8);
            long limit = 128L << random.nextInt(3);
            for (int batches = 1 + random.nextInt(2); batches > 0; batches--) {
                var batch = new TestBatch("s" + session)
                        .limitMib(limit)
                        .set("device.installId", install == 0 ? null : "i" + install);
                for (int reports = 1 + random.nextInt(2); reports > 0; reports--, analyses++) {
                    var text = new StringJoiner("\n").setEmptyValue(Samples.NO_LEAKS);
                    for (int traces = random.nextInt(4); traces > 0; traces--) {
                        Bug bug = bugs.get(random.nextInt(bugs.size()));
                        text.add(bug.trace(1000));
                        all.add(new Found(bug, session, analyses, install, limit));
                    }
                    batch.leak(text.toString());
                }
                app.store(batch);
            }
        }

        for (Bug bug : bugs) {
            JsonNode group =
                    app.get("leaks/" + LeakCanaryText.parse(bug.trace(1)).get(0).leakCanarySignature());
            List<Found> own = all.stream().filter(it -> it.bug() == bug).toList();
            List<Found> named = own.stream().filter(it -> it.install() != 0).toList();
            assertThat(group.get("sessions").asLong())
                    .isEqualTo(distinct(own.stream().map(Found::session)));
            assertThat(group.get("installs").asLong())
                    .isEqualTo(distinct(named.stream().map(Found::install)));
            assertThat(group.get("share").asDouble())
                    .isEqualTo((double) distinct(own.stream().map(Found::analysis)) / analyses);
            for (long limit : List.of(128L, 256L, 512L)) {
                assertThat(group.at("/byDeviceClass/" + limit + "M").asLong(0))
                        .isEqualTo(distinct(
                                own.stream().filter(it -> it.limit() == limit).map(Found::session)));
                assertThat(group.at("/installsByDeviceClass/" + limit + "M").asLong(0))
                        .isEqualTo(distinct(
                                named.stream().filter(it -> it.limit() == limit).map(Found::install)));
            }
        }
    }

    @Test
    void equalReachRanksByBytesAndSettledGroupsComeLast() {
        app.store(new TestBatch().leak(CART), new TestBatch().leak(FEED));
        assertThat(app.get("leaks").findValuesAsString("pattern")).containsExactly("listener", "static_field");

        String feed = app.worstLeak("signature");
        app.markLeak(feed, "ignored");
        app.store(new TestBatch().version("2.0").leak(FEED));

        assertThat(app.get("leaks").findValuesAsString("status")).containsExactly("open", "ignored");
        assertThat(app.fleetMetrics())
                .filteredOn(line -> line.startsWith("headroom_leak_"))
                .isNotEmpty()
                .noneMatch(line -> line.contains(feed));
    }

    @Test
    void harmIsReachAndSizeTogether() {
        for (int i = 0; i < 10; i++) {
            String large = i < 2 ? "\n" + Bug.FEED_LISTENER.trace(6 << 20) : "";
            app.store(new TestBatch().leak(Bug.CART_SINGLETON.trace(40_000) + large));
        }

        JsonNode leaks = app.get("leaks").get("leaks");

        assertThat(leaks.findValuesAsString("sessions")).containsExactly("2", "10");
        assertThat(leaks.findValuesAsString("harmBytes")).containsExactly("1258291", "40000");
        assertThat(leaks.findValuesAsString("severity")).containsExactly("high", "low");
        assertThat(leaks.findValuesAsString("isNew")).containsExactly("true", "true");
    }

    @Test
    void eachClassHasItsOwnMeanSizeAndEveryDimensionFilters() {
        app.store(
                new TestBatch().limitMib(96).set("device.manufacturer", "Acme").leak(Bug.CART_SINGLETON.trace(4000)),
                new TestBatch()
                        .limitMib(512)
                        .set("session.attributes", Map.of("arm", "B"))
                        .leak(Bug.CART_SINGLETON.trace(200_000)));

        assertThat(app.get("leaks").at("/leaks/0/retainedBytesByDeviceClass"))
                .hasToString("{\"96M\":4000,\"512M\":200000}");
        assertThat(app.get("leaks?manufacturer=Acme")
                        .at("/leaks/0/retainedBytes")
                        .asInt())
                .isEqualTo(4000);
        assertThat(app.get("leaks?attribute.arm=B").at("/leaks/0/retainedBytes").asInt())
                .isEqualTo(200_000);
    }

    @Test
    void aCandidatesOwnLeaksAreThoseThatTheBaselineNeverReported() {
        long longAgo = System.currentTimeMillis() - TimeUnit.DAYS.toMillis(20);
        app.store(
                new TestBatch().version("1.0").leak(FEED),
                new TestBatch().version("1.1").startedAt(longAgo).leak(CART),
                new TestBatch().version("1.2").leak(FEED + "\n" + CART));
        server.rollUp();
        Query week = Query.of(server.stored(app), Window.last(Duration.ofDays(7), Instant.now()));

        List<RankedLeak> own = server.bean(Leaks.class)
                .onlyInCandidate(
                        week.where(Dimension.APP_VERSION, List.of("1.2")),
                        week.where(Dimension.APP_VERSION, List.of("1.1")));

        assertThat(own).map(leak -> leak.group().pattern()).containsExactly("listener");
    }

    @Test
    void aReportPastALimitIsRejectedAlone() {
        String longName =
                CART.replace("com.example.shop.cart.CartBadge", "android.util." + "Map".repeat(20_000) + ".X");
        String many = (CART + "\n").repeat(LeakAnalysis.MAX_TRACES);

        JsonNode answer = app.post(new TestBatch()
                        .leak(longName)
                        .leak(many + CART)
                        .leak(many)
                        .leak(many)
                        .leak(many)
                        .leak(FEED))
                .ok();

        assertThat(answer.get("stored").asInt()).isEqualTo(3);
        assertThat(answer.get("rejected").toString())
                .contains("at most 1024 characters", "at most 200 traces", "at most 500 leak traces");
        assertThat(app.api()
                        .admin("POST", app.path("logcat"), longName + "\nI/art(1): " + Samples.ART)
                        .body())
                .contains("at most 1024 characters");
    }

    @Test
    void aLogcatFileCountsNowhereButItsLeakOpens() {
        app.api().admin("POST", app.path("logcat?appVersion=2.0"), CART).ok();

        assertThat(app.get("leaks?from=0").get("leaks")).isEmpty();
        assertThat(app.get("leaks?from=0").get("analyses").asInt()).isZero();
        JsonNode group = app.get("leaks/" + LeakCanaryText.parse(CART).get(0).leakCanarySignature());
        assertThat(group.get("sessions").asInt()).isZero();
        assertThat(group.has("firstVersion")).isFalse();
        assertThat(group.get("steps").findValuesAsString("reference")).containsExactly("instance", "context");

        app.store(new TestBatch().leak(CART));
        app.markLeak(app.worstLeak("signature"), "resolved");
        app.store(new TestBatch().version("2.0").leak(CART));
        assertThat(app.worstLeak("status")).isEqualTo("regressed");
    }

    @Test
    void aGroupOpensByEitherSignatureAndLeadsToItsSessions() {
        app.store(
                new TestBatch("small").leak(CART),
                new TestBatch("large").limitMib(512).leak(CART),
                new TestBatch().leak(Bug.FEED_LISTENER.trace(1000)));

        for (String field : List.of("signature", "leakCanarySignatures/0")) {
            JsonNode group = app.get("leaks/" + app.worstLeak(field));
            assertThat(group.get("sessions").asInt()).isEqualTo(2);
            assertThat(group.get("trace").asString()).contains("CartBadge.context");
            assertThat(app.get("sessions?leak=" + app.worstLeak(field))
                            .get("sessions")
                            .findValuesAsString("id"))
                    .containsExactlyInAnyOrder("small", "large");
        }
        assertThat(app.get("leaks?deviceClass=512M").get("leaks")).hasSize(1);
        app.refused("leaks/none", 404);
    }

    @Test
    void aSignatureWithoutItsLeadingZerosFindsTheGroup() {
        String full = "00" + "0a" + "a0" + "10" + "01" + "bc".repeat(15);
        app.store(new TestBatch().leak(CART.replace("┬", "Signature: " + full + "\n┬")));

        for (String printed : List.of(full, full.toUpperCase(Locale.ROOT), "0aa0101" + "bc".repeat(15))) {
            assertThat(app.get("leaks/" + printed).get("signature").asString()).isEqualTo(app.worstLeak("signature"));
        }
    }

    @Test
    void aMaintainerButNoReaderSetsOneOfThreeStatuses() {
        app.store(new TestBatch().leak(CART));
        String signature = app.worstLeak("signature");
        String maintainer = app.newToken("maintainer");

        assertThat(mark(maintainer, signature, "regressed").problem(400)).contains("open, resolved or ignored");
        assertThat(mark(maintainer, "0".repeat(16), "open").problem(404)).contains("no leak group");
        mark(app.api().newReadToken(), signature, "ignored").problem(403);
        app.api()
                .admin("PUT", server.newApp().path("leaks/" + signature + "/status"), Map.of("status", "ignored"))
                .problem(404);
        assertThat(app.worstLeak("status")).isEqualTo("open");

        mark(maintainer, signature, "ignored").ok();
        assertThat(app.worstLeak("status")).isEqualTo("ignored");
    }

    @Test
    void everyCorpusTraceIsFoundByItsPrintedAndItsFullSignature() throws IOException {
        Path folder = Corpus.folder().resolve("leak-traces");
        int found = 0;
        for (String line : Files.readAllLines(folder.resolve("expected.jsonl"))) {
            JsonNode row = JsonMapper.shared().readTree(line);
            TestApp own = server.newApp();
            own.post(new TestBatch()
                            .leak(Files.readString(
                                    folder.resolve(row.get("file").asString()))))
                    .ok();
            for (JsonNode expected : row.path("leaks")) {
                String full = expected.get("leakCanarySignature").asString();
                JsonNode group = own.get("leaks/"
                        + (expected.hasNonNull("printedSignature")
                                ? expected.get("printedSignature").asString()
                                : full));
                assertThat(group.get("leakCanarySignatures").values())
                        .as(line)
                        .contains(expected.get("leakCanarySignature"));
                assertThat(group.get("library")).as(line).isEqualTo(expected.get("library"));
                assertThat(group.get("leakingClass")).as(line).isEqualTo(expected.get("leakingClass"));
                assertThat(own.get("leaks/" + full)).isEqualTo(group);
                found++;
            }
        }
        assertThat(found).isPositive();
    }

    private static long distinct(Stream<Integer> values) {
        return values.distinct().count();
    }

    private Api.Response mark(String token, String signature, String status) {
        return app.api().send("PUT", app.path("leaks/" + signature + "/status"), token, Map.of("status", status));
    }
}
