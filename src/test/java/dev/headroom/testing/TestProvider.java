package dev.headroom.testing;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.proc.SecurityContext;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.function.Consumer;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.servlet.context.AnnotationConfigServletWebServerApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.config.annotation.web.configuration.OAuth2AuthorizationServerConfiguration;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.crypto.bcrypt.BCryptPasswordEncoder;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.security.oauth2.core.AuthorizationGrantType;
import org.springframework.security.oauth2.jwt.JwtClaimsSet;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.server.authorization.client.InMemoryRegisteredClientRepository;
import org.springframework.security.oauth2.server.authorization.client.RegisteredClient;
import org.springframework.security.oauth2.server.authorization.client.RegisteredClientRepository;
import org.springframework.security.oauth2.server.authorization.settings.AuthorizationServerSettings;
import org.springframework.security.oauth2.server.authorization.settings.ClientSettings;
import org.springframework.security.oauth2.server.authorization.token.JwtEncodingContext;
import org.springframework.security.oauth2.server.authorization.token.OAuth2TokenCustomizer;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.LoginUrlAuthenticationEntryPoint;

/**
 * A company's OpenID Connect provider: Spring Authorization Server, on loopback. Any user signs in with
 * {@link #PASSWORD}, and is in the one group of their own name.
 */
public final class TestProvider implements AutoCloseable {
    public static final String PASSWORD = "password";

    private static final String CLIENT = "headroom";
    private static final String SECRET = "the client's secret";

    private final int port;
    private final String headroomUrl;
    private final AnnotationConfigServletWebServerApplicationContext context =
            new AnnotationConfigServletWebServerApplicationContext();
    private volatile Consumer<JwtClaimsSet.Builder> tampering = claims -> {};

    /** It has its address at once, and answers there once it is started. */
    public TestProvider(String headroomUrl) throws IOException {
        this.headroomUrl = headroomUrl;
        port = Programs.freePort();
    }

    public void start() {
        context.registerBean(Beans.class, () -> new Beans(this));
        context.refresh();
    }

    /** To a browser, localhost is another site than 127.0.0.1. */
    public String url() {
        return "http://localhost:" + port;
    }

    /** What a Headroom needs to use it. */
    public String[] settings(String roles) {
        return new String[] {
            "headroom.public-url=" + headroomUrl,
            "headroom.sign-in.issuer=" + url(),
            "headroom.sign-in.client-id=" + CLIENT,
            "headroom.sign-in.client-secret=" + SECRET,
            "headroom.sign-in.roles=" + roles
        };
    }

    /** Changes the ID tokens that it issues from now on. */
    public void tamper(Consumer<JwtClaimsSet.Builder> how) {
        tampering = how;
    }

    @Override
    public void close() {
        context.close();
    }

    /** No {@code @Configuration}, or Headroom's own scan would find it. */
    @EnableWebSecurity
    static class Beans {
        private final TestProvider provider;
        private final PasswordEncoder encoder = new BCryptPasswordEncoder(4);

        Beans(TestProvider provider) {
            this.provider = provider;
        }

        @Bean
        TomcatServletWebServerFactory webServer() {
            var tomcat = new TomcatServletWebServerFactory(provider.port);
            tomcat.setAddress(InetAddress.getLoopbackAddress());
            tomcat.setRegisterDefaultServlet(true);
            return tomcat;
        }

        @Bean
        SecurityFilterChain rules(HttpSecurity http) {
            return http.oauth2AuthorizationServer(server -> server.oidc(Customizer.withDefaults()))
                    .authorizeHttpRequests(rules -> rules.anyRequest().authenticated())
                    .formLogin(Customizer.withDefaults())
                    .csrf(forms -> forms.ignoringRequestMatchers("/login"))
                    .exceptionHandling(errors -> errors.defaultAuthenticationEntryPointFor(
                            new LoginUrlAuthenticationEntryPoint("/login"),
                            request -> request.getRequestURI().equals("/oauth2/authorize")))
                    .build();
        }

        @Bean
        PasswordEncoder passwords() {
            return encoder;
        }

        @Bean
        UserDetailsService users() {
            return name ->
                    User.withUsername(name).password(encoder.encode(PASSWORD)).build();
        }

        @Bean
        RegisteredClientRepository clients() {
            return new InMemoryRegisteredClientRepository(RegisteredClient.withId(CLIENT)
                    .clientId(CLIENT)
                    .clientSecret(encoder.encode(SECRET))
                    .authorizationGrantType(AuthorizationGrantType.AUTHORIZATION_CODE)
                    .redirectUri(provider.headroomUrl + "/sign-in/callback")
                    .scopes(scopes -> scopes.addAll(List.of("openid", "profile", "email")))
                    .clientSettings(
                            ClientSettings.builder().requireProofKey(true).build())
                    .build());
        }

        @Bean
        OAuth2TokenCustomizer<JwtEncodingContext> claims() {
            return token -> {
                if (token.getTokenType().getValue().equals("id_token")) {
                    String user = token.getPrincipal().getName();
                    token.getClaims().claim("email", user + "@example.com").claim("groups", List.of("everyone", user));
                    provider.tampering.accept(token.getClaims());
                }
            };
        }

        @Bean
        JWKSource<SecurityContext> keys() throws JOSEException {
            return new ImmutableJWKSet<>(
                    new JWKSet(new RSAKeyGenerator(2048).keyID("1").generate()));
        }

        @Bean
        JwtDecoder decoder(JWKSource<SecurityContext> keys) {
            return OAuth2AuthorizationServerConfiguration.jwtDecoder(keys);
        }

        @Bean
        AuthorizationServerSettings issuer() {
            return AuthorizationServerSettings.builder().issuer(provider.url()).build();
        }
    }
}
