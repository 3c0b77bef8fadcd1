package dev.headroom.causes;

import static dev.headroom.causes.PlantedHeaps.CACHE;
import static dev.headroom.causes.PlantedHeaps.EVENTS;
import static dev.headroom.causes.PlantedHeaps.PAGES;
import static dev.headroom.dumps.TestDumps.FROM_256M;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.apps.App;
import dev.headroom.dumps.QuickAnalyses;
import dev.headroom.dumps.TestDumps;
import dev.headroom.query.Query;
import dev.headroom.query.Window;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import dev.headroom.text.Samples;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;

/** Plants causes among noise and decoys, in simulated dumps. */
class CausesTest {
    private final QuickAnalyses analyses = new QuickAnalyses();
    private final TestServer server = analyses.server;
    private final TestApp app = server.newApp();
    private final PlantedHeaps heaps = new PlantedHeaps();

    @Test
    void namesTwoCausesInProportionOnceAHealthyHeapClearsTheCache() {
        IntStream.range(0, 6).forEach(i -> dies("1.0", EVENTS));
        IntStream.range(0, 2).forEach(i -> dies("1.0", PAGES));
        IntStream.range(0, 20).forEach(i -> app.store(new TestBatch().oom()));
        app.store(new TestBatch().event("ooms", "message", Samples.NO_THREAD));
        server.rollUp();
        assertThat(fields()).containsExactly(CACHE);
        assertThat(app.get("oom-causes").get("notes").toString()).contains("no fair sample", "lack of a healthy dump");

        analyses.upload(app, FROM_256M, heaps.healthy());

        JsonNode answer = app.get("oom-causes");
        assertThat(fields()).containsExactly(EVENTS, PAGES);
        assertThat(answer.get("dumps").asInt()).isEqualTo(8);
        assertThat(answer.get("fullHeapOoms").asInt()).isEqualTo(20);
        JsonNode worst = answer.at("/causes/0");
        assertThat(worst.get("dumps").asInt()).isEqualTo(6);
        assertThat(worst.get("share").asDouble()).isEqualTo(0.75);
        assertThat(worst.get("shareLow").asDouble()).isBetween(0.34, 0.35);
        assertThat(List.of("deathsLow", "deaths", "deathsHigh"))
                .map(name -> worst.get(name).asInt())
                .containsExactly(6, 15, 20);
        assertThat(worst.get("reference").asString()).isEqualTo("Log.events");
        assertThat(worst.at("/path/steps/0/reference").asString()).isEqualTo("events");
        assertThat(worst.get("healthyBytes").asInt()).isBetween(4_000, 6_000);
        assertThat(worst.get("byVersion")).hasToString("{\"1.0\":6}");
        assertThat(app.get("oom-causes/" + worst.get("signature").asString()).get("graphs"))
                .hasSize(6);
        assertThat(app.get("oom-causes?deviceClass=512M").get("causes")).isEmpty();
    }

    @Test
    void aCauseReachesFindingsTheGateAndPrometheus() {
        analyses.upload(app, FROM_256M, heaps.healthy());
        dies("1.0", PAGES);
        dies("1.1", EVENTS);
        assertThat(app.get("findings").findValuesAsString("kind")).doesNotContain("oom_cause");
        dies("1.1", EVENTS);

        assertThat(app.get("findings").findValuesAsString("title")).contains("Heaps fill up through Log.events");
        assertThat(app.get("release-comparison?baseline=1.0&candidate=1.1").get("notes"))
                .map(JsonNode::asString)
                .containsExactly(
                        "Log.events filled the heap in 2 of the candidate's 2 graphs of deaths, and in 0 of the baseline's 1.",
                        "Feed.pages filled the heap in 0 of the candidate's 2 graphs of deaths, and in 1 of the baseline's 1.");
        assertThat(app.api().get("/metrics/fleet").body())
                .containsPattern("headroom_oom_cause_graphs\\{app=\"" + app.id() + "\",reference=\"Log.events\".* 2.0");
    }

