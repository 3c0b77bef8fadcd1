package dev.headroom.notifications;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.apps.App;
import dev.headroom.gate.Rollouts;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.springframework.stereotype.Component;
import org.springframework.web.util.UriUtils;

/** The release that is rolling out, if it fails the gate. */
@Component
class ReleaseEvents implements EventSource {
    private final Rollouts rollouts;

    ReleaseEvents(Rollouts rollouts) {
        this.rollouts = rollouts;
    }

    @Override
    public EventType type() {
        return EventType.FAILING_RELEASE;
    }

    @Override
    public List<Event> find(App app, Instant now, Set<String> told) {
        return rollouts.failing(app, now).stream()
                .map(rollout -> new Event(
                        rollout.candidate(),
                        List.of(),
                        "Version %s fails the gate against %s".formatted(rollout.candidate(), rollout.baseline()),
                        rollout.reason(),
                        "releases?baseline=%s&candidate=%s"
                                .formatted(
                                        UriUtils.encode(rollout.baseline(), UTF_8),
                                        UriUtils.encode(rollout.candidate(), UTF_8))))
                .toList();
    }
}
