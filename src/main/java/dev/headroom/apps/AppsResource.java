package dev.headroom.apps;

import static java.util.Objects.requireNonNull;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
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

    record NewCredential(@Nullable String name) {}

    record KeyList(List<Credential> keys) {}

    record TokenList(List<Credential> readTokens) {}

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

    @Operation(summary = "List the apps")
    @GetMapping("/apps")
    AppList listApps() {
        return new AppList(apps.all());
    }

    @Operation(summary = "Set an app's rate limit on each replica; null restores the default")
    @PutMapping("/apps/{app}/rate-limit")
    App setRateLimit(App app, @RequestBody RateLimit body) {
        App changed = apps.setRateLimit(app, body.batchesPerSecond());
        credentials.forget();
        return changed;
    }

    @Operation(summary = "Make an ingest key")
    @PostMapping("/apps/{app}/keys")
    @ResponseStatus(HttpStatus.CREATED)
    Credential createKey(App app, @RequestBody(required = false) @Nullable NewCredential body) {
        return credentials.create(app, body == null ? null : body.name());
    }

    @Operation(summary = "List an app's ingest keys")
    @GetMapping("/apps/{app}/keys")
    KeyList listKeys(App app) {
        return new KeyList(credentials.list(app));
    }

    @Operation(summary = "Revoke an ingest key")
    @DeleteMapping("/apps/{app}/keys/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void revokeKey(App app, @PathVariable UUID id) {
        credentials.revoke(app, id);
    }

    @Operation(summary = "Make a read token")
    @PostMapping("/read-tokens")
    @ResponseStatus(HttpStatus.CREATED)
    Credential createReadToken(@RequestBody(required = false) @Nullable NewCredential body) {
        return credentials.create(null, body == null ? null : body.name());
    }

    @Operation(summary = "List the read tokens")
    @GetMapping("/read-tokens")
    TokenList listReadTokens() {
        return new TokenList(credentials.list(null));
    }

    @Operation(summary = "Revoke a read token")
    @DeleteMapping("/read-tokens/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void revokeReadToken(@PathVariable UUID id) {
        credentials.revoke(null, id);
    }
}
