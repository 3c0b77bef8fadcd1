package dev.headroom.apps;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.springframework.mock.env.MockEnvironment;

class CredentialsTest {
    @Test
    void aReadTokenThatIsTheAdminTokenStopsTheStart() {
        var settings = new MockEnvironment()
                .withProperty("headroom.admin-token", "same")
                .withProperty("headroom.read-token", "same\n");
        assertThatThrownBy(() -> new Credentials(null, null, null, settings, null))
                .hasMessageContaining("must differ");
    }
}
