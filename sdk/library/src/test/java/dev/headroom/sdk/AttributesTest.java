package dev.headroom.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class AttributesTest extends SdkFixture {
    @Test
    void areTakenBeforeAndAfterTheStartAndKeepTheirFirstValue() {
        Headroom.attribute("checkout", "B");
        start();
        flush();
        assertThat(mostAttributes()).isEqualTo(json("{'checkout': 'B'}"));

        Headroom.attribute("checkout", "B");
        assertThat(warnings).isEmpty();
        Headroom.attribute("checkout", "A");
        Headroom.attribute("Flag_2.x-y", "\"é\"");
        flush();

        assertThat(mostAttributes()).hasSize(2);
        assertThat(mostAttributes().get("checkout").asString()).isEqualTo("B");
        assertThat(mostAttributes().get("Flag_2.x-y").asString()).isEqualTo("\"é\"");
        assertThat(warnings).singleElement().asString().contains("checkout", "first value");
    }

    @Test
    void whatBreaksALimitIsIgnoredWithAWarning() {
        start();
        String[][] wrong = {
            {null, "a"},
            {"", "a"},
            {"k".repeat(41), "a"},
            {"a b", "a"},
            {"é", "a"},
            {"a", null},
            {"b", ""},
            {"c", " "},
            {"d", "v".repeat(65)}
        };
        for (String[] pair : wrong) {
            Headroom.attribute(pair[0], pair[1]);
        }
        for (int i = 10; i < 10 + 17; i++) {
            Headroom.attribute("k".repeat(38) + i, "v".repeat(64));
        }
        flush();

        assertThat(warnings).hasSize(wrong.length + 1).last().asString().contains("at most 16 keys");
        assertThat(mostAttributes().propertyNames()).hasSize(16).allMatch(key -> key.length() == 40);
    }

    @Test
    void reachTheDiskAtOnceAndEndWithTheirSession() throws InterruptedException {
        start();
        flush();
        Headroom.attribute("checkout", "B");
        await().ignoreExceptions().until(() -> {
            File journal = session().spool.list(Spool.BATCH).get(0);
            return Files.readString(journal.toPath()).contains("checkout");
        });
        String first = Headroom.sessionId();
        stop();
        start();
        flush();

        assertThat(server.batches())
                .filteredOn(batch -> batch.get("session").has("attributes"))
                .extracting(batch -> batch.at("/session/id").asString())
                .containsExactly(first);
    }

    private JsonNode mostAttributes() {
        return server.batches().stream()
                .map(batch -> batch.at("/session/attributes"))
                .reduce((a, b) -> a.size() > b.size() ? a : b)
                .orElseThrow();
    }
}
