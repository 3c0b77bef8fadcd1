package dev.headroom.incidents;

import dev.headroom.apps.App;
import dev.headroom.query.Parameters;
import dev.headroom.query.Query;
import dev.headroom.reports.Answers;
import dev.headroom.reports.Report;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/apps/{app}")
@Tag(name = "Advice")
class IncidentsResource {
    record IncidentList(Instant from, Instant to, List<Incident> incidents) {}

    private final Incidents incidents;
    private final Answers answers;
    private final Clock clock;

    IncidentsResource(Incidents incidents, Answers answers, Clock clock) {
        this.incidents = incidents;
        this.answers = answers;
        this.clock = clock;
    }

    @Operation(summary = "When and where deaths rose above what the app's history and traffic predict, worst first")
    @GetMapping("/incidents")
    @Report
    Answers.WithLeftOut<IncidentList> incidents(App app, HttpServletRequest request) {
        Query query = new Parameters(request).ungroupedQuery(app, clock.instant());
        return answers.of(
                query, new IncidentList(query.window().from(), query.window().to(), incidents.find(query)));
    }
}
