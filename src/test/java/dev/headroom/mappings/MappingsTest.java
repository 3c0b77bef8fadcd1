package dev.headroom.mappings;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.apps.App;
import dev.headroom.grouping.GroupingQueue;
import dev.headroom.releases.Build;
import dev.headroom.testing.Api;
import dev.headroom.testing.RawRequests;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;

class MappingsTest {
    private static final ObfuscatedBuild FIRST = new ObfuscatedBuild("1.0", "p");
    private static final ObfuscatedBuild SECOND = new ObfuscatedBuild("2.0 (eu/beta)", "q");

    private final TestServer server = TestServer.shared();
    private final TestApp app = server.newApp();

    @Test
    void twoBuildsAreOneGroupWhetherTheMappingComesFirstOrLast() {
        assertThat(FIRST.upload(app).ok().get("classes").asInt()).isEqualTo(3);
        app.store(
                FIRST.leak(),
                SECOND.leak().set("session.id", "late"),
                FIRST.oom(),
                SECOND.oom().set("session.id", "late"));
        await().until(() -> leaks().size() == 2);
        assertThat(app.groups("ooms")).hasSize(2);

        SECOND.upload(app, Api.gzip(SECOND.mapping())).ok();

        JsonNode group = app.get("leaks/" + leaks().at("/0/signature").asString());
        assertThat(storedGroups()).isEqualTo(1);
        assertThat(group.get("sessions").asInt()).isEqualTo(2);
        assertThat(group.get("leakingClass").asString()).isEqualTo("com.example.CartActivity");
        assertThat(group.get("leakCanarySignatures")).hasSize(2);
        assertThat(group.get("lastVersion").asString()).isEqualTo(SECOND.version());
        assertThat(group.get("trace").asString()).contains("static CartBadge.context");
        assertThat(group.get("rawTrace").asString()).contains("static a.b");
        assertThat(app.groups("ooms").findValues("frames"))
                .singleElement()
                .hasToString("[\"com.example.Images.load\"]");
        JsonNode session = app.get("sessions/late");
        assertThat(session.at("/leaks/0/leakingClass").asString()).isEqualTo("com.example.CartActivity");
        assertThat(session.at("/ooms/0/stackTrace").asString()).contains("com.example.Images.load(Images.java:71)");
        assertThat(app.get("mappings").findValuesAsString("version")).containsExactly(SECOND.version(), "1.0");
    }

    @Test
    void aStatusFollowsItsReportsAndALateMappingRevealsARegression() {
        app.store(FIRST.leak());
        String obfuscated = leaks().at("/0/signature").asString();
        app.markLeak(obfuscated, "resolved");
        FIRST.upload(app).ok();
        assertThat(leaks().findValuesAsString("status")).containsExactly("resolved");
        assertThat(app.get("leaks/" + obfuscated).get("signature"))
                .as("a link from before leads on")
                .isEqualTo(leaks().at("/0/signature"));

        app.store(SECOND.leak());
        app.markLeak(leaks().at("/0/signature").asString(), "ignored");
        SECOND.upload(app).ok();
        assertThat(leaks().findValuesAsString("status")).containsExactly("regressed");
    }

    @Test
    void theBuildsWithReportsAndNoMappingAreListed() {
        TestBatch debug = new ObfuscatedBuild("0.1", "p").leak().set("app.environment", "debug");
        app.store(
                FIRST.leak(),
                FIRST.oom(),
                FIRST.oom().set("app.build", "7"),
                debug,
                new TestBatch().version("0.2").oom());
        JsonNode builds = app.get("unmapped-builds").get("builds");
        assertThat(builds.findValuesAsString("reports")).containsExactly("2", "1");
        assertThat(builds.at("/1/build").asString()).isEqualTo("7");

        app.put("mappings/1.0?build=7", FIRST.mapping());
        assertThat(app.get("unmapped-builds").get("builds")).hasSize(1);
        FIRST.upload(app).ok();
        assertThat(app.get("unmapped-builds").get("builds")).isEmpty();
    }

    @Test
    void aMappingMovesOnlyItsOwnVersionAndDeletingItMovesThemBack() {
        app.store(FIRST.leak(), new ObfuscatedBuild("0.9", "p").leak(), FIRST.leak());
        JsonNode before = leaks();

        FIRST.upload(app).ok();
        assertThat(leaks().findValuesAsString("lastVersion")).containsExactly("1.0", "0.9");
        assertThat(leaks().findValuesAsString("firstVersion")).containsExactly("1.0", "0.9");

        assertThat(app.api().admin("DELETE", app.path("mappings/1.0"), null).status())
                .isEqualTo(204);
        assertThat(leaks()).isEqualTo(before);
        assertThat(storedGroups()).isEqualTo(1);
        app.api().admin("DELETE", app.path("mappings/1.0"), null).problem(404);
    }

