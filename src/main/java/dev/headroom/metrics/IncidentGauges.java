package dev.headroom.metrics;

import dev.headroom.apps.App;
import dev.headroom.incidents.Incident;
import dev.headroom.incidents.Incidents;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Component;

/** One app's gauges on the incidents that are going on. */
@Component
class IncidentGauges {
    private final Incidents incidents;

    IncidentGauges(Incidents incidents) {
        this.incidents = incidents;
    }

    void addTo(Scrape scrape, App app, Instant now) {
        List<Incident> ongoing = incidents.ongoing(app, now);
        scrape.gauge("incidents", "Rises in deaths that are going on", ongoing.size());
        for (Incident incident : ongoing) {
            Scrape own = scrape.with("where", incident.what());
            own.gauge("incident.deaths", "OOMs and kills in the incident so far", incident.deaths());
            own.gauge(
                    "incident.expected.deaths",
                    "The deaths that history predicts for an incident's sessions",
                    incident.expected());
            own.gauge(
                    "incident.start.time.seconds",
                    "When an incident began, in seconds since the epoch",
                    incident.since().getEpochSecond());
        }
    }
}
