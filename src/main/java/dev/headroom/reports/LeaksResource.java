package dev.headroom.reports;

import dev.headroom.apps.App;
import dev.headroom.grouping.Grouper;
import dev.headroom.http.Text;
import dev.headroom.leaks.LeakGroup;
import dev.headroom.leaks.LeakTriage;
import dev.headroom.query.Parameters;
import dev.headroom.query.Query;
import dev.headroom.triage.TriageChange;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.util.Locale;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/apps/{app}/leaks")
@Tag(name = "Leaks")
class LeaksResource {
    private final Leaks leaks;
    private final LeakTriage triage;
    private final Grouper grouper;
    private final Clock clock;

    LeaksResource(Leaks leaks, LeakTriage triage, Grouper grouper, Clock clock) {
        this.leaks = leaks;
        this.triage = triage;
        this.grouper = grouper;
        this.clock = clock;
    }

    @Operation(summary = "Leak groups, most harmful first, and the latest fixes")
    @GetMapping
    @Report("limit: Groups, up to 1000. Default: 100")
    Leaks.LeakRanking leaks(App app, HttpServletRequest request) {
        var parameters = new Parameters(request);
        int limit = parameters.integer("limit", 1, 1000, Leaks.DEFAULT_LIMIT);
        Query query = parameters.query(app, clock.instant());
        grouper.awaitFresh(app.number());
        return leaks.ranking(query, limit);
    }

    @Operation(summary = "One group with a trace, by its signature, a former one or any of LeakCanary's")
    @GetMapping("/{signature}")
    @Report
    Leaks.LeakDetail leak(App app, @PathVariable String signature, HttpServletRequest request) {
        Query query = new Parameters(request).query(app, clock.instant());
        grouper.awaitFresh(app.number());
        return leaks.detail(query, Text.name(signature));
    }

    @Operation(summary = "Mark a group open, resolved or ignored, or give it a note or a ticket")
    @PutMapping("/{signature}/status")
    LeakGroup setStatus(App app, @PathVariable String signature, @RequestBody TriageChange change) {
        // What has arrived by now came before the fix.
        grouper.awaitFresh(app.number());
        return triage.change(app, Text.name(signature).toLowerCase(Locale.ROOT), change);
    }
}
