package dev.headroom.reports;

import dev.headroom.apps.App;
import dev.headroom.discards.Discard;
import dev.headroom.discards.DiscardTable;
import dev.headroom.leaks.LeakCaps;
import dev.headroom.query.Parameters;
import dev.headroom.query.Window;
import dev.headroom.rollup.AdmittedValues;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Reports")
class DiscardsResource {
    /**
     * @param cappedDimensions those of which some values were counted as {@code other} in the last week
     * @param fullLeakCaps whether the app has as many leak groups as it may, or a group as many versions
     */
    record DiscardList(List<Discard> discards, List<CappedDimension> cappedDimensions, LeakCaps.Full fullLeakCaps) {}

    /** {@code valuesPerDay} get in whatever their traffic. */
    record CappedDimension(String dimension, int valuesPerDay) {}

    private final DiscardTable discards;
    private final AdmittedValues admitted;
    private final LeakCaps leakCaps;
    private final Clock clock;

    DiscardsResource(DiscardTable discards, AdmittedValues admitted, LeakCaps leakCaps, Clock clock) {
        this.discards = discards;
        this.admitted = admitted;
        this.leakCaps = leakCaps;
        this.clock = clock;
    }

    @Operation(summary = "What was refused, rejected, ignored or capped in the last week, and why")
    @GetMapping("/api/v1/apps/{app}/discards")
    DiscardList discards(App app, HttpServletRequest request) {
        new Parameters(request).end();
        List<CappedDimension> capped = admitted.full(app, Window.last(DiscardTable.KEPT_FOR, clock.instant())).stream()
                .sorted()
                .map(cap -> new CappedDimension(cap.toString(), cap.values))
                .toList();
        return new DiscardList(discards.list(app), capped, leakCaps.full(app.number()));
    }
}
