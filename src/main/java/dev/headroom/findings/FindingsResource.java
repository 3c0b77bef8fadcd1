package dev.headroom.findings;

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
class FindingsResource {
    record FindingList(Instant from, Instant to, List<Finding> findings) {}

    private final Findings findings;
    private final Answers answers;
    private final Clock clock;

    FindingsResource(Findings findings, Answers answers, Clock clock) {

        this.findings = findings;
        this.answers = answers;
        this.clock = clock;
    }

    @Operation(summary = "What to fix first on each device class, with evidence and a remedy")
    @GetMapping("/findings")
    @Report
    Answers.WithLeftOut<FindingList> findings(App app, HttpServletRequest request) {
        Query query = new Parameters(request).query(app, clock.instant()).requireByDeviceClass();
        return answers.of(
                query, new FindingList(query.window().from(), query.window().to(), findings.ranked(query)));
    }
}
