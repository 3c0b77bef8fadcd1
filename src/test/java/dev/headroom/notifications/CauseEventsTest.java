package dev.headroom.notifications;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.causes.PlantedHeaps;
import dev.headroom.dumps.QuickAnalyses;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class CauseEventsTest {
    private final QuickAnalyses analyses = new QuickAnalyses();
    private final TestServer server = analyses.server;
    private final TestApp app = server.newApp();
    private final PlantedHeaps heaps = new PlantedHeaps();

    @Test
    void aCauseIsToldOnceAfterTheFirstWeekThoughAMappingRenamesIt() {
        try (var receiver = new Receiver()) {
            receiver.addTo(app, "json");
            app.store(new TestBatch());
            analyses.upload(app, "appVersion=2.0&growthLimitBytes=268435456&trigger=oom", heaps.heap("a.b.c", 400));
            assertThat(titlesAfterALook()).isEmpty();

            app.store(new TestBatch().startedAt(System.currentTimeMillis() - TimeUnit.DAYS.toMillis(10)));
            assertThat(titlesAfterALook()).singleElement().asString().startsWith("New cause of OOMs");
            JsonNode message = receiver.await(1).get(0).json();
            assertThat(message.get("text").asString()).startsWith("a.b.c filled the heap");
            assertThat(message.get("link").asString())
                    .endsWith("/oom-causes/" + cause().get("signature").asString());

            mapTheCause();
            assertThat(titlesAfterALook()).hasSize(1);
        }
    }

    @Test
    void aResolvedCauseIsToldOnceAFixedVersionDiesOfIt() {
        try (var receiver = new Receiver()) {
            receiver.addTo(app, "json");
            analyses.upload(app, "growthLimitBytes=268435456&appVersion=1.0", heaps.healthy());
            dies("1.0");
            String status = "oom-causes/" + cause().get("signature").asString() + "/status";
            app.put(status, Map.of("status", "resolved", "fixedIn", "1.1"));
            dies("1.0");
            assertThat(titlesAfterALook()).isEmpty();

            dies("1.2");
            assertThat(titlesAfterALook()).singleElement().asString().startsWith("Regressed cause of OOMs");
            JsonNode message = receiver.await(1).get(0).json();
            assertThat(message.get("type").asString()).isEqualTo("regressed_oom_cause");
            assertThat(message.get("text").asString())
                    .isEqualTo(PlantedHeaps.EVENTS + " filled the heap. It was resolved, and came back in 1.2.");

            dies("1.2");
            assertThat(titlesAfterALook()).hasSize(1);
        }
    }

    @Test
    void aRegressedCauseIsNotToldAgainWhenAMappingRenamesIt() {
        try (var receiver = new Receiver()) {
            receiver.addTo(app, "json");
            analyses.upload(app, "appVersion=2.0&growthLimitBytes=268435456&trigger=oom", heaps.heap("a.b.c", 400));
            app.put(
                    "oom-causes/" + cause().get("signature").asString() + "/status",
                    Map.of("status", "resolved", "fixedIn", "2.0"));
            analyses.upload(app, "appVersion=2.0&growthLimitBytes=268435456&trigger=oom", heaps.heap("a.b.c", 410));
            assertThat(titlesAfterALook()).singleElement().asString().startsWith("Regressed cause of OOMs");

            mapTheCause();

            assertThat(cause().get("status").asString()).isEqualTo("regressed");
            assertThat(titlesAfterALook()).hasSize(1);
        }
    }

    private void mapTheCause() {
        app.put("mappings/2.0", "com.example.Log -> a.b:\n    java.util.List events -> c\n");
        await().until(() -> {
            analyses.followSessionsAndMappings();
            return app.get("oom-causes").get("causes").size() == 1
                    && cause().get("heldBy").asString().equals(PlantedHeaps.EVENTS);
        });
    }

    private void dies(String version) {
        analyses.upload(
                app,
                "growthLimitBytes=268435456&trigger=oom&appVersion=" + version,
                heaps.filledBy(PlantedHeaps.EVENTS));
    }

    private JsonNode cause() {
        return app.get("oom-causes").at("/causes/0");
    }

    private List<String> titlesAfterALook() {
        server.rollUp();
        server.bean(Lookout.class).look(server.stored(app));
        return app.get("webhooks").findValuesAsString("title");
    }
}
