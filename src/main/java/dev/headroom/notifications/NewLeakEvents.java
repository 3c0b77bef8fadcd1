package dev.headroom.notifications;

import dev.headroom.apps.App;
import dev.headroom.art.CodeNames;
import dev.headroom.leaks.LeakGroup;
import dev.headroom.leaks.LeakNews;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.springframework.stereotype.Component;

/** The leaks that have lately been seen for the first time. */
@Component
class NewLeakEvents implements EventSource {
    /** As for a finding: one session alone may be a fluke, or junk. */
    private static final int MIN_SESSIONS = 2;

    private final LeakNews leaks;
    private final FirstWeek firstWeek;

    NewLeakEvents(LeakNews leaks, FirstWeek firstWeek) {
        this.leaks = leaks;
        this.firstWeek = firstWeek;
    }

    @Override
    public EventType type() {
        return EventType.NEW_LEAK;
    }

    @Override
    public List<Event> find(App app, Instant now, Set<String> told) {
        return leaks.firstSeenSince(app, firstWeek.newSince(app, now), MIN_SESSIONS).stream()
                .map(NewLeakEvents::event)
                .toList();
    }

    private static Event event(LeakGroup group) {
        return new Event(
                group.signature(),
                List.of(),
                "New leak: " + CodeNames.simpleName(group.leakingClass()),
                "%s holds it. It was first seen in %s. %s"
                        .formatted(group.reference(), group.firstVersion(), group.advice()),
                "leaks/" + group.signature());
    }
}
