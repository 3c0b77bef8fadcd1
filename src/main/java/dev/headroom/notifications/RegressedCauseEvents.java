package dev.headroom.notifications;

import dev.headroom.apps.App;
import dev.headroom.causes.Cause;
import dev.headroom.causes.Causes;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.springframework.stereotype.Component;

/** The causes of OOMs that have come back. */
@Component
class RegressedCauseEvents implements EventSource {
    private final Causes causes;

    RegressedCauseEvents(Causes causes) {
        this.causes = causes;
    }

    @Override
    public EventType type() {
        return EventType.REGRESSED_OOM_CAUSE;
    }

    @Override
    public List<Event> find(App app, Instant now, Set<String> told) {
        return causes.regressed(app).stream().map(RegressedCauseEvents::event).toList();
    }

    private static Event event(Cause cause) {
        return new Regression(cause.signature(), cause.statusAt(), cause.regressedIn(), cause.ticket())
                .event("Regressed cause of OOMs: " + cause.name(), cause.heldBy() + " filled the heap.", "oom-causes");
    }
}
