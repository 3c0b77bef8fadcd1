package dev.headroom.notifications;

import dev.headroom.apps.App;
import dev.headroom.query.Query;
import dev.headroom.query.Window;
import dev.headroom.reports.PlayLimits;
import dev.headroom.reports.PlayLimits.Standing;
import dev.headroom.reports.PlayLimits.Status;
import dev.headroom.reports.Words;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Each tier and state that comes near Google Play's limit, and again when it goes over. */
@Component
class PlayEvents implements EventSource {
    private final PlayLimits limits;

    PlayEvents(PlayLimits limits) {
        this.limits = limits;
    }

    @Override
    public EventType type() {
        return EventType.PLAY_LIMIT;
    }

    @Override
    public List<Event> find(App app, Instant now, Set<String> told) {
        return limits.nearOrOver(Query.of(app, Window.last(PlayLimits.WINDOW, now))).stream()
                .map(PlayEvents::event)
                .toList();
    }

    private static Event event(Standing standing) {
        String group = standing.ramTier() + " " + standing.state() + " ";
        return new Event(
                group + standing.status(),
                // Falling back below the limit is no bad news.
                List.of(group + Status.OVER),
                "Memory is %s Google Play's limit on %s devices in the %s state"
                        .formatted(standing.status(), standing.ramTier(), standing.state()),
                "By this estimate, the p90 of anonymous memory is %s, against a limit of %s."
                        .formatted(Words.mib(standing.p90Bytes()), Words.mib(standing.limitBytes())),
                "play-limits");
    }
}