    @Test
    void aGroupWhoseSignatureStaysGetsTheRestoredLeakingClass() {
        app.store(new TestBatch().leak(FIRST.trace().replace("p.a class", "kept.a class")));
        String signature = leaks().at("/0/signature").asString();
        FIRST.upload(app).ok();
        assertThat(app.get("leaks/" + signature).get("leakingClass").asString()).isEqualTo("com.example.CartActivity");
    }

    @Test
    void aFailedUploadLeavesTheOldMappingAndAReplacedOneStaysWholeForItsReaders() {
        FIRST.upload(app).ok();
        Restorer old = mapping();
        String filler = IntStream.range(0, 40_000)
                .mapToObj(i -> "com.example.Filler" + i + " -> f.f" + i + ":\n")
                .collect(Collectors.joining());
        byte[] gzip = Api.gzip(FIRST.mapping());

        assertThat(FIRST.upload(app, filler + "<html>").problem(400)).contains("Line 40001");
        assertThat(FIRST.upload(app, Arrays.copyOf(gzip, gzip.length / 2)).problem(400))
                .contains("cut off");
        assertThat(FIRST.upload(app, "").problem(400)).contains("no R8 or ProGuard mapping");
        assertThat(mapping()).isSameAs(old);
        assertThat(count("mappings")).isEqualTo(1);

        byte[] replacement = FIRST.mapping()
                .replace("CartBadge", "Badge")
                .replace("\n", "\r\n")
                .getBytes(UTF_16);
        app.api()
                .send(
                        "POST",
                        app.path("mappings/1.0"),
                        Api.ADMIN_TOKEN,
                        replacement,
                        "Content-Type",
                        "application/x-www-form-urlencoded")
                .ok();
        server.bean(MappingStore.class).discard();
        assertThat(mapping().className("p.a")).isEqualTo("com.example.Badge");
        assertThat(old.className("p.a")).isEqualTo("com.example.CartBadge");

        server.jdbc()
                .sql("update mappings set discard_at = discard_at - interval '61 min' where app_number = ?")
                .param(registered().number())
                .update();
        server.bean(MappingStore.class).discard();
        assertThat(count("mappings")).isEqualTo(1);
    }

    @Test
    void reportsThatRaceTheMappingEndInOneGroup() {
        var uploading = new AtomicBoolean(true);
        var sent = new AtomicInteger();
        ExecutorService threads = Executors.newFixedThreadPool(3);
        var posters = Stream.generate(() -> CompletableFuture.runAsync(
                        () -> {
                            while (uploading.get() && sent.get() < 300) {
                                app.store(FIRST.leak());
                                sent.incrementAndGet();
                            }
                        },
                        threads))
                .limit(3)
                .toList();
        try {
            await().pollInterval(Duration.ofMillis(10)).until(() -> sent.get() > 10);
            FIRST.upload(app, FIRST.mapping().replace("CartBadge", "Wrong")).ok();
            FIRST.upload(app, "?replace=true", FIRST.mapping()).ok();
        } finally {
            uploading.set(false);
            threads.shutdown();
        }
        posters.forEach(CompletableFuture::join);

        await().untilAsserted(
                        () -> assertThat(leaks().findValuesAsString("sessions")).containsExactly(sent.toString()));
        assertThat(leaks().at("/0/reference").asString()).contains("CartBadge.context");
        assertThat(storedGroups()).isEqualTo(1);
    }

    @Test
    void aSecondUploadForAVersionRenamesNothingUnlessItIsAskedTo() {
        String other = FIRST.mapping().replace("CartBadge", "Paywall");
        FIRST.upload(app).ok();
        app.store(FIRST.leak());

        assertThat(FIRST.upload(app, other).problem(409)).contains("?build=", "replace=true");
        FIRST.upload(app, Api.gzip(FIRST.mapping())).ok();
        FIRST.upload(app, other).problem(409);
        assertThat(leaks().findValuesAsString("reference")).containsExactly("CartBadge.context");

        FIRST.upload(app, "?replace=true", other).ok();
        assertThat(leaks().findValuesAsString("reference")).containsExactly("Paywall.context");
    }

    @Test
    void eachBuildTakesItsOwnMappingBeforeThatOfItsVersion() {
        app.store(
                FIRST.leak().set("app.build", "41"), FIRST.leak(), FIRST.leak().set("app.build", "42"));

        FIRST.upload(app).ok();
        FIRST.upload(app, "?build=42", FIRST.mapping().replace("CartBadge", "Paywall"))
                .ok();
        app.store(FIRST.leak().set("app.build", "41"), FIRST.leak().set("app.build", "42"));

        assertThat(leaks().findValuesAsString("reference")).containsExactly("CartBadge.context", "Paywall.context");
        assertThat(leaks().findValuesAsString("sessions")).containsExactly("3", "2");
        assertThat(app.get("leaks?build=42").findValuesAsString("reference")).containsExactly("Paywall.context");
        assertThat(app.get("mappings").findValuesAsString("build")).containsExactly("42");

        app.api().admin("DELETE", app.path("mappings/1.0?build=41"), null).problem(404);
        app.delete("mappings/1.0?build=42");
        assertThat(leaks().findValuesAsString("sessions")).containsExactly("5");
    }

