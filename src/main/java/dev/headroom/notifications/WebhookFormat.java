package dev.headroom.notifications;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.headroom.http.Refusal;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.jr.ob.JSON;

/** The form of a webhook's messages. Stored and shown in lower case. */
enum WebhookFormat {
    JSON,
    SLACK;

    static WebhookFormat named(String name) {
        return Stream.of(values())
                .filter(format -> format.toString().equals(name))
                .findAny()
                .orElseThrow(() -> Refusal.badRequest("format must be json or slack."));
    }

    String body(Message message, String publicUrl) {
        return JsonMapper.shared()
                .writeValueAsString(
                        switch (this) {
                            case JSON -> JsonMessage.of(message, publicUrl);
                            case SLACK -> SlackMessage.of(message, publicUrl);
                        });
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
