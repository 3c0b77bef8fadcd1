package dev.headroom.screens;

import dev.headroom.apps.App;
import dev.headroom.query.Parameters;
import dev.headroom.query.Query;
import dev.headroom.reports.Answer;
import dev.headroom.reports.Answers;
import dev.headroom.reports.Report;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/apps/{app}")
@Tag(name = "Reports")
class ScreensResource {

    private final Screens screens;
    private final HeapFloors floors;
    private final Answers answers;
    private final Clock clock;

    ScreensResource(Screens screens, HeapFloors floors, Answers answers, Clock clock) {
        this.screens = screens;
        this.floors = floors;
        this.answers = answers;
        this.clock = clock;
    }

    @Operation(
            summary =
                    "Screens by the memory that a visit leaves behind, from a sample. Without groupBy, over the whole fleet")
    @GetMapping("/screens")
    @Report
    Answers.WithLeftOut<Screens.Ranking> screens(App app, HttpServletRequest request) {
        Query query = new Parameters(request).query(app, clock.instant(), Parameters.DEFAULT_LENGTH, List.of());
        return answers.of(query, screens.ranking(query));
    }

    @Operation(summary = "Whether the heap's floor rises as sessions age, from a sample of each device class")
    @GetMapping("/heap-floor")
    @Report
    Answer<HeapFloor> heapFloor(App app, HttpServletRequest request) {
        Query query = new Parameters(request).query(app, clock.instant()).requireByDeviceClass();
        return answers.ofGroups(query, floors.byDeviceClass(query));
    }
}
