package dev.headroom.incidents;

import dev.headroom.apps.App;
import dev.headroom.query.DeathsAndSurvivors;
import dev.headroom.query.Parameters;
import dev.headroom.query.Query;
import dev.headroom.query.Window;
import dev.headroom.rollup.Rollups;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;

/**
 * The incidents that are going on, for a caller that asks of every app every minute. Little can change until several more
 * sessions have died, so most calls cost one count on an index.
 */
@Component
public class OngoingIncidents {
    private static final Duration LONGEST_MEMORY = Duration.ofMinutes(5);

    private record Search(Instant at, long deaths, List<Incident> ongoing) {
        boolean isRecent(Instant now) {
            return Duration.between(at, now).abs().compareTo(LONGEST_MEMORY) < 0;
        }
    }

    private final Map<Integer, Search> lastOfApp = new ConcurrentHashMap<>();
    private final Incidents incidents;
    private final Rollups rollups;

    OngoingIncidents(Incidents incidents, Rollups rollups) {
        this.incidents = incidents;
        this.rollups = rollups;
    }

    /** Worst first, and one for each description. */
    public List<Incident> of(App app, Instant now) {
        Query week = Query.of(app, Window.last(Parameters.DEFAULT_LENGTH, now));
        long deaths = DeathsAndSurvivors.countDeaths(rollups.sessionRows(week));
        if (deaths < SuspectedRise.MIN_INSTALLS) {
            return List.of();
        }
        lastOfApp.values().removeIf(search -> !search.isRecent(now));
        Search last = lastOfApp.get(app.number());
        if (last == null || Math.abs(deaths - last.deaths()) >= SuspectedRise.MIN_INSTALLS) {
            Set<String> listed = new HashSet<>();
            last = new Search(
                    now,
                    deaths,
                    incidents.find(week).stream()
                            .filter(incident -> incident.ongoing() && listed.add(incident.what()))
                            .toList());
            lastOfApp.put(app.number(), last);
        }
        return last.ongoing();
    }
}
