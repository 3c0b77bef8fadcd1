package dev.headroom.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.apps.Grant;
import dev.headroom.apps.Role;
import dev.headroom.http.PublicUrl;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.mock.web.MockHttpServletResponse;

class SignInSettingsTest {
    @Test
    void aClaimMayBeNestedOrNamedByAUrlOrHoldOneGroup() {
        assertThat(roles("realm_access.roles", "sre=admin")
                        .groupsIn(Map.of("realm_access", Map.of("roles", List.of("x", "sre")))))
                .containsExactly("sre");
        assertThat(roles("https://example.com/groups", "sre=admin")
                        .groupsIn(Map.of("https://example.com/groups", "sre")))
                .containsExactly("sre");
        assertThat(roles("groups", "sre=admin").groupsIn(Map.of("roles", "sre")))
                .isEmpty();
    }

    @Test
    void aGroupsNameMayHoldAnything() {
        assertThat(roles("groups", "cn=shop:dev=maintainer:com.example.shop").grantsOf(List.of("cn=shop:dev", "gone")))
                .containsExactly(new Grant(Role.MAINTAINER, "com.example.shop"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sre", "sre=owner", "sre=admin:", "=admin"})
    void aMistypedRoleStopsTheStart(String rule) {
        assertThatThrownBy(() -> roles("groups", rule)).hasMessageContaining("GROUP=ROLE");
    }

    @Test
    void aProviderNeedsThePublicUrl() {
        assertThatThrownBy(() -> new IdentityProvider(settings("groups"), new PublicUrl("")))
                .hasMessageContaining("HEADROOM_PUBLIC_URL");
    }

    @Test
    void thePublicUrlIsSpelledAsABrowsersOrigin() {
        assertThat(new PublicUrl("https://Headroom.example.com:443/").origin())
                .hasValue("https://headroom.example.com");
        assertThatThrownBy(() -> new PublicUrl("https://example.com/headroom")).hasMessageContaining("without a path");
    }

    @Test
    void overHttpsTheCookieIsBoundToItsHost() {
        var response = new MockHttpServletResponse();
        new Cookies(new PublicUrl("https://headroom.example.com"))
                .write(Cookies.Purpose.SIGN_IN, "secret", Duration.ofHours(1), response);

        assertThat(response.getHeader("Set-Cookie"))
                .startsWith("__Host-headroom=")
                .contains("Secure", "HttpOnly", "SameSite=Strict");
    }

    private static GroupRoles roles(String claim, String rule) {
        return new GroupRoles(settings(claim, rule));
    }

    private static SignInSettings settings(String claim, String... roles) {
        return new SignInSettings(
                "https://login.example.com", "headroom", "", List.of(), claim, List.of(roles), Duration.ofHours(1));
    }
}
