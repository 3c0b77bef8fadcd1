package dev.headroom.notifications;

import dev.headroom.apps.App;
import dev.headroom.causes.Causes;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.springframework.stereotype.Component;

/** The causes of OOMs that have lately been seen for the first time. */
@Component
class NewCauseEvents implements EventSource {
    private final Causes causes;
    private final FirstWeek firstWeek;

    NewCauseEvents(Causes causes, FirstWeek firstWeek) {
        this.causes = causes;
        this.firstWeek = firstWeek;
    }

    @Override
    public EventType type() {
        return EventType.NEW_OOM_CAUSE;
    }

    @Override
    public List<Event> find(App app, Instant now, Set<String> told) {
        return causes.firstSeenSince(app, firstWeek.newSince(app, now)).stream()
                .map(cause -> new Event(
                        cause.signature(),
                        List.of(),
                        "New cause of OOMs: " + cause.name(),
                        "%s filled the heap. It was first seen in %s. %s"
                                .formatted(cause.heldBy(), cause.firstVersion(), cause.advice()),
                        "oom-causes/" + cause.signature()))
                .toList();
    }
}
