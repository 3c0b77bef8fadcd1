package dev.headroom.reports;

import dev.headroom.apps.App;
import dev.headroom.rollup.Parameters;
import dev.headroom.rollup.Query;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/apps/{app}/leaks")
@Tag(name = "Leaks")
class LeaksResource {
    record LeakList(Instant from, Instant to, List<Leak> leaks) {}

    private final Leaks leaks;
    private final Clock clock;

    LeaksResource(Leaks leaks, Clock clock) {
        this.leaks = leaks;
        this.clock = clock;
    }

    @Operation(summary = "Leak groups, worst first")
    @GetMapping
    @Report
    LeakList leaks(App app, HttpServletRequest request) {
        Query query = new Parameters(request).query(app, clock.instant());
        return new LeakList(query.window().from(), query.window().to(), leaks.ranked(query));
    }

    @Operation(summary = "One group with a trace, by its signature or any of its LeakCanary signatures")
    @GetMapping("/{signature}")
    @Report
    Leaks.Detail leak(App app, @PathVariable String signature, HttpServletRequest request) {
        return leaks.detail(new Parameters(request).query(app, clock.instant()), signature);
    }
}
