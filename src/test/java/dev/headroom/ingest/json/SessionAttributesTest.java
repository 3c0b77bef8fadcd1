package dev.headroom.ingest.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SessionAttributesTest {
    private final TestServer server = TestServer.shared();
    private final TestApp app = server.newApp();

    @Test
    void aLaterBatchAddsKeysAndChangesNone() {
        app.store(
                new TestBatch("s").set("app.build", 4102).set("session.attributes", Map.of("checkout", "B")),
                new TestBatch("s").set("session.attributes", Map.of("checkout", "A", "new.feed", true)));

        JsonNode session = app.get("sessions/s");
        assertThat(session.get("attributes").toString()).isEqualTo("{\"checkout\":\"B\",\"new.feed\":\"true\"}");
        assertThat(app.get("sessions?attribute.new.feed=true&build=4102").get("sessions"))
                .hasSize(1);
        assertThat(app.get("sessions?attribute.checkout=A").get("sessions")).isEmpty();
        assertThat(app.refused("sessions?attribute.a%27b=1", 400)).contains("letters, digits");
    }

    @Test
    void aBadAttributeIsRejectedAloneAndTheDeathIsKept() {
        Map<String, Object> attributes = new LinkedHashMap<>();
        attributes.put("it's", "1");
        attributes.put("long", "x".repeat(65));
        attributes.put("nested", Map.of("a", List.of(1)));
        IntStream.range(0, 17).forEach(i -> attributes.put("k" + i, "'\t\"" + i));

        JsonNode receipt = app.post(
                        new TestBatch("s").set("session.attributes", attributes).oom())
                .ok();
        server.rollUp();

        assertThat(receipt.findValuesAsString("path"))
                .map(path -> path.replace("session.attributes.", ""))
                .containsExactly("it's", "long", "nested", "k16");
        assertThat(app.get("sessions/s").get("attributes")).hasSize(16);
        assertThat(app.groups("oom-rate?groupBy=attribute.k3")
                        .at("/0/attribute.k3")
                        .asString())
                .isEqualTo("'\uFFFD\"3");
    }

    @Test
    void theAnswerListsEachIgnoredFieldOnce() {
        JsonNode receipt = app.post(new TestBatch()
                        .set("device.maker", "Acme")
                        .set("flags", List.of(1))
                        .event(
                                "heapSnapshots",
                                "usedBytes",
                                1,
                                "anonMb",
                                2,
                                "gcActivity",
                                Map.of("extra", Map.of("a", 1)))
                        .event("heapSnapshots", "usedBytes", 1, "anonMb", 2)
                        .event("heapSnapshots", "usedBytes", 1, "state", "asleep"))
                .ok();

        assertThat(receipt.get("ignored").valueStream())
                .map(JsonNode::asString)
                .containsExactly("device.maker", "flags", "heapSnapshots[].anonMb", "heapSnapshots[].gcActivity.extra");
        assertThat(receipt.at("/rejected/0/reason").asString()).contains("state must be one of");
    }
}
