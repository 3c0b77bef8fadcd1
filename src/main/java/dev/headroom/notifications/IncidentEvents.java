package dev.headroom.notifications;

import dev.headroom.apps.App;
import dev.headroom.incidents.Incident;
import dev.headroom.incidents.Incidents;
import dev.headroom.query.Parameters;
import dev.headroom.query.Query;
import dev.headroom.query.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/**
 * The incidents that are going on. An incident has no id: as deaths come in, its start can move and its slice can get
 * narrower or wider. So one that takes the place of a told one, and does not contradict it, is the same.
 */
@Component
class IncidentEvents implements EventSource {
    private static final Duration START_MOVES = Duration.ofHours(6);

    /** An incident's key, as JSON. */
    record Outline(Instant since, Map<String, Object> where) {
        boolean mayBecome(Outline later) {
            boolean contradicts = where.entrySet().stream()
                    .anyMatch(term -> !later.where
                            .getOrDefault(term.getKey(), term.getValue())
                            .equals(term.getValue()));
            return where.equals(later.where)
                    || (!contradicts
                            && Duration.between(since, later.since).abs().compareTo(START_MOVES) <= 0);
        }
    }

    private final Incidents incidents;

    IncidentEvents(Incidents incidents) {
        this.incidents = incidents;
    }

    @Override
    public EventType type() {
        return EventType.INCIDENT;
    }

    @Override
    public List<Event> find(App app, Instant now, Set<String> told) {
        // Not Incidents.ongoing, which may be a few deaths behind for five minutes. This searches anew at each death.
        List<Incident> found = incidents.find(Query.of(app, Window.last(Parameters.DEFAULT_LENGTH, now)));
        return events(found, told);
    }

    static List<Event> events(List<Incident> found, Set<String> told) {
        Set<String> vanished = new HashSet<>(told);
        found.forEach(incident -> vanished.remove(key(incident)));
        return Incidents.worstOfEachSlice(
                        found.stream().filter(Incident::ongoing).toList())
                .stream()
                .map(incident -> new Event(
                        key(incident),
                        vanished.stream()
                                .filter(earlier -> outline(earlier).mayBecome(outline(key(incident))))
                                .toList(),
                        incident.everywhere() ? "Deaths rose everywhere" : "Deaths rose: " + incident.what(),
                        incident.summary(),
                        "overview"))
                .toList();
    }

    private static String key(Incident incident) {
        return JsonMapper.shared().writeValueAsString(new Outline(incident.since(), new TreeMap<>(incident.where())));
    }

    private static Outline outline(String key) {
        return JsonMapper.shared().readValue(key, Outline.class);
    }
}
