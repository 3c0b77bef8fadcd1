package dev.headroom.access;

import static dev.headroom.apps.Role.ADMIN;
import static dev.headroom.apps.Role.MAINTAINER;
import static dev.headroom.apps.Role.VIEWER;
import static java.util.Objects.requireNonNull;
import static org.springframework.http.HttpMethod.DELETE;
import static org.springframework.http.HttpMethod.GET;
import static org.springframework.http.HttpMethod.POST;
import static org.springframework.http.HttpMethod.PUT;
import static org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher.pathPattern;

import dev.headroom.apps.Caller;
import dev.headroom.apps.Role;
import dev.headroom.http.Refusal;
import jakarta.servlet.DispatcherType;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.authorization.AuthorizationDeniedException;
import org.springframework.security.authorization.AuthorizationManager;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AuthorizeHttpRequestsConfigurer;
import org.springframework.security.web.access.intercept.RequestAuthorizationContext;
import org.springframework.security.web.util.matcher.OrRequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatcher;

/**
 * Who may call what. The first rule that matches decides, and what none lists takes an admin.
 *
 * <p>A rule looks at the app's id in the path, and never at the database. So a caller hears the same 403 for another's
 * app as for one that does not exist.
 */
final class Rules {
    static final RequestMatcher OPEN = new OrRequestMatcher(
            pathPattern("/actuator/health/**"),
            pathPattern("/v3/api-docs/**"),
            pathPattern("/swagger-ui.html"),
            pathPattern("/swagger-ui/**"),
            pathPattern("/"),
            pathPattern("/index.html"),
            pathPattern("/assets/**"),
            pathPattern("/webjars/**"),
            pathPattern(GET, "/api/v1/sign-in"),
            pathPattern(GET, "/sign-in/*"));

    private static final String APP = "/api/v1/apps/{app}";

    private Rules() {}

    static void addTo(AuthorizeHttpRequestsConfigurer<HttpSecurity>.AuthorizationManagerRequestMatcherRegistry rules) {
        rules.dispatcherTypeMatchers(DispatcherType.ERROR).permitAll();
        rules.requestMatchers(OPEN).permitAll();
        var ingestKey = rule("an app's ingest key", (caller, app) -> caller.app() != null);
        rules.requestMatchers(POST, "/api/v1/heap-dumps").access(ingestKey);
        rules.requestMatchers(GET, "/api/v1/sdk-instructions").access(ingestKey);

        // These hold secrets or names of people, so even reading them takes an admin.
        rules.requestMatchers(APP + "/keys/**", APP + "/tokens/**", APP + "/webhooks/**", APP + "/audit-log")
                .access(inApp(ADMIN));
        // The limit protects the other apps.
        rules.requestMatchers(APP + "/rate-limit").access(inAllApps(ADMIN));
        rules.requestMatchers(GET, APP + "/**").access(inApp(VIEWER));
        rules.requestMatchers(POST, APP + "/heap-dumps", APP + "/logcat", APP + "/mappings/*")
                .access(inApp(MAINTAINER));
        rules.requestMatchers(PUT, APP + "/mappings/*", APP + "/leaks/*/status", APP + "/oom-causes/*/status")
                .access(inApp(MAINTAINER));
        rules.requestMatchers(APP + "/**").access(inApp(ADMIN));

        // These name no app, or only those that the caller sees.
        rules.requestMatchers(
                        GET,
                        "/api/v1/me",
                        "/api/v1/apps",
                        "/api/v1/deleted-apps",
                        "/api/v1/retention",
                        "/metrics/fleet")
                .access(anyRole());
        rules.requestMatchers(DELETE, "/api/v1/sign-in").access(anyRole());
        // The process serves all apps, so its figures are about them all.
        rules.requestMatchers(GET, "/actuator/prometheus").access(inAllApps(VIEWER));
        rules.anyRequest().access(inAllApps(ADMIN));
    }

    /** Tells a known caller what the call would have taken. */
    static Refusal refusal(AccessDeniedException denial) {
        var decision = (Decision) ((AuthorizationDeniedException) denial).getAuthorizationResult();
        return new Refusal(HttpStatus.FORBIDDEN, "This call takes " + decision.needed + ".");
    }

    private static AuthorizationManager<RequestAuthorizationContext> anyRole() {
        return rule(
                "a token, for an ingest key reads nothing",
                (caller, app) -> !caller.grants().isEmpty());
    }

    private static AuthorizationManager<RequestAuthorizationContext> inApp(Role role) {
        return rule("the role " + role + " in this app", (caller, app) -> caller.has(role, app));
    }

    private static AuthorizationManager<RequestAuthorizationContext> inAllApps(Role role) {
        return rule("the role " + role + " in all apps", (caller, app) -> caller.has(role, null));
    }

    private static AuthorizationManager<RequestAuthorizationContext> rule(
            String needed, BiPredicate<Caller, @Nullable String> allows) {
        return (authentication, request) -> new Decision(
                requireNonNull(authentication.get()).getPrincipal() instanceof Caller caller
                        && allows.test(caller, request.getVariables().get("app")),
                needed);
    }

    private static final class Decision extends AuthorizationDecision {
        private final String needed;

        Decision(boolean granted, String needed) {
            super(granted);
            this.needed = needed;
        }
    }
}
