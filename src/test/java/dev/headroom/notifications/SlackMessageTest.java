package dev.headroom.notifications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.apps.App;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class SlackMessageTest {
    @Test
    void onlyHeadroomsOwnLinkIsMarkup() {
        String hostile = "<!channel> @here *bold* <https://evil.example|click>";
        var event = new Event("", List.of(), hostile, hostile, "releases?baseline=1&candidate=2");
        var message = new Message(
                UUID.randomUUID(), EventType.INCIDENT, new App("shop", 1, null), Instant.EPOCH, List.of(event, event));

        String body = WebhookFormat.SLACK.body(message, "https://headroom.example");

        JsonNode json = JsonMapper.shared().readTree(body);
        assertThat(body).doesNotContain("<!", "@here", "https://evil").contains("&lt;!channel&gt;");
        assertThat(json.get("mrkdwn").asBoolean()).isFalse();
        assertThat(json.at("/blocks/1/text/type").asString()).isEqualTo("plain_text");
        assertThat(json.get("blocks").findValues("elements"))
                .extracting(elements -> elements.at("/0/text").asString())
                .hasSize(2)
                .containsOnly(
                        "<https://headroom.example/#/apps/shop/releases?baseline=1&amp;candidate=2|Open in Headroom>");
    }

    @Property(tries = 300, seed = "18")
    void anyTextReadsTheSameAndHoldsNoMentionOrAddress(@ForAll("texts") String text) {
        String inert = SlackMessage.inert(text);

        assertThat(inert).doesNotContain("<", ">", "://", "www.", "](").doesNotContainPattern("@\\w");
        assertThat(inert.replace("\u200B", "")
                        .replace("&lt;", "<")
                        .replace("&gt;", ">")
                        .replace("&amp;", "&"))
                .isEqualTo(text);
    }

    @Test
    void aLongTextStillFitsABlock() {
        assertThat(SlackMessage.inert("<".repeat(5000))).hasSize(3000);
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of("<", ">", "&", "&lt;", "@", "here", "!", ":", "/", "//", "www", ".", "]", "(", "é", "😀")
                .list()
                .ofMaxSize(20)
                .map(parts -> String.join("", parts));
    }
}
