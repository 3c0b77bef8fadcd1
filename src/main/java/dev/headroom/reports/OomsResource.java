package dev.headroom.reports;

import dev.headroom.apps.App;
import dev.headroom.grouping.Grouper;
import dev.headroom.ooms.OomGroups;
import dev.headroom.query.Parameters;
import dev.headroom.query.Query;
import dev.headroom.telemetry.OomKind;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Reports")
class OomsResource {

    private final OomGroups ooms;
    private final Answers answers;
    private final Grouper grouper;
    private final Clock clock;

    OomsResource(OomGroups ooms, Answers answers, Grouper grouper, Clock clock) {
        this.ooms = ooms;
        this.answers = answers;
        this.grouper = grouper;
        this.clock = clock;
    }

    @Operation(summary = "OutOfMemoryErrors by kind, and by stack where the stack is to blame, else by screen")
    @GetMapping("/api/v1/apps/{app}/ooms")
    @Report({"kind: Only this kind, as in large_allocation", "limit: Groups, up to 500. Default: 50"})
    Answers.WithLeftOut<OomGroups.OomRanking> ooms(App app, HttpServletRequest request) {
        var parameters = new Parameters(request);
        OomKind kind = parameters.choice("kind", OomKind.class);
        int limit = parameters.integer("limit", 1, 500, 50);
        Query query = parameters.query(app, clock.instant());
        grouper.awaitFresh(app.number());
        return answers.of(query, ooms.ranking(query, kind, limit));
    }
}
