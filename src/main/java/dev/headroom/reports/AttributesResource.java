package dev.headroom.reports;

import dev.headroom.apps.App;
import dev.headroom.http.Refusal;
import dev.headroom.query.Dimension;
import dev.headroom.query.Parameters;
import dev.headroom.query.Query;
import dev.headroom.rollup.AdmittedValues;
import dev.headroom.rollup.Cap;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.time.Instant;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Reports")
class AttributesResource {
    record AttributeKeys(Instant from, Instant to, Set<String> keys) {}

    private final AdmittedValues admitted;
    private final Clock clock;

    AttributesResource(AdmittedValues admitted, Clock clock) {
        this.admitted = admitted;
        this.clock = clock;
    }

    @Operation(
            summary =
                    "The keys of the attributes that sessions had on the window's days. Each is a dimension, attribute.KEY")
    @GetMapping("/api/v1/apps/{app}/attributes")
    @Report
    AttributeKeys attributes(App app, HttpServletRequest request) {
        Query query = new Parameters(request).query(app, clock.instant());
        if (!query.filters().isEmpty()) {
            throw Refusal.badRequest("The keys are known only for the whole app. Leave out the filters.");
        }
        Set<String> keys = new TreeSet<>();
        admitted.byDay(app, query.window(), Cap.ATTRIBUTE_KEY).values().forEach(keys::addAll);
        keys.remove(Dimension.OTHER);
        return new AttributeKeys(query.window().from(), query.window().to(), keys);
    }
}
