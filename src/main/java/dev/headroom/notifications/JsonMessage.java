package dev.headroom.notifications;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;

/**
 * A message in Headroom's own form.
 *
 * @param others the further events of its type that came at the same time
 */
record JsonMessage(
        UUID id, EventType type, String app, Instant at, String title, String text, String link, List<Other> others) {
    private static final int MOST_OTHERS = 100;

    record Other(String title, String text, String link) {}

    static JsonMessage of(Message message, String publicUrl) {
        return new JsonMessage(
                message.id(),
                message.type(),
                message.app().id(),
                message.at().truncatedTo(ChronoUnit.MILLIS),
                message.title(),
                message.first().text(),
                message.link(publicUrl, message.first()),
                message.others(MOST_OTHERS).stream()
                        .map(event -> new Other(event.title(), event.text(), message.link(publicUrl, event)))
                        .toList());
    }
}
