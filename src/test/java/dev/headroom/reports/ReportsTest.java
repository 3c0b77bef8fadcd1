package dev.headroom.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.demo.SimulatedTexts;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ReportsTest {
    private final TestServer server = TestServer.shared();
    private final TestApp app = server.newApp();

    @Test
    void aLateOomCountsForTheSessionAndVersionThatDied() {
        long yesterday = System.currentTimeMillis() - 86_400_000;
        app.store(new TestBatch("s").startedAt(yesterday).version("1.0"));
        server.rollUp();
        app.store(new TestBatch("s").version("2.0").limitMib(512).oom());

        await().untilAsserted(() ->
                assertThat(app.groups("oom-rate").at("/0/oomSessions").asInt(0)).isOne());
        JsonNode answer = app.get("oom-rate?groupBy=appVersion,deviceClass&interval=hour");
        assertThat(answer.get("groups"))
                .singleElement()
                .asString()
                .contains(
                        "\"appVersion\":\"1.0\",\"deviceClass\":\"256M\",\"sessions\":1",
                        Instant.ofEpochMilli(yesterday)
                                .truncatedTo(ChronoUnit.HOURS)
                                .toString());
        assertThat(answer.has("provisionalFrom")).isTrue();
        assertThat(app.get("oom-rate?to=" + yesterday).has("provisionalFrom")).isFalse();
    }

    @Test
    void groupsComeInTheOrderThatPeopleExpect() {
        app.store(new TestBatch().limitMib(512), new TestBatch().limitMib(96), new TestBatch().limitMib(249));
        server.rollUp();
        assertThat(app.groups("oom-rate")
                        .valueStream()
                        .map(group -> group.get("deviceClass").asString()))
                .containsExactly("96M", "256M", "512M");
    }

    @Test
    void loggedCollectionsStayApart() {
        app.store(new TestBatch()
                .event("gcEvents", "cause", "Alloc", "pauseMicros", 100)
                .event("gcEvents", "line", SimulatedTexts.gcLine("Alloc", 1 << 20, 9 << 20, 20 << 20, 100, 50_000)));
        server.rollUp();
        assertThat(app.groups("gc")
                        .valueStream()
                        .map(group -> group.get("source").asString() + group.get("longStalls")))
                .containsExactly("event0", "log1");
    }

    @Test
    void aMistakenParameterIsRefused() {
        Map.of(
                        "oom-rate?devceClass=256M",
                        "Unknown parameter 'devceClass'",
                        "oom-rate?deviceClass=256",
                        "such as 256M",
                        "oom-rate?groupBy=colour",
                        "no dimension 'colour'",
                        "gc?groupBy=model",
                        "no dimension model",
                        "gc?interval=week",
                        "hour or day",
                        "gc?from=1798905600",
                        "epoch milliseconds",
                        "gc?from=2027-01-02&to=2027-01-01",
                        "must be before",
                        "sessions?limit=0",
                        "from 1 to 1000",
                        "sessions?cursor=x",
                        "earlier page",
                        "leaks?x=1",
                        "Unknown")
                .forEach((resource, cause) ->
                        assertThat(app.refused(resource, 400)).contains(cause));
    }

    @Test
    void sessionSearchPagesAndFilters() {
        long start = System.currentTimeMillis() - 1000;
        IntStream.range(0, 7)
                .forEach(i -> app.store(new TestBatch("s" + i)
                        .startedAt(start - i / 3)
                        .snapshotMib(40L * i)
                        .set("device.installId", "i" + i % 2)));
        app.store(
                new TestBatch("s1").oom(),
                new TestBatch("s2").event("exits", "reason", 13, "description", "MemoryLimiter:AnonSwap"));

        List<String> seen = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = app.get("sessions?limit=2" + cursor);
            seen.addAll(page.get("sessions").findValuesAsString("id"));
            cursor = page.has("next") ? "&cursor=" + page.get("next").asString() : null;
        }
        assertThat(seen).hasSize(7).doesNotHaveDuplicates().endsWith("s6");
        Map.of(
                        "oom=true",
                        Set.of("s1"),
                        "killed=true",
                        Set.of("s2"),
                        "minPeak=0.8",
                        Set.of("s6"),
                        "installId=i1&oom=false",
                        Set.of("s3", "s5"),
                        "deviceClass=512M",
                        Set.of())
                .forEach((filter, ids) -> assertThat(Set.copyOf(
                                app.get("sessions?" + filter).get("sessions").findValuesAsString("id")))
                        .isEqualTo(ids));
    }

    @Test
    void aVeryLongSessionComesInPages() {
        for (int i = 0; i < 11; i++) {
            var batch = new TestBatch("long");
            IntStream.range(0, 5000).forEach(n -> batch.snapshotMib(1));
            app.store(batch);
        }
        JsonNode first = app.get("sessions/long");
        JsonNode last = app.get("sessions/long?page=" + first.get("nextPage"));
        assertThat(List.of(
                        first.get("heapSnapshots").size(),
                        last.get("heapSnapshots").size()))
                .containsExactly(50_000, 5000);
        assertThat(last.has("nextPage")).isFalse();
    }

    @Test
    void theApiDescriptionCoversIngestAndReports() {
        JsonNode paths = app.api().get("/v3/api-docs").ok().get("paths");
        assertThat(paths.at("/~1api~1v1~1batches/post/requestBody").toString()).contains("schemas/Batch");
        assertThat(paths.get("/api/v1/apps/{app}/oom-rate")
                        .at("/get/parameters")
                        .findValuesAsString("name"))
                .containsOnlyOnce("app", "groupBy", "deviceClass");
    }
}
