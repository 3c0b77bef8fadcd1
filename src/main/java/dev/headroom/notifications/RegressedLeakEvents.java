package dev.headroom.notifications;

import dev.headroom.apps.App;
import dev.headroom.art.CodeNames;
import dev.headroom.leaks.LeakGroup;
import dev.headroom.leaks.LeakNews;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.springframework.stereotype.Component;

/** The leaks that have come back. */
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
        return new Regression(group.signature(), group.statusAt(), group.regressedIn(), group.ticket())
                .event(
                        "Regressed leak: " + CodeNames.simpleName(group.leakingClass()),
                        group.reference() + " holds it.",
                        "leaks");
    }
}
