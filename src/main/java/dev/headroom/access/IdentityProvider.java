package dev.headroom.access;

import static java.util.Objects.requireNonNull;

import dev.headroom.http.PublicUrl;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.http.MediaType;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.security.oauth2.client.authentication.OAuth2LoginAuthenticationToken;
import org.springframework.security.oauth2.client.endpoint.RestClientAuthorizationCodeTokenResponseClient;
import org.springframework.security.oauth2.client.oidc.authentication.OidcAuthorizationCodeAuthenticationProvider;
import org.springframework.security.oauth2.client.oidc.userinfo.OidcUserService;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.registration.ClientRegistrations;
import org.springframework.security.oauth2.client.userinfo.OAuth2UserRequest;
import org.springframework.security.oauth2.client.web.DefaultOAuth2AuthorizationRequestResolver;
import org.springframework.security.oauth2.core.ClientAuthenticationMethod;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationExchange;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationRequest;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationResponse;
import org.springframework.security.oauth2.core.endpoint.PkceParameterNames;
import org.springframework.security.oauth2.core.http.converter.OAuth2AccessTokenResponseHttpMessageConverter;
import org.springframework.security.oauth2.core.oidc.IdTokenClaimNames;
import org.springframework.security.oauth2.core.oidc.OidcScopes;
import org.springframework.security.oauth2.core.oidc.endpoint.OidcParameterNames;
import org.springframework.security.oauth2.core.oidc.user.OidcUser;
import org.springframework.security.oauth2.core.user.DefaultOAuth2User;
import org.springframework.security.oauth2.core.user.OAuth2User;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.client.RestClient;

/**
 * The company's provider, spoken to by Spring Security's OpenID Connect client: the authorization code flow with PKCE,
 * and the checks of the state, the nonce and the ID token.
 */
@Component
class IdentityProvider {
    static final String CALLBACK = "/sign-in/callback";

    private static final String REGISTRATION = "company";
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Anybody can start a sign-in. While the provider hangs, those must not come to hold all the web threads. */
    private static final int CALLS_AT_ONCE = 16;

    /** What a browser keeps while it is away at the provider, so that any replica can take it back. */
    record Attempt(String state, String nonce, String codeVerifier) {
        /** Each part is in URL-safe Base64, which has no dot. */
        static Optional<Attempt> parse(String text) {
            String[] parts = text.split("\\.", -1);
            return parts.length == 3 ? Optional.of(new Attempt(parts[0], parts[1], parts[2])) : Optional.empty();
        }

        String text() {
            return String.join(".", state, nonce, codeVerifier);
        }
    }

    record Departure(String url, Attempt attempt) {}

    private final Semaphore calls = new Semaphore(CALLS_AT_ONCE);
    private final OidcAuthorizationCodeAuthenticationProvider authenticator = authenticator();
    /** Asked for at the first sign-in, and until it is had, so that Headroom starts while the provider is down. */
    private final SingletonSupplier<ClientRegistration> registration;

    IdentityProvider(SignInSettings settings, PublicUrl publicUrl) {
        if (settings.isOn() && publicUrl.origin().isEmpty()) {
            throw new IllegalArgumentException(
                    "Sign-in needs HEADROOM_PUBLIC_URL, the address that the provider sends people back to");
        }
        registration =
                SingletonSupplier.of(() -> discover(settings, publicUrl.origin().orElseThrow()));
    }

    Departure depart(HttpServletRequest request) {
        var resolver = new DefaultOAuth2AuthorizationRequestResolver(id -> call(registration::obtain));
        OAuth2AuthorizationRequest asked = requireNonNull(resolver.resolve(request, REGISTRATION));
        return new Departure(
                asked.getAuthorizationRequestUri(),
                new Attempt(
                        requireNonNull(asked.getState()),
                        requireNonNull(asked.getAttribute(OidcParameterNames.NONCE)),
                        requireNonNull(asked.getAttribute(PkceParameterNames.CODE_VERIFIER))));
    }

