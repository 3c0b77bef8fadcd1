package dev.headroom.notifications;

import dev.headroom.apps.App;
import dev.headroom.reports.Words;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/**
 * What a webhook is told, in no format yet.
 *
 * @param id the same for each webhook and each attempt
 * @param events mostly one. Of several, the first is the worst, and gives the title
 */
record Message(UUID id, EventType type, App app, Instant at, List<Event> events) {
    Event first() {
        return events.get(0);
    }

    String title() {
        return events.size() == 1
                ? first().title()
                : Words.format("%s, and %,d more", first().title(), events.size() - 1);
    }

    List<Event> others(int most) {
        return events.stream().skip(1).limit(most).toList();
    }

    /** {@code publicUrl} is where people open Headroom. */
    String link(String publicUrl, Event event) {
        return publicUrl + "/#/apps/" + app.id() + "/" + event.page();
    }
}
