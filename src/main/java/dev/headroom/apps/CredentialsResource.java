package dev.headroom.apps;

import dev.headroom.http.Refusal;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "Apps and access")
class CredentialsResource {
    record NewCredential(@Nullable String name) {}

    record NewToken(
            @Nullable String name,

            @Schema(
                    allowableValues = {"viewer", "maintainer"},
                    requiredMode = Schema.RequiredMode.REQUIRED)
            @Nullable
            String role) {}

    record KeyList(List<Credential> keys) {}

    record TokenList(List<Credential> tokens) {}

    record ReadTokenList(List<Credential> readTokens) {}

    private final Credentials credentials;

    CredentialsResource(Credentials credentials) {
        this.credentials = credentials;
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
        return new KeyList(credentials.list(CredentialKind.INGEST_KEY, app));
    }

    @Operation(summary = "Revoke an ingest key")
    @DeleteMapping("/apps/{app}/keys/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void revokeKey(App app, @PathVariable UUID id) {
        credentials.revoke(CredentialKind.INGEST_KEY, app, id);
    }

    @Operation(summary = "Make a token for this app alone")
    @PostMapping("/apps/{app}/tokens")
    @ResponseStatus(HttpStatus.CREATED)
    Credential createToken(App app, @RequestBody NewToken body) {
        // An admin's token could make further tokens, and so outlive its own revocation.
        Role role = Role.named(body.role())
                .filter(named -> named != Role.ADMIN)
                .orElseThrow(() -> Refusal.badRequest("role must be viewer or maintainer."));
        return credentials.create(app, body.name(), role);
    }

    @Operation(summary = "List an app's tokens")
    @GetMapping("/apps/{app}/tokens")
    TokenList listTokens(App app) {
        return new TokenList(credentials.list(CredentialKind.APP_TOKEN, app));
    }

    @Operation(summary = "Revoke an app's token")
    @DeleteMapping("/apps/{app}/tokens/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void revokeToken(App app, @PathVariable UUID id) {
        credentials.revoke(CredentialKind.APP_TOKEN, app, id);
    }

    @Operation(summary = "Make a read token, which views every app")
    @PostMapping("/read-tokens")
    @ResponseStatus(HttpStatus.CREATED)
    Credential createReadToken(@RequestBody(required = false) @Nullable NewCredential body) {
        return credentials.create(null, body == null ? null : body.name());
    }

    @Operation(summary = "List the read tokens")
    @GetMapping("/read-tokens")
    ReadTokenList listReadTokens() {
        return new ReadTokenList(credentials.list(CredentialKind.READ_TOKEN, null));
    }

    @Operation(summary = "Revoke a read token")
    @DeleteMapping("/read-tokens/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void revokeReadToken(@PathVariable UUID id) {
        credentials.revoke(CredentialKind.READ_TOKEN, null, id);
    }
}