    /**
     * Trades the code that a browser brought back for the person, whose claims are the ID token's and the user info's.
     */
    OidcUser redeem(Attempt attempt, String code, String state) {
        ClientRegistration client = call(registration::obtain);
        String redirectUri = requireNonNull(client.getRedirectUri());
        OAuth2AuthorizationRequest asked = OAuth2AuthorizationRequest.authorizationCode()
                .authorizationUri(requireNonNull(client.getProviderDetails().getAuthorizationUri()))
                .clientId(client.getClientId())
                .redirectUri(redirectUri)
                .scopes(client.getScopes())
                .state(attempt.state)
                .attributes(Map.of(
                        OidcParameterNames.NONCE,
                        attempt.nonce,
                        PkceParameterNames.CODE_VERIFIER,
                        attempt.codeVerifier))
                .build();
        OAuth2AuthorizationResponse answered = OAuth2AuthorizationResponse.success(code)
                .redirectUri(redirectUri)
                .state(state)
                .build();
        var login = new OAuth2LoginAuthenticationToken(client, new OAuth2AuthorizationExchange(asked, answered));
        return (OidcUser) requireNonNull(
                call(() -> requireNonNull(authenticator.authenticate(login))).getPrincipal());
    }

    private <T> T call(Supplier<T> provider) {
        if (!calls.tryAcquire()) {
            throw new IllegalStateException(CALLS_AT_ONCE + " calls are already waiting for the provider");
        }
        try {
            return provider.get();
        } finally {
            calls.release();
        }
    }

    private static ClientRegistration discover(SignInSettings settings, String origin) {
        ClientRegistration.Builder client = ClientRegistrations.fromOidcIssuerLocation(settings.issuer())
                .registrationId(REGISTRATION)
                .clientId(settings.clientId())
                .clientSecret(settings.clientSecret())
                .scope(Stream.concat(Stream.of(OidcScopes.OPENID), settings.scopes().stream())
                        .toList())
                .redirectUri(origin + CALLBACK)
                .clientSettings(ClientRegistration.ClientSettings.builder()
                        .requireProofKey(true)
                        .build());
        if (settings.clientSecret().isEmpty()) {
            client.clientAuthenticationMethod(ClientAuthenticationMethod.NONE);
        }
        return client.build();
    }

    /** Spring Security's own, but with timeouts: by default it would wait for the provider for ever. */
    private static OidcAuthorizationCodeAuthenticationProvider authenticator() {
        var connections = new SimpleClientHttpRequestFactory();
        connections.setConnectTimeout(PATIENCE);
        connections.setReadTimeout(PATIENCE);
        RestClient http = RestClient.builder()
                .requestFactory(connections)
                .configureMessageConverters(converters -> converters
                        .registerDefaults()
                        .addCustomConverter(new OAuth2AccessTokenResponseHttpMessageConverter()))
                .build();
        var tokens = new RestClientAuthorizationCodeTokenResponseClient();
        tokens.setRestClient(http);
        var users = new OidcUserService();
        users.setOauth2UserService(request -> userInfo(http, request));
        return new OidcAuthorizationCodeAuthenticationProvider(tokens, users);
    }

    private static OAuth2User userInfo(RestClient http, OAuth2UserRequest request) {
        String uri = request.getClientRegistration()
                .getProviderDetails()
                .getUserInfoEndpoint()
                .getUri();
        Map<String, Object> claims = http.get()
                .uri(URI.create(requireNonNull(uri)))
                .accept(MediaType.APPLICATION_JSON)
                .headers(headers ->
                        headers.setBearerAuth(request.getAccessToken().getTokenValue()))
                .retrieve()
                .requiredBody(new ParameterizedTypeReference<>() {});
        return new DefaultOAuth2User(List.of(), claims, IdTokenClaimNames.SUB);
    }
}
