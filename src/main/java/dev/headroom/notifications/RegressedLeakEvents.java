package dev.headroom.notifications;

import dev.headroom.apps.App;
import dev.headroom.art.CodeNames;
import dev.headroom.leaks.LeakGroup;
import dev.headroom.leaks.LeakNews;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.springframework.stereotype.Component;

/** The leaks that someone resolved, and that a version with the fix has reported. */
@Component
class RegressedLeakEvents implements EventSource {
    private final LeakNews leaks;

    RegressedLeakEvents(LeakNews leaks) {
        this.leaks = leaks;
    }

    @Override
    public EventType type() {
        return EventType.REGRESSED_LEAK;
    }

    @Override
    public List<Event> find(App app, Instant now, Set<String> told) {
        return leaks.regressed(app).stream().map(RegressedLeakEvents::event).toList();
    }

    private static Event event(LeakGroup group) {
        return new Event(
                // Each time that it is resolved, it can regress anew.
                group.signature() + " " + group.statusAt(),
                List.of(),
                "Regressed leak: " + CodeNames.simpleName(group.leakingClass()),
                "%s holds it. It was resolved, and came back in %s.%s"
                        .formatted(
                                group.reference(),
                                group.regressedIn(),
                                group.ticket() == null ? "" : " Its ticket is " + group.ticket()),
                "leaks/" + group.signature());
    }
}
