package dev.headroom.notifications;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.apps.Apps;
import dev.headroom.causes.PlantedHeaps;
import dev.headroom.dumps.QuickAnalyses;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class NewCauseEventsTest {
    private final QuickAnalyses analyses = new QuickAnalyses();
    private final TestServer server = analyses.server;
    private final TestApp app = server.newApp();

    @Test
    void aCauseIsToldOnceAfterTheFirstWeekThoughAMappingRenamesIt() {
        try (var receiver = new Receiver()) {
            receiver.addTo(app, "json");
            app.store(new TestBatch());
            analyses.upload(
                    app,
                    "appVersion=2.0&growthLimitBytes=268435456&trigger=oom",
                    new PlantedHeaps().heap("a.b.c", 400));
            assertThat(titlesAfterALook()).isEmpty();

            app.store(new TestBatch().startedAt(System.currentTimeMillis() - TimeUnit.DAYS.toMillis(10)));
            assertThat(titlesAfterALook()).singleElement().asString().startsWith("New cause of OOMs");
            JsonNode message = receiver.await(1).get(0).json();
            assertThat(message.get("text").asString()).startsWith("a.b.c filled the heap");
            assertThat(message.get("link").asString())
                    .endsWith("/oom-causes/" + cause().get("signature").asString());

            app.put("mappings/2.0", "com.example.Log -> a.b:\n    java.util.List events -> c\n");
            await().until(() -> {
                analyses.followSessionsAndMappings();
                return cause().get("heldBy").asString().equals(PlantedHeaps.EVENTS);
            });
            assertThat(titlesAfterALook()).hasSize(1);
        }
    }

    private JsonNode cause() {
        return app.get("oom-causes").at("/causes/0");
    }

    private List<String> titlesAfterALook() {
        server.rollUp();
        server.bean(Lookout.class).look(server.bean(Apps.class).get(app.id()));
        return app.get("webhooks").findValuesAsString("title");
    }
}
