package dev.headroom.notifications;

import dev.headroom.apps.App;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** Finds the events of one type. It keeps no state: the same events come again for as long as they hold. */
interface EventSource {
    EventType type();

    /** The worst first. {@code told} are the keys of the events of this type that the app's team has heard of. */
    List<Event> find(App app, Instant now, Set<String> told);
}
