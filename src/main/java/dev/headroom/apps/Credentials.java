package dev.headroom.apps;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.headroom.database.Pool;
import dev.headroom.http.Refusal;
import dev.headroom.http.Text;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** Makes, revokes and recognises keys and tokens. */
@Component
public class Credentials {
    private static final String BEARER = "Bearer ";

    private final CredentialRepository rows;
    private final Apps apps;
    private final ConfiguredTokens configured;
    private final Clock clock;
    private final LoadingCache<String, Optional<Caller>> callers;

    Credentials(CredentialRepository rows, Apps apps, ConfiguredTokens configured, Clock clock) {
        this.rows = rows;
        this.apps = apps;
        this.configured = configured;
        this.clock = clock;
        // A revocation reaches other replicas at the next refresh. A refresh that fails keeps the old answer, so
        // Prometheus can still read process metrics while the database is away.
        callers = Caffeine.newBuilder()
                .maximumSize(10_000)
                .refreshAfterWrite(Duration.ofSeconds(2))
                .expireAfterWrite(Duration.ofHours(1))
                .executor(Runnable::run)
                .build(hash -> Pool.CREDENTIALS.serve(() -> lookUp(hash)));
    }

    /** Whose key or token a request carries. Refuses it with a 401 if there is none, or an unknown one. */
    public Caller identify(HttpServletRequest request) {
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            throw new Refusal(HttpStatus.UNAUTHORIZED, "Send a key or token as Authorization: Bearer <token>.");
        }
        String hash = Secrets.hash(header.substring(BEARER.length()).strip());
        Caller known = configured.find(hash);
        return known != null
                ? known
                : callers.get(hash)
                        .orElseThrow(() ->
                                new Refusal(HttpStatus.UNAUTHORIZED, "The key or token is unknown, or was revoked."));
    }

    /** A new ingest key for the app or, without an app, a read token. */
    public Credential create(@Nullable App app, @Nullable String name) {
        return create(app, name, null);
    }

    /** With a role, it is a token for the app. */
    Credential create(@Nullable App app, @Nullable String name, @Nullable Role role) {
        if (name != null && name.length() > Text.MAX_NAME) {
            throw Refusal.badRequest("name is over " + Text.MAX_NAME + " characters.");
        }
        var row = new CredentialRow();
        row.appId = app == null ? null : app.id();
        row.role = role;
        row.name = name == null ? null : Text.name(name);
        String secret = Secrets.create(row.kind().prefix);
        row.sha256 = Secrets.hash(secret);
        row.lastFour = secret.substring(secret.length() - 4);
        row.createdAt = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        return rows.save(row).toCredential(secret);
    }

    /** The app is null for read tokens, which are for all. */
    List<Credential> list(CredentialKind kind, @Nullable App app) {
        return rows.findByAppIdOrderByCreatedAt(app == null ? null : app.id()).stream()
                .filter(row -> row.kind() == kind)
                .map(row -> row.toCredential(null))
                .toList();
    }

    void revoke(CredentialKind kind, @Nullable App app, UUID id) {
        if (list(kind, app).stream().noneMatch(credential -> credential.id().equals(id))) {
            throw Refusal.notFound("There is no " + kind.noun + " " + id + ".");
        }
        rows.deleteById(id);
        forget();
    }

    /** Makes a change to an app or a credential hold at once on this replica. */
    public void forget() {
        callers.invalidateAll();
    }

    private Optional<Caller> lookUp(String hash) {
        return rows.findBySha256(hash).flatMap(row -> {
            String id = row.id.toString();
            if (row.appId != null && row.role == null) {
                return apps.find(row.appId).map(app -> new Caller(id, row.name, List.of(), app));
            }
            var grant = new Grant(requireNonNullElse(row.role, Role.VIEWER), row.appId);
            return Optional.of(new Caller(id, row.name, List.of(grant), null));
        });
    }
}
