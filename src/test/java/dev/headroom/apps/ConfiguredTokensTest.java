package dev.headroom.apps;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.mock.env.MockEnvironment;

class ConfiguredTokensTest {
    @ParameterizedTest
    @CsvSource({
        "admin-token, a",
        "admin-token, 0123456789abcde",
        "admin-token, abababababababababababab",
        "read-token,  prometheus"
    })
    void aWeakTokenStopsTheStart(String setting, String token) {
        var settings = new MockEnvironment()
                .withProperty("headroom.admin-token", "a-long-enough-token")
                .withProperty("headroom." + setting, token);

        assertThatThrownBy(() -> new ConfiguredTokens(settings, null))
                .hasMessageContaining(setting.replace('-', ' '))
                .hasMessageContaining("openssl rand");
    }

    @Test
    void aReadTokenThatIsTheAdminTokenStopsTheStart() {
        var settings = new MockEnvironment()
                .withProperty("headroom.admin-token", "the-very-same-token")
                .withProperty("headroom.read-token", "the-very-same-token\n");
        assertThatThrownBy(() -> new ConfiguredTokens(settings, null)).hasMessageContaining("must differ");
    }
}
