package dev.headroom.access;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The company's OpenID Connect provider. Without an issuer, only tokens sign in.
 *
 * @param clientSecret empty for a public client
 * @param scopes what to ask for beside {@code openid}
 * @param claim the claim that lists a person's groups
 * @param roles as {@link GroupRoles} reads them
 */
@ConfigurationProperties("headroom.sign-in")
record SignInSettings(
        @DefaultValue("") String issuer,
        @DefaultValue("") String clientId,
        @DefaultValue("") String clientSecret,
        @DefaultValue({"profile", "email"}) List<String> scopes,
        @DefaultValue("groups") String claim,
        @DefaultValue List<String> roles,
        @DefaultValue("12h") @DurationUnit(ChronoUnit.HOURS) Duration lifetime) {

    SignInSettings {
        if (issuer.isEmpty() != clientId.isEmpty()) {
            throw new IllegalArgumentException(
                    "Sign-in takes both HEADROOM_SIGNIN_ISSUER and HEADROOM_SIGNIN_CLIENTID");
        }
        if (!issuer.isEmpty() && !issuer.matches("https?://\\S+")) {
            throw new IllegalArgumentException("HEADROOM_SIGNIN_ISSUER must be like https://login.example.com");
        }
        if (lifetime.toSeconds() < 1) {
            throw new IllegalArgumentException("HEADROOM_SIGNIN_LIFETIME must be a time such as 12h");
        }
    }

    boolean isOn() {
        return !issuer.isEmpty();
    }
}
