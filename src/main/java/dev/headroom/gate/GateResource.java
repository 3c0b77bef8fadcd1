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
import java.util.Set;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/apps/{app}")
@Tag(name = "Advice")
class GateResource {
    private static final int MAX_SETTLE_HOURS = 720;
    private static final String BY =
            "by: What tells releases apart: appVersion, build or attribute.KEY. Default: appVersion";

    private final ReleaseComparisons comparisons;
    private final Releases releases;
    private final Clock clock;

    GateResource(ReleaseComparisons comparisons, Releases releases, Clock clock) {
        this.comparisons = comparisons;
        this.releases = releases;
        this.clock = clock;
    }

    @Operation(summary = "Whether a release may roll out: its OOMs, kills and peaks against another's, like for like")
    @GetMapping("/release-comparison")
    @Report({
        "baseline: The release to compare with. Required",
        "candidate: The release to judge. Required",
        BY,
        "settleHours: Leaves out sessions younger than this. Default: 6",
        "tolerance: How much worse a passing candidate may be. Default: 0.2, which is 20%",
        "minEffect: How much worse a failing candidate must look. Default: 0.1, or the tolerance if that is less",
        "floor: A rate of OOMs or kills that is surely below this passes. Default: 0.001"
    })
    ReleaseComparison releaseComparison(App app, HttpServletRequest request) {
        var parameters = new Parameters(request);
        Dimension by = by(parameters);
        String baseline = parameters.text("baseline");
        String candidate = parameters.text("candidate");
        int settleHours = parameters.integer("settleHours", 0, MAX_SETTLE_HOURS, (int) Answer.SETTLING.toHours());
        Thresholds thresholds = thresholds(parameters);
        Instant now = clock.instant();
        Query query = parameters.query(app, now).requireByDeviceClass();
        if (baseline == null || baseline.isEmpty() || candidate == null || candidate.isEmpty()) {
            throw Refusal.badRequest("Name both versions, as in baseline=8.3.0&candidate=8.4.0.");
        }
        if (baseline.equals(candidate)) {
            throw Refusal.badRequest("baseline and candidate are both '" + baseline + "'. Name two versions.");
        }
        if (query.filters().containsKey(by)) {
            throw Refusal.badRequest("baseline and candidate choose the " + by + ". Leave out " + by + ".");
        }
        return comparisons.compare(query, new Question(by, baseline, candidate, settleHours, thresholds), now);
    }

    @Operation(
            summary = "The releases that have run, newest first, with the one rolling out and the one that it replaces")
    @GetMapping("/releases")
    @Report({BY, "candidate: The release to find a baseline for. Default: the one that is rolling out"})
    Releases.ReleaseList releases(App app, HttpServletRequest request) {
        var parameters = new Parameters(request);
        Dimension by = by(parameters);
        String candidate = parameters.text("candidate");
        return releases.list(parameters.query(app, clock.instant()).requireByDeviceClass(), by, candidate);
    }

    private static Dimension by(Parameters parameters) {
        String label = requireNonNullElse(parameters.text("by"), Dimension.APP_VERSION.label());
        return Dimension.named(label)
                .filter(by -> by.isAttribute()
                        || Set.of(Dimension.APP_VERSION, Dimension.BUILD).contains(by))
                .orElseThrow(
                        () -> Refusal.badRequest("by takes appVersion, build or attribute.KEY, not '" + label + "'."));
    }

    private static Thresholds thresholds(Parameters parameters) {
        Thresholds standard = Thresholds.DEFAULT;
        double tolerance = requireNonNullElse(parameters.decimal("tolerance", 0.01, 4), standard.tolerance());
        // Were it above the tolerance, a release between the two could neither pass nor fail.
        double minEffect =
                requireNonNullElse(parameters.decimal("minEffect", 0, 4), Math.min(standard.minEffect(), tolerance));
        return new Thresholds(
                tolerance, minEffect, requireNonNullElse(parameters.decimal("floor", 0, 0.1), standard.floor()));
    }
}
