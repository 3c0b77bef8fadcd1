package dev.headroom.reports;

import dev.headroom.apps.App;
import dev.headroom.http.Text;
import dev.headroom.leaks.LeakGroup;
import dev.headroom.leaks.LeakTriage;
import dev.headroom.query.Parameters;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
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
    record NewStatus(@Nullable String status) {}

    private final Leaks leaks;
    private final LeakTriage triage;
    private final Clock clock;

    LeaksResource(Leaks leaks, LeakTriage triage, Clock clock) {
        this.leaks = leaks;
        this.triage = triage;
        this.clock = clock;
    }

    @Operation(summary = "Leak groups, worst first")
    @GetMapping
    @Report("limit: Groups, up to 1000. Default: 100")
    Leaks.Ranking leaks(App app, HttpServletRequest request) {
        var parameters = new Parameters(request);
        int limit = parameters.integer("limit", 1, 1000, Leaks.DEFAULT_LIMIT);
        return leaks.ranking(parameters.query(app, clock.instant()), limit);
    }

    @Operation(summary = "One group with a trace, by its signature or any of its LeakCanary signatures")
    @GetMapping("/{signature}")
    @Report
    Leaks.Detail leak(App app, @PathVariable String signature, HttpServletRequest request) {
        return leaks.detail(new Parameters(request).query(app, clock.instant()), signature);
    }

    @Operation(summary = "Mark a group open, resolved or ignored")
    @PutMapping("/{signature}/status")
    LeakGroup setStatus(App app, @PathVariable String signature, @RequestBody NewStatus body) {
        return triage.mark(app, Text.name(signature).toLowerCase(Locale.ROOT), body.status());
    }
}
