package dev.headroom.findings;

import dev.headroom.findings.Finding.Severity;
import dev.headroom.incidents.Incident;
import dev.headroom.incidents.Incidents;
import dev.headroom.query.Query;
import java.util.List;
import org.springframework.stereotype.Component;

/** Deaths that rose above the app's own history. Something changed, so it comes before all that has always been so. */
@Component
class IncidentRules implements RuleSet {
    private final Incidents incidents;

    IncidentRules(Incidents incidents) {
        this.incidents = incidents;
    }

    @Override
    public List<Finding> find(Query query, List<FleetSlice> classes) {
        FleetSlice fleet = FleetSlice.fleet(classes, query);
        return Incidents.worstOfEachSlice(incidents.find(query)).stream()
                .map(incident -> finding(fleet, incident))
                .toList();
    }

    private static Finding finding(FleetSlice fleet, Incident incident) {
        String title = (incident.ongoing() ? "Deaths are up" : "Deaths were up")
                + (incident.everywhere() ? " " : ": ")
                + incident.what();
        return fleet.finding(FindingKind.INCIDENT, Severity.HIGH, title)
                .about(incident.what())
                .concerns(incident.deaths())
                .summary("%s", incident.summary())
                .evidence("deaths", incident.deaths())
                .link(incident.link())
                .remedy(remedy(incident));
    }

    private static String remedy(Incident incident) {
        if (!incident.ongoing()) {
            return "It is over. Find what changed at its start and at its end, so that it does not come back.";
        }
        if (incident.rollout() != null) {
            return "Halt that rollout, and compare it with what came before. The dead sessions show where the heap grew.";
        }
        return incident.everywhere()
                ? "No version or device stands out, so look at what reached everybody then: a server's answers, a flag or content."
                : "Look at what changed for these sessions then: a flag, a server's answers, content or a system update. The dead sessions show where the heap grew.";
    }
}