    @Test
    void aStackWithAMapIdTakesOnlyTheMappingThatHasIt() {
        String other = "# pg_map_id: bbbbbbb\n" + FIRST.mapping().replace("Images", "Videos");
        FIRST.upload(app, "# pg_map_id: aaaaaaa\n" + FIRST.mapping()).ok();
        FIRST.upload(app, other).problem(409);
        assertThat(FIRST.upload(app, "?build=2", other).ok().get("mapId").asString())
                .isEqualTo("bbbbbbb");

        app.store(FIRST.oom("r8-map-id-aaaaaaa"), FIRST.oom("r8-map-id-bbbbbbb"), FIRST.oom("r8-map-id-ccccccc"));

        assertThat(app.groups("ooms").findValues("frames"))
                .map(frames -> frames.get(0).asString())
                .containsExactlyInAnyOrder("com.example.Images.load", "com.example.Videos.load", "p.d.e");
    }

    @Test
    void aMappingReachesReportsOfManyDays() {
        for (int day = 0; day < 6; day += 2) {
            app.store(new TestBatch()
                    .startedAt(System.currentTimeMillis() - TimeUnit.DAYS.toMillis(day) - 5000)
                    .leak(FIRST.trace()));
        }
        FIRST.upload(app).ok();

        assertThat(leaks().findValuesAsString("reference")).containsExactly("CartBadge.context");
        assertThat(leaks().findValuesAsString("sessions")).containsExactly("3");
    }

    @Test
    void anAppWhoseGroupingIsStuckHoldsUpNeitherPostsNorAnotherApp() {
        TestApp stuck = server.newApp();
        int number = server.stored(stuck).number();

        server.bean(TransactionTemplate.class).executeWithoutResult(status -> {
            GroupingQueue.lock(number).take(server.jdbc());
            stuck.store(FIRST.leak(), FIRST.oom());
            app.store(FIRST.leak());
            FIRST.upload(app).ok();
            assertThat(leaks().findValuesAsString("reference")).containsExactly("CartBadge.context");
        });

        assertThat(stuck.get("leaks").get("leaks")).hasSize(1);
    }

    @Test
    void aTraceThatCannotBeGroupedIsSetAsideAndStopsNothing() {
        app.store(
                new TestBatch()
                        .leak(FIRST.trace()
                                .replace("p.c instance", "p.Poison instance")
                                .replace("a.b", "a.z")),
                FIRST.leak());
        assertThat(leaks()).hasSize(2);
        server.jdbc()
                .sql(
                        "update shared_texts set body = '{' where digest in (select path_digest from leaks where app_number = ?) and body like '%Poison%'")
                .param(registered().number())
                .update();

        FIRST.upload(app).ok();

        assertThat(leaks().findValuesAsString("reference")).containsExactlyInAnyOrder("CartBadge.context", "a.z");
        assertThat(count("grouping_queue")).isZero();
        assertThat(server.bean(MeterRegistry.class)
                        .counter("headroom.grouping.set.aside")
                        .count())
                .isPositive();
    }

    @Test
    void refusesTheWrongCallerFormsAndOversizedFiles() throws IOException {
        String path = app.path("mappings/1.0");
        app.api().send("PUT", path, app.key(), FIRST.mapping()).problem(403);
        assertThat(app.api()
                        .send("POST", path, Api.ADMIN_TOKEN, "--x", "Content-Type", "multipart/form-data; boundary=x")
                        .problem(415))
                .contains("--data-binary");
        assertThat(new ObfuscatedBuild("v".repeat(129), "p").upload(app).problem(400))
                .contains("128");

        try (Socket socket = new RawRequests(app.api()).begin("PUT", path, Api.ADMIN_TOKEN, 2_000_000_000)) {
            assertThat(RawRequests.statusOf(socket)).isEqualTo(413);
        }
        assertThat(app.get("mappings").get("mappings")).isEmpty();
    }

    private JsonNode leaks() {
        return app.get("leaks").get("leaks");
    }

    private App registered() {
        return server.stored(app);
    }

    private Restorer mapping() {
        return server.bean(Mappings.class).restorer(new Build(registered().number(), "1.0", null));
    }

    private long storedGroups() {
        return count("leak_groups");
    }

    private long count(String table) {
        return server.count(table + " where app_number = ?", registered().number());
    }
}
