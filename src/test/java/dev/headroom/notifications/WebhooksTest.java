package dev.headroom.notifications;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.standardwebhooks.exceptions.WebhookVerificationException;
import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestServer;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Adding a webhook and trying it. {@link NotificationsTest} has what it then hears. */
class WebhooksTest {
    private final TestServer server = TestServer.shared();
    private final TestApp app = server.newApp();

    @AutoClose
    private final Receiver receiver = new Receiver();

    @Test
    void aSampleIsSignedAndItsAddressStaysSecret() throws Exception {
        JsonNode webhook = receiver.addTo(app, "json");

        String id = Receiver.sendSample(app, webhook).get("id").asString();

        Receiver.Request request = receiver.await(1).get(0);
        var verifier = new com.standardwebhooks.Webhook(webhook.get("secret").asString());
        verifier.verify(request.body(), request.headers());
        assertThatThrownBy(() -> verifier.verify(request.body() + " ", request.headers()))
                .isInstanceOf(WebhookVerificationException.class);
        assertThat(request.json().get("id").asString()).isEqualTo(id);
        assertThat(request.json().get("app").asString()).isEqualTo(app.id());
        assertThat(request.json().get("link").asString())
                .isEqualTo(app.api().url() + "/#/apps/" + app.id() + "/overview");
        assertThat(webhook.toString()).doesNotContain("verysecret");
        assertThat(app.get("webhooks").toString()).doesNotContain("secret");
    }

    @Test
    void linksLeadToWhereTheAdminsBrowserWas() {
        JsonNode webhook = receiver.addTo(app, "slack", "Origin", "https://headroom.example");

        Receiver.sendSample(app, webhook);

        assertThat(receiver.await(1).get(0).json().get("text").asString())
                .contains("https://headroom.example/#/apps/" + app.id());
    }

    @Test
    void badInputAndAnotherAppsWebhookAreRefused() {
        Api api = app.api();
        assertThat(api.admin("POST", app.path("webhooks"), Map.of("format", "json"))
                        .problem(400))
                .contains("url");
        assertThat(api.admin("POST", app.path("webhooks"), Map.of("url", receiver.url(), "format", "xml"))
                        .problem(400))
                .contains("json or slack");
        String elsewhere = server.newApp()
                .path("webhooks/" + receiver.addTo(app, "json").get("id").asString());
        api.admin("POST", elsewhere + "/test", null).problem(404);
        api.admin("DELETE", elsewhere, null).problem(404);
    }
}
