package dev.headroom.reports;

import dev.headroom.apps.App;
import dev.headroom.http.Refusal;
import dev.headroom.query.Parameters;
import dev.headroom.telemetry.OomKind;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Reports")
class OomsResource {
    private final Ooms ooms;
    private final Clock clock;

    OomsResource(Ooms ooms, Clock clock) {
        this.ooms = ooms;
        this.clock = clock;
    }

    @Operation(summary = "OutOfMemoryErrors by kind and screen, and by stack where the stack is to blame")
    @GetMapping("/api/v1/apps/{app}/ooms")
    @Report({"kind: Only this kind, as in large_allocation", "limit: Groups, up to 500. Default: 50"})
    Ooms.Ranking ooms(App app, HttpServletRequest request) {
        var parameters = new Parameters(request);
        String kind = parameters.text("kind");
        int limit = parameters.integer("limit", 1, 500, Ooms.DEFAULT_LIMIT);
        return ooms.ranking(parameters.query(app, clock.instant()), kind == null ? null : kind(kind), limit);
    }

    private static OomKind kind(String label) {
        try {
            return OomKind.of(label);
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest("kind takes one of " + List.of(OomKind.values()) + ", not '" + label + "'.");
        }
    }
}
