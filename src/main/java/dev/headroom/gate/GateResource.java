package dev.headroom.gate;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.apps.App;
import dev.headroom.http.Refusal;
import dev.headroom.query.Dimension;
import dev.headroom.query.Parameters;
import dev.headroom.query.Query;
import dev.headroom.reports.Answer;
import dev.headroom.reports.Report;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.time.Instant;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/apps/{app}")
@Tag(name = "Advice")
class GateResource {
    private static final int MAX_SETTLE_HOURS = 720;
    private static final double DEFAULT_TOLERANCE = 0.2;

    private final ReleaseComparisons releases;

    private final Clock clock;

    GateResource(ReleaseComparisons releases, Clock clock) {
        this.releases = releases;

        this.clock = clock;
    }

    @Operation(summary = "Whether a release may roll out: its OOM rate against another's, like for like")
    @GetMapping("/release-comparison")
    @Report({
        "baseline: The version to compare with. Required",
        "candidate: The version to judge. Required",
        "settleHours: Leaves out sessions younger than this. Default: 6",
        "tolerance: How much worse a passing candidate may be. Default: 0.2, which is 20%"
    })
    ReleaseComparison releaseComparison(App app, HttpServletRequest request) {
        var parameters = new Parameters(request);
        String baseline = parameters.text("baseline");
        String candidate = parameters.text("candidate");
        int settleHours = parameters.integer("settleHours", 0, MAX_SETTLE_HOURS, (int) Answer.SETTLING.toHours());
        double tolerance = requireNonNullElse(parameters.decimal("tolerance", 0.01, 4), DEFAULT_TOLERANCE);
        Instant now = clock.instant();
        Query query = parameters.query(app, now).requireByDeviceClass();
        if (baseline == null || baseline.isEmpty() || candidate == null || candidate.isEmpty()) {
            throw Refusal.badRequest("Name both versions, as in baseline=8.3.0&candidate=8.4.0.");
        }
        if (baseline.equals(candidate)) {
            throw Refusal.badRequest("baseline and candidate are both '" + baseline + "'. Name two versions.");
        }
        if (query.filters().containsKey(Dimension.APP_VERSION)) {
            throw Refusal.badRequest("baseline and candidate choose the versions. Leave out appVersion.");
        }
        return releases.compare(query, new ReleaseComparisons.Question(baseline, candidate, settleHours, tolerance), now);
    }
}
