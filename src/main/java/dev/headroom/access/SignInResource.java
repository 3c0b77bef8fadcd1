package dev.headroom.access;

import static java.util.Objects.requireNonNull;

import dev.headroom.http.PublicUrl;
import dev.headroom.http.Refusal;
import dev.headroom.http.Text;
import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.security.SecurityRequirements;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.oauth2.core.oidc.user.OidcUser;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** A browser's way to the provider and back. It ends at the pages, with one word on how it went. */
@RestController
@Tag(name = "Apps and access")
class SignInResource {
    private static final Logger log = LoggerFactory.getLogger(SignInResource.class);
    private static final String START = "/sign-in/start";
    private static final Duration TIME_AT_PROVIDER = Duration.ofMinutes(15);

    /** The pages have a sentence for each. They never show text from an address, which anybody could have written. */
    private enum Ending {
        DONE,
        NO_ROLE,
        DENIED,
        STALE,
        FAILED;

        String page() {
            return "/#sign-in=" + name().toLowerCase(Locale.ROOT);
        }
    }

    record SignInOffer(
            @Schema(description = "Where a browser goes to sign in. Absent unless a provider is set up") @Nullable
            String url) {}

    private final IdentityProvider provider;
    private final SignIns signIns;
    private final GroupRoles roles;
    private final Cookies cookies;
    private final SignInSettings settings;
    private final PublicUrl publicUrl;

    SignInResource(
            IdentityProvider provider,
            SignIns signIns,
            GroupRoles roles,
            Cookies cookies,
            SignInSettings settings,
            PublicUrl publicUrl) {
        this.provider = provider;
        this.signIns = signIns;
        this.roles = roles;
        this.cookies = cookies;
        this.settings = settings;
        this.publicUrl = publicUrl;
    }

    @Operation(summary = "Whether people can sign in with their company")
    @SecurityRequirements
    @GetMapping("/api/v1/sign-in")
    SignInOffer signInOffer() {
        return new SignInOffer(settings.isOn() ? publicUrl.origin().orElseThrow() + START : null);
    }

    @Operation(summary = "End the sign-in of this browser's cookie. A token is not revoked")
    @DeleteMapping("/api/v1/sign-in")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void signOut(HttpServletRequest request, HttpServletResponse response) {
        signIns.end(request, response);
    }

    @Hidden
    @GetMapping(START)
    ResponseEntity<Void> start(HttpServletRequest request, HttpServletResponse response) {
        return redirect(() -> {
            IdentityProvider.Departure departure = provider.depart(request);
            cookies.write(Cookies.Purpose.ATTEMPT, departure.attempt().text(), TIME_AT_PROVIDER, response);
            return departure.url();
        });
    }

    @Hidden
    @GetMapping(IdentityProvider.CALLBACK)
    ResponseEntity<Void> callback(
            @RequestParam(defaultValue = "") String code,
            @RequestParam(defaultValue = "") String state,
            @RequestParam(defaultValue = "") String error,
            HttpServletRequest request,
            HttpServletResponse response) {
        return redirect(() -> {
            // Without this browser's own state, somebody else began it, and may want its owner signed in as them.
            Optional<IdentityProvider.Attempt> attempt = cookies.read(Cookies.Purpose.ATTEMPT, request)
                    .flatMap(IdentityProvider.Attempt::parse)
                    .filter(begun -> begun.state().equals(state));
            if (attempt.isEmpty()) {
                return Ending.STALE.page();
            }
            cookies.clear(Cookies.Purpose.ATTEMPT, response);
            if (code.isEmpty()) {
                log.warn("The provider refused a sign-in: {}", Text.clippedName(error));
                return Ending.DENIED.page();
            }
            return admit(provider.redeem(attempt.get(), code, state), response).page();
        });
    }

    private Ending admit(OidcUser person, HttpServletResponse response) {
        String subject = requireNonNull(person.getSubject());
        List<String> groups = roles.groupsIn(person.getClaims());
        if (groups.isEmpty()) {
            log.info(
                    "{} has no role: no value of the claim '{}' is in HEADROOM_SIGNIN_ROLES. The provider sent the claims {}",
                    Text.name(subject),
                    settings.claim(),
                    new TreeSet<>(person.getClaims().keySet()));
            return Ending.NO_ROLE;
        }
        String name = ObjectUtils.firstNonNull(person.getEmail(), person.getPreferredUsername(), person.getFullName());
        signIns.begin(subject, name, groups, response);
        return Ending.DONE;
    }

    private ResponseEntity<Void> redirect(Supplier<String> step) {
        if (!settings.isOn()) {
            throw Refusal.notFound("No provider is set up. Sign in with a token.");
        }
        String target;
        try {
            target = step.get();
        } catch (RuntimeException e) {
            log.warn(
                    "A sign-in failed: {} ({})",
                    Text.name(e.toString()),
                    Text.name(ExceptionUtils.getRootCauseMessage(e)));
            target = Ending.FAILED.page();
        }
        return ResponseEntity.status(HttpStatus.FOUND)
                .header(HttpHeaders.LOCATION, target)
                .build();
    }
}