    @Test
    void isQuietWhereNobodyDiedOrNothingStandsOut() {
        analyses.upload(app, FROM_256M + "&trigger=manual", heaps.healthy());
        analyses.upload(app, FROM_256M + "&trigger=pressure", heaps.filledBy(PAGES));
        app.store(new TestBatch("thread").event("ooms", "message", Samples.NO_THREAD));
        analyses.upload(app, FROM_256M + "&trigger=oom&sessionId=thread", heaps.filledBy(PAGES));
        assertThat(app.get("oom-causes").get("dumps").asInt()).isZero();

        analyses.upload(app, FROM_256M + "&trigger=oom", heaps.healthy());

        assertThat(fields()).isEmpty();
        assertThat(app.get("oom-causes").get("unexplainedDumps").asInt()).isOne();
    }

    @Test
    void onlyHealthyHeapsOfTheSameClassAreABaseline() {
        dies("1.0", EVENTS);
        analyses.upload(app, "appVersion=1.0&growthLimitBytes=536870912", heaps.healthy());
        analyses.upload(app, FROM_256M + "&trigger=pressure", heaps.healthy());

        assertThat(fields()).containsExactly(CACHE);
    }

    @Test
    void nativePixelsCountOnlyAgainstTheLimiter() {
        analyses.upload(app, FROM_256M, heaps.healthy());
        analyses.upload(app, FROM_256M + "&trigger=limiter", heaps.filledBy(EVENTS));

        assertThat(fields()).containsExactly("com.example.Gallery.pixels");
    }

    @Test
    void aSessionDiesOnceWhicheverComesFirst() {
        analyses.upload(app, FROM_256M, heaps.healthy());
        app.store(new TestBatch("late").snapshotMib(200));
        String early = analyses.upload(app, FROM_256M + "&trigger=pressure&sessionId=late", heaps.filledBy(PAGES));
        analyses.upload(app, FROM_256M + "&sessionId=later", heaps.filledBy(PAGES));
        assertThat(fields()).isEmpty();

        app.store(new TestBatch("late").event("ooms", "message", "Java heap space", "screen", "Feed"));
        app.store(new TestBatch("later").oom());
        analyses.followSessionsAndMappings();
        assertThat(app.get("oom-causes").at("/causes/0/byScreen")).hasToString("{\"Feed\":1}");
        assertThat(app.get("heap-dumps/" + early).at("/death/cause/heldBy").asString())
                .isEqualTo(PAGES);

        String last = analyses.upload(app, FROM_256M + "&trigger=oom&sessionId=late", heaps.filledBy(EVENTS));

        assertThat(app.get("oom-causes").get("dumps").asInt()).isEqualTo(2);
        JsonNode death = app.get("sessions/late").get("death");
        assertThat(death.get("dumpId").asString()).isEqualTo(last);
        assertThat(death.at("/cause/heldBy").asString()).isEqualTo(EVENTS);
        assertThat(app.get("heap-dumps/" + early).has("death")).isFalse();
    }

    @Test
    void aFixHoldsUntilAFixedVersionDiesOfIt() {
        analyses.upload(app, FROM_256M, heaps.healthy());
        dies("1.0", EVENTS);
        String signature = app.get("oom-causes").at("/causes/0/signature").asString();
        decide(signature, Map.of("status", "resolved", "fixedIn", "1.1", "note", "Bounded"));
        dies("1.0", EVENTS);
        dies("1.1", PAGES);

        assertThat(fields()).containsExactly(PAGES, EVENTS);
        JsonNode fixed = app.get("oom-causes").at("/fixes/0");
        assertThat(fixed.get("status").asString()).isEqualTo("resolved");
        assertThat(fixed.at("/fix/analyses").asInt()).isOne();
        assertThat(fixed.at("/fix/reports").asInt()).isZero();

        dies("1.2", EVENTS);

        JsonNode back = app.get("oom-causes").at("/causes/0");
        assertThat(List.of("status", "firstVersion", "regressedIn", "note"))
                .map(field -> back.get(field).asString())
                .containsExactly("regressed", "1.0", "1.2", "Bounded");
        app.api()
                .admin("PUT", app.path("oom-causes/0123/status"), Map.of("status", "ignored"))
                .problem(404);
    }

