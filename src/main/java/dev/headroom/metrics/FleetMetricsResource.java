package dev.headroom.metrics;

import dev.headroom.apps.Apps;
import dev.headroom.apps.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Prometheus")
class FleetMetricsResource {
    private final Apps apps;
    private final FleetReader reader;

    FleetMetricsResource(Apps apps, FleetReader reader) {
        this.apps = apps;
        this.reader = reader;
    }

    /** Everything is read before anything is written, so a database failure fails the scrape and exports no zeros. */
    @Operation(summary = "Fleet gauges of the apps that the caller may see, the same on every replica")
    @ApiResponse(
            responseCode = "200",
            description = "Prometheus's text format",
            content = @Content(mediaType = "text/plain"))
    @GetMapping("/metrics/fleet")
    void scrape(@AuthenticationPrincipal Caller caller, HttpServletResponse response) throws IOException {
        List<PackedGauges> gauges = reader.read(apps.seenBy(caller), FleetReader.PATIENCE, FleetReader.LONGEST_WAIT);
        response.setContentType("text/plain; version=0.0.4; charset=utf-8");
        PackedGauges.write(gauges, response.getOutputStream());
    }
}
