package dev.headroom.access;

import dev.headroom.apps.Caller;
import dev.headroom.apps.Credentials;
import dev.headroom.http.Refusal;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Optional;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.WebSecurityCustomizer;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.security.web.firewall.StrictHttpFirewall;

/** Puts Spring Security before Spring MVC: it finds out who calls, and applies the {@link Rules}. */
@Configuration(proxyBeanMethods = false)
class Access {
    private static final String CONTENT_POLICY =
            "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
    private static final String REFUSAL = Refusal.class.getName();

    @Bean
    SecurityFilterChain rules(HttpSecurity http, Credentials credentials, SignIns signIns) {
        return http.authorizeHttpRequests(Rules::addTo)
                .addFilterBefore(identify(credentials, signIns), AnonymousAuthenticationFilter.class)
                .exceptionHandling(errors -> errors.authenticationEntryPoint(
                                (request, response, e) -> ((Refusal) request.getAttribute(REFUSAL))
                                        .reply()
                                        .writeTo(response))
                        .accessDeniedHandler((request, response, e) ->
                                Rules.refusal(e).reply().writeTo(response)))
                .headers(headers -> headers.contentSecurityPolicy(policy -> policy.policyDirectives(CONTENT_POLICY)))
                // SignIns refuses forged requests by their origin, which takes no token in each form and no state.
                .csrf(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable)
                .sessionManagement(sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
                .build();
    }

    /** Session ids and versions appear in paths, and are users' text. */
    @Bean
    WebSecurityCustomizer firewall() {
        var firewall = new StrictHttpFirewall();
        firewall.setAllowUrlEncodedSlash(true);
        firewall.setAllowUrlEncodedPercent(true);
        firewall.setAllowBackSlash(true);
        firewall.setAllowSemicolon(true);
        return web -> web.httpFirewall(firewall)
                .requestRejectedHandler((request, response, e) -> Refusal.badRequest(String.valueOf(e.getMessage()))
                        .reply()
                        .writeTo(response));
    }

    /** Makes the {@link Caller} the request's principal, or notes why there is none. */
    private static Filter identify(Credentials credentials, SignIns signIns) {
        return (request, response, chain) -> {
            var http = (HttpServletRequest) request;
            // A browser sends its cookie for each of the pages' files, which would else each cost a query.
            if (!Rules.OPEN.matches(http)) {
                try {
                    // A token is sent on purpose, and so comes before a cookie.
                    Optional<Caller> person = http.getHeader(HttpHeaders.AUTHORIZATION) == null
                            ? signIns.identify(http)
                            : Optional.empty();
                    Caller caller = person.orElseGet(() -> credentials.identify(http));
                    SecurityContextHolder.getContext()
                            .setAuthentication(
                                    UsernamePasswordAuthenticationToken.authenticated(caller, null, List.of()));
                } catch (RuntimeException e) {
                    request.setAttribute(REFUSAL, Refusal.of(e));
                }
            }
            chain.doFilter(request, response);
        };
    }
}
