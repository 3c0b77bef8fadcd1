package dev.headroom.access;

import dev.headroom.apps.Caller;
import dev.headroom.apps.Secrets;
import dev.headroom.database.Pool;
import dev.headroom.database.Rows;
import dev.headroom.http.PublicUrl;
import dev.headroom.http.Refusal;
import dev.headroom.http.Text;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * The people who are signed in. Each has a secret in a cookie, whose hash is in the database, so any replica knows
 * them. Nothing is cached: signing out and expiry hold everywhere at once.
 *
 * <p>A servlet session in the database would do the same, but would keep its id unhashed, and write on every read.
 */
@Component
class SignIns {
    private static final Set<String> READS = Set.of("GET", "HEAD");

    private final JdbcClient jdbc;
    private final Cookies cookies;
    private final GroupRoles roles;
    private final SignInSettings settings;
    private final PublicUrl publicUrl;
    private final Clock clock;

    SignIns(
            JdbcClient jdbc,
            Cookies cookies,
            GroupRoles roles,
            SignInSettings settings,
            PublicUrl publicUrl,
            Clock clock) {
        this.jdbc = jdbc;
        this.cookies = cookies;
        this.roles = roles;
        this.settings = settings;
        this.publicUrl = publicUrl;
        this.clock = clock;
    }

    void begin(String subject, @Nullable String name, List<String> groups, HttpServletResponse response) {
        String secret = Secrets.create("hrs_");
        jdbc.sql("insert into sign_ins (sha256, subject, name, groups, expires_at) values (?, ?, ?, ?, ?)")
                .param(Secrets.hash(secret))
                .param(Text.name(subject))
                .param(name == null ? null : Text.clippedName(name))
                .param(groups.toArray(String[]::new))
                .param(Rows.timestamp(clock.instant().plus(settings.lifetime())))
                .update();
        cookies.write(Cookies.Purpose.SIGN_IN, secret, settings.lifetime(), response);
    }

    /**
     * The person whose cookie a request carries, if it has one. Refuses it if that is no longer good, or is misused.
     */
    Optional<Caller> identify(HttpServletRequest request) {
        return hashIn(request).map(hash -> {
            refuseForgery(request);
            return Pool.CREDENTIALS
                    .serve(() -> find(hash))
                    .orElseThrow(() -> new Refusal(HttpStatus.UNAUTHORIZED, "Your sign-in has ended."));
        });
    }

    void end(HttpServletRequest request, HttpServletResponse response) {
        hashIn(request).ifPresent(hash -> {
            jdbc.sql("delete from sign_ins where sha256 = ?").param(hash).update();
            cookies.clear(Cookies.Purpose.SIGN_IN, response);
        });
    }

    @Scheduled(initialDelay = 5, fixedDelay = 60, timeUnit = TimeUnit.MINUTES)
    void forgetExpired() {
        jdbc.sql("delete from sign_ins where expires_at <= ?")
                .param(Rows.timestamp(clock.instant()))
                .update();
    }

    private Optional<String> hashIn(HttpServletRequest request) {
        return cookies.read(Cookies.Purpose.SIGN_IN, request)
                .filter(secret -> settings.isOn())
                .map(Secrets::hash);
    }

    /**
     * A browser adds the cookie whichever page makes the request. SameSite stops other sites, but not another host of
     * the company's domain. A browser names the page's origin in every request but a read, and no script can alter
     * that.
     */
    private void refuseForgery(HttpServletRequest request) {
        String own = publicUrl.origin().orElseThrow();
        if (!READS.contains(request.getMethod()) && !own.equals(request.getHeader(HttpHeaders.ORIGIN))) {
            throw new Refusal(
                    HttpStatus.FORBIDDEN,
                    "A sign-in makes changes only from the pages at " + own + ". Anything else needs a token.");
        }
    }

    /** Roles follow from today's settings, so taking a group out of them holds for those already signed in. */
    private Optional<Caller> find(String hash) {
        return jdbc.sql("select subject, name, groups from sign_ins where sha256 = ? and expires_at > ?")
                .params(hash, Rows.timestamp(clock.instant()))
                .query((row, i) -> new Caller(
                        "person:" + row.getString("subject"),
                        row.getString("name"),
                        roles.grantsOf(List.of((String[]) row.getArray("groups").getArray())),
                        null))
                .optional()
                .filter(person -> !person.grants().isEmpty());
    }
}
