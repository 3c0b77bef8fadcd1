package dev.headroom.steering;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.apps.App;
import dev.headroom.http.Refusal;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/apps/{app}/sdk-settings")
@Tag(name = "Apps and access")
class SdkSettingsResource {
    /** The settings as they are sent, where any may be left out. */
    record NewSdkSettings(
            @Nullable Boolean enabled,
            @Nullable Double sampleRate,
            @Nullable Boolean heapGraphs) {}

    private final SdkSettingsStore store;
    private final Steering steering;

    SdkSettingsResource(SdkSettingsStore store, Steering steering) {
        this.store = store;
        this.steering = steering;
    }

    @Operation(summary = "What the answer to a batch tells the app's SDK")
    @GetMapping
    SdkSettings sdkSettings(App app) {
        return store.of(app);
    }

    @Operation(
            summary = "Turn the SDK or its heap graphs off, or put a ceiling on its sampleRate."
                    + " A field that is left out returns to its default")
    @PutMapping
    SdkSettings setSdkSettings(App app, @RequestBody NewSdkSettings body) {
        Double rate = body.sampleRate();
        if (rate != null && !(rate >= 0 && rate <= 1)) {
            throw Refusal.badRequest("sampleRate must be from 0 to 1, or null for the app's own.");
        }
        var settings = new SdkSettings(
                requireNonNullElse(body.enabled(), true), rate, requireNonNullElse(body.heapGraphs(), true));
        store.save(app, settings);
        steering.readSettings();
        return settings;
    }
}
