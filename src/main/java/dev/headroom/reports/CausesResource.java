package dev.headroom.reports;

import dev.headroom.apps.App;
import dev.headroom.causes.Cause;
import dev.headroom.causes.CauseRankings;
import dev.headroom.causes.Causes;
import dev.headroom.grouping.Grouper;
import dev.headroom.http.Text;
import dev.headroom.query.Parameters;
import dev.headroom.query.Query;
import dev.headroom.triage.TriageChange;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/apps/{app}/oom-causes")
@Tag(name = "Reports")
class CausesResource {
    private final CauseRankings rankings;
    private final Causes causes;
    private final Grouper grouper;
    private final Clock clock;

    CausesResource(CauseRankings rankings, Causes causes, Grouper grouper, Clock clock) {
        this.rankings = rankings;
        this.causes = causes;
        this.grouper = grouper;
        this.clock = clock;
    }

    @Operation(summary = "The deaths that left a heap graph, by the field that filled the heap, worst first")
    @GetMapping
    @Report("limit: Causes, up to 200. Default: 20")
    CauseRankings.CauseRanking causes(App app, HttpServletRequest request) {
        var parameters = new Parameters(request);
        int limit = parameters.integer("limit", 1, 200, 20);
        Query query = parameters.query(app, clock.instant());
        grouper.awaitFresh(app.number());
        return rankings.ranking(query, limit);
    }

    @Operation(summary = "One cause, with its newest graphs")
    @GetMapping("/{signature}")
    @Report
    CauseRankings.CauseDetail cause(App app, @PathVariable String signature, HttpServletRequest request) {
        Query query = new Parameters(request).query(app, clock.instant());
        grouper.awaitFresh(app.number());
        return rankings.detail(query, Text.name(signature));
    }

    @Operation(summary = "Mark a cause open, resolved or ignored, or give it a note or a ticket")
    @PutMapping("/{signature}/status")
    Cause setCauseStatus(App app, @PathVariable String signature, @RequestBody TriageChange change) {
        return causes.change(app, Text.name(signature), change);
    }
}
