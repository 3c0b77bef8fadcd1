package dev.headroom.reports;

import dev.headroom.apps.App;
import dev.headroom.leaks.TracesByBuild;
import dev.headroom.mappings.Mappings;
import dev.headroom.ooms.StacksByBuild;
import dev.headroom.query.Parameters;
import dev.headroom.query.Query;
import dev.headroom.releases.Build;
import dev.headroom.releases.BuildReports;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Leaks")
class UnmappedBuildsResource {
    private static final Duration WINDOW = Duration.ofDays(30);

    /** Of those with stacks, and of those with traces. Anybody can make up versions. */
    private static final int BUSIEST_BUILDS = 100;

    record UnmappedBuilds(Instant from, Instant to, List<BuildReports> builds) {}

    private final StacksByBuild stacks;
    private final TracesByBuild traces;
    private final Mappings mappings;
    private final Clock clock;

    UnmappedBuildsResource(StacksByBuild stacks, TracesByBuild traces, Mappings mappings, Clock clock) {
        this.stacks = stacks;
        this.traces = traces;
        this.mappings = mappings;
        this.clock = clock;
    }

    @Operation(
            summary =
                    "The builds that have reported stacks or leak traces and have no mapping, over 30 days by default")
    @GetMapping("/api/v1/apps/{app}/unmapped-builds")
    @Report
    UnmappedBuilds unmappedBuilds(App app, HttpServletRequest request) {
        Query query = new Parameters(request).query(app, clock.instant(), WINDOW, List.of());
        Map<Build, BuildReports> reported = new LinkedHashMap<>();
        Stream.concat(stacks.count(query, BUSIEST_BUILDS).stream(), traces.count(query, BUSIEST_BUILDS).stream())
                .forEach(some -> reported.merge(
                        new Build(app.number(), some.version(), some.build()), some, BuildReports::plus));
        reported.keySet().removeIf(mappings::hasOneFor);
        return new UnmappedBuilds(
                query.window().from(),
                query.window().to(),
                reported.values().stream()
                        .sorted(Comparator.comparingLong(BuildReports::reports).reversed())
                        .toList());
    }
}
