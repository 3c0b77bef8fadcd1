package dev.headroom.screens;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.headroom.apps.App;
import dev.headroom.query.Parameters;
import dev.headroom.query.Query;
import dev.headroom.reports.Answer;
import dev.headroom.reports.OomRates;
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
    record ScreenList(@JsonUnwrapped Screens.Ranking ranking, long debugSessionsLeftOut) {}

    private final Screens screens;
    private final HeapFloors floors;
    private final OomRates rates;
    private final Clock clock;

    ScreensResource(Screens screens, HeapFloors floors, OomRates rates, Clock clock) {
        this.screens = screens;
        this.floors = floors;
        this.rates = rates;
        this.clock = clock;
    }

    @Operation(
            summary =
                    "Screens by the memory that a visit leaves behind, from a sample. Without groupBy, over the whole fleet")
    @GetMapping("/screens")
    @Report
    ScreenList screens(App app, HttpServletRequest request) {
        Query query = new Parameters(request).query(app, clock.instant(), Parameters.DEFAULT_LENGTH, List.of());
        return new ScreenList(screens.ranking(query), rates.debugSessionsLeftOut(query));
    }

    @Operation(summary = "Whether the heap's floor rises as sessions age, from a sample of each device class")
    @GetMapping("/heap-floor")
    @Report
    Answer<HeapFloor> heapFloor(App app, HttpServletRequest request) {
        Query query = new Parameters(request).query(app, clock.instant()).requireByDeviceClass();
        return Answer.of(query, rates.debugSessionsLeftOut(query), floors.byDeviceClass(query));
    }
}
