package dev.headroom.steering;

import dev.headroom.apps.App;
import dev.headroom.apps.Caller;
import dev.headroom.ingest.RateLimits;
import dev.headroom.ingest.json.SdkInstructions;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/**
 * How an SDK that was turned off or sampled out learns that it may come back. A batch would not do for that, since it
 * would count as a session whose death is never reported.
 */
@RestController
@Tag(name = "Ingest")
class SdkInstructionsResource {
    /** In the shape of the answer to a batch. */
    record SdkInstructionsAlone(SdkInstructions sdk) {}

    private final Steering steering;
    private final RateLimits rateLimits;

    SdkInstructionsResource(Steering steering, RateLimits rateLimits) {
        this.steering = steering;
        this.rateLimits = rateLimits;
    }

    @Operation(summary = "Whether the SDK may run, and at what rate, for an install that sends no batch (ingest key)")
    @GetMapping("/api/v1/sdk-instructions")
    SdkInstructionsAlone sdkInstructions(@AuthenticationPrincipal Caller caller) {
        App app = caller.ingestApp();
        rateLimits.check(app);
        return new SdkInstructionsAlone(steering.instructionsForSilent(app));
    }
}