    @Test
    void aLateMappingJoinsAnObfuscatedBuildAndKeepsItsStatus() {
        analyses.upload(app, "appVersion=2.0&growthLimitBytes=268435456&trigger=oom", heaps.heap("a.b.c", 400));
        decide(app.get("oom-causes").at("/causes/0/signature").asString(), Map.of("status", "ignored"));
        analyses.upload(app, FROM_256M + "&trigger=oom", heaps.heap(EVENTS, 400));
        assertThat(fields()).containsExactly(EVENTS, "a.b.c");

        app.put("mappings/2.0", "com.example.Log -> a.b:\n    java.util.List events -> c\n");

        await().until(() -> {
            analyses.followSessionsAndMappings();
            return fields().equals(List.of(EVENTS));
        });
        assertThat(app.get("oom-causes").at("/causes/0/dumps").asInt()).isEqualTo(2);
        assertThat(app.get("oom-causes").at("/causes/0/status").asString()).isEqualTo("ignored");
    }

    @Test
    void aCauseThatIsALeakLeadsToItsGroupAndReadingItWritesNothing() {
        analyses.upload(app, FROM_256M + "&trigger=oom", TestDumps.leaking(100_000));

        JsonNode cause = app.get("oom-causes").at("/causes/0");

        assertThat(cause.get("leakSignature")).isEqualTo(app.get("leaks").at("/leaks/0/signature"));
        assertThat(cause.get("reference").asString()).isEqualTo("Tracker.last");
        Query query = Query.of(stored(), Window.last(Duration.ofDays(1), Instant.now()));
        server.bean(TransactionTemplate.class).executeWithoutResult(status -> {
            server.jdbc().sql("set transaction read only").update();
            assertThat(server.bean(CauseRankings.class).ranking(query, 1).causes())
                    .hasSize(1);
        });
    }

    @Test
    void aHandlersLeakIsNamedByTheAppsCallback() {
        analyses.upload(
                app, FROM_256M + "&trigger=oom", TestDumps.of(34, TestDumps.posting("com.example.Poller$1", 30)));

        JsonNode cause = app.get("oom-causes").at("/causes/0");
        assertThat(cause.get("reference").asString()).isEqualTo("Poller$1.this$0");
        assertThat(cause.get("advice").asString()).contains("removeCallbacks");
    }

    @Test
    void aDecisionExpiresOnlyAfterItsLastDeath() {
        String dump = dies("1.0", EVENTS);
        decide(app.get("oom-causes").at("/causes/0/signature").asString(), Map.of("status", "ignored"));
        Runnable expire = () -> server.bean(CauseExpiry.class)
                .deleteBefore(stored(), Instant.now().plusSeconds(60));

        expire.run();
        assertThat(server.bean(CauseDecisions.class).of(stored())).hasSize(1);

        app.api().admin("DELETE", app.path("heap-dumps/" + dump), null);
        assertThat(fields()).isEmpty();
        expire.run();
        assertThat(server.bean(CauseDecisions.class).of(stored())).isEmpty();
    }

    private String dies(String version, String field) {
        return analyses.upload(
                app, "growthLimitBytes=268435456&trigger=oom&appVersion=" + version, heaps.filledBy(field));
    }

    private void decide(String signature, Map<String, String> change) {
        app.put("oom-causes/" + signature + "/status", change);
    }

    private List<String> fields() {
        return app.get("oom-causes")
                .get("causes")
                .valueStream()
                .map(cause -> cause.get("heldBy").asString())
                .toList();
    }

    private App stored() {
        return server.stored(app);
    }
}
