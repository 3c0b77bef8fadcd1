package dev.headroom.metrics;

import dev.headroom.apps.Apps;
import dev.headroom.http.Reply;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Prometheus")
class FleetMetricsResource {
    private final Apps apps;
    private final FleetGauges gauges;
    private final Clock clock;

    FleetMetricsResource(Apps apps, FleetGauges gauges, Clock clock) {
        this.apps = apps;
        this.gauges = gauges;
        this.clock = clock;
    }

    /** Everything is read before anything is written, so a database failure fails the scrape and exports no zeros. */
    @Operation(summary = "Fleet gauges from the database, the same on every replica")
    @GetMapping("/metrics/fleet")
    void scrape(HttpServletResponse response) throws IOException {
        var scrape = new Scrape();
        Instant now = clock.instant();
        apps.all().forEach(app -> gauges.addTo(scrape, app, now));
        new Reply(200, "text/plain; version=0.0.4; charset=utf-8", scrape.text()).writeTo(response);
    }
}
