package dev.headroom.reports;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.headroom.apps.App;
import dev.headroom.query.Parameters;
import dev.headroom.query.Query;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Reports")
class PlayResource {
    /** {@code estimate} is always true: only Play knows the figures that it judges by. */
    record PlayAnswer(@JsonUnwrapped Answer<PlayLimits.Standing> answer, PlaySettings.Table table, boolean estimate) {}

    private final PlayLimits limits;
    private final PlaySettings settings;
    private final Answers answers;
    private final Clock clock;

    PlayResource(PlayLimits limits, PlaySettings settings, Answers answers, Clock clock) {
        this.limits = limits;
        this.settings = settings;
        this.answers = answers;
        this.clock = clock;
    }

    @Operation(
            summary = "An estimate of the p90 of anonymous memory beside Google Play's limits, over 28 days by default")
    @GetMapping("/api/v1/apps/{app}/play-limits")
    @Report("table: `app` or `game`. Default: `app`, unless headroom.play.games lists the app")
    PlayAnswer playLimits(App app, HttpServletRequest request) {
        var parameters = new Parameters(request);
        PlaySettings.Table table = parameters.choice("table", settings.tableOf(app));
        Query query = parameters.query(app, clock.instant(), PlayLimits.WINDOW, List.of());
        return new PlayAnswer(answers.ofGroups(query, limits.standings(query, table)), table, true);
    }
}
