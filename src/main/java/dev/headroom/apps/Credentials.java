package dev.headroom.apps;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.headroom.database.DataFolder;
import dev.headroom.database.Pool;
import dev.headroom.http.Refusal;
import dev.headroom.http.Text;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** Makes, revokes and recognises keys and tokens. Each is 192 random bits, so a plain hash is safe to store. */
@Component
public class Credentials {
    private static final Logger log = LoggerFactory.getLogger(Credentials.class);
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final String BEARER = "Bearer ";
    private static final int SHORTEST_TOKEN = 16;
    private static final int FEWEST_DIFFERENT_CHARACTERS = 6;
    private static final Caller ADMIN = new Caller("admin-token", Caller.Role.ADMIN, null);
    private static final Caller READER = new Caller("read-token", Caller.Role.READ, null);

    private final CredentialRepository rows;
    private final Apps apps;
    private final Clock clock;
    /** The tokens that are settings, by hash. They need no database, and only a restart revokes them. */
    private final Map<String, Caller> configured = new HashMap<>();

    private final LoadingCache<String, Optional<Caller>> callers;

    Credentials(CredentialRepository rows, Apps apps, Clock clock, Environment settings, DataFolder folder)
            throws IOException {
        this.rows = rows;
        this.apps = apps;
        this.clock = clock;
        String adminToken = settings.getProperty("headroom.admin-token", "").strip();
        if (adminToken.isEmpty()) {
            adminToken = folder.secret("admin-token", () -> newSecret("hra_"));
            log.info("The admin token is in {}", folder.resolve("admin-token"));
        }
        configure("The admin token (HEADROOM_ADMIN_TOKEN)", adminToken, ADMIN);
        String readToken = settings.getProperty("headroom.read-token", "").strip();
        if (!readToken.isEmpty()) {
            configure("The read token (HEADROOM_READ_TOKEN)", readToken, READER);
        }
        // A revocation reaches other replicas at the next refresh. A refresh that fails keeps the old answer, so
        // Prometheus can still read process metrics while the database is away.
        callers = Caffeine.newBuilder()
                .maximumSize(10_000)
                .refreshAfterWrite(Duration.ofSeconds(2))
                .expireAfterWrite(Duration.ofHours(1))
                .executor(Runnable::run)
                .build(hash -> Pool.CREDENTIALS.serve(() -> lookUp(hash)));
    }

    /** Who sent a request. Refuses it with a 401 if nobody known did. */
    public Caller identify(HttpServletRequest request) {
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            throw new Refusal(HttpStatus.UNAUTHORIZED, "Send a key or token as Authorization: Bearer <token>.");
        }
        String hash = DigestUtils.sha256Hex(header.substring(BEARER.length()).strip());
        Caller known = configured.get(hash);
        return known != null
                ? known
                : callers.get(hash)
                        .orElseThrow(() ->
                                new Refusal(HttpStatus.UNAUTHORIZED, "The key or token is unknown, or was revoked."));
    }

    /** A new ingest key for the app or, without an app, a read token. */
    public Credential create(@Nullable App app, @Nullable String name) {
        if (name != null && name.length() > Text.MAX_NAME) {
            throw Refusal.badRequest("name is over " + Text.MAX_NAME + " characters.");
        }
        String secret = newSecret(app == null ? "hrr_" : "hri_");
        var row = new CredentialRow();
        row.appId = app == null ? null : app.id();
        row.name = name == null ? null : Text.name(name);
        row.sha256 = DigestUtils.sha256Hex(secret);
        row.lastFour = secret.substring(secret.length() - 4);
        row.createdAt = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        return rows.save(row).toCredential(secret);
    }

    /** The app's ingest keys or, without an app, the read tokens. */
    public List<Credential> list(@Nullable App app) {
        return rows.findByAppIdOrderByCreatedAt(app == null ? null : app.id()).stream()
                .map(row -> row.toCredential(null))
                .toList();
    }

    public void revoke(@Nullable App app, UUID id) {
        if (list(app).stream().noneMatch(credential -> credential.id().equals(id))) {
            throw Refusal.notFound("There is no " + (app == null ? "read token " : "key ") + id + ".");
        }
        rows.deleteById(id);
        forget();
    }

    /** Makes a change to an app or a credential hold at once on this replica. */
    public void forget() {
        callers.invalidateAll();
    }

    /** Anybody who can reach the port may guess, as fast as it answers. */
    private void configure(String setting, String token, Caller caller) {
        if (token.length() < SHORTEST_TOKEN || token.chars().distinct().count() < FEWEST_DIFFERENT_CHARACTERS) {
            throw new IllegalArgumentException(
                    "%s is too easy to guess. It needs %d characters, of which %d differ. Make one with: openssl rand -hex 24"
                            .formatted(setting, SHORTEST_TOKEN, FEWEST_DIFFERENT_CHARACTERS));
        }
        if (configured.put(DigestUtils.sha256Hex(token), caller) != null) {
            throw new IllegalArgumentException("headroom.read-token must differ from the admin token");
        }
    }

    private Optional<Caller> lookUp(String hash) {
        return rows.findBySha256(hash)
                .flatMap(row -> row.appId == null
                        ? Optional.of(new Caller(row.id.toString(), Caller.Role.READ, null))
                        : apps.find(row.appId).map(app -> new Caller(row.id.toString(), Caller.Role.INGEST, app)));
    }

    private static String newSecret(String prefix) {
        byte[] bytes = new byte[24];
        RANDOM.nextBytes(bytes);
        return prefix + HexFormat.of().formatHex(bytes);
    }
}
