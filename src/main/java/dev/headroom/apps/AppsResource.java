package dev.headroom.apps;

import static java.util.Objects.requireNonNull;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "Apps and access")
class AppsResource {
    record NewApp(@Nullable String id) {}

    record CreatedApp(String id, String ingestKey) {}

    record AppList(List<App> apps) {}

    record RateLimit(@Nullable Integer batchesPerSecond) {}

    private final Apps apps;
    private final Credentials credentials;

    AppsResource(Apps apps, Credentials credentials) {
        this.apps = apps;
        this.credentials = credentials;
    }

    @Operation(summary = "Register an app, with its first ingest key")
    @PostMapping("/apps")
    @ResponseStatus(HttpStatus.CREATED)
    @Transactional
    CreatedApp createApp(@RequestBody NewApp body) {
        App app = apps.create(body.id());
        return new CreatedApp(
                app.id(), requireNonNull(credentials.create(app, null).secret()));
    }

    @Operation(summary = "List the apps that the caller may see")
    @GetMapping("/apps")
    AppList listApps(@AuthenticationPrincipal Caller caller) {
        return new AppList(apps.seenBy(caller));
    }

    @Operation(summary = "Set an app's rate limit on each replica; null restores the default")
    @PutMapping("/apps/{app}/rate-limit")
    App setRateLimit(App app, @RequestBody RateLimit body) {
        App changed = apps.setRateLimit(app, body.batchesPerSecond());
        credentials.forget();
        return changed;
    }
}
