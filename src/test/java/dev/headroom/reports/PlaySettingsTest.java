package dev.headroom.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.telemetry.PlayTier;
import dev.headroom.telemetry.ProcessState;
import dev.headroom.testing.TestBatch;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ClassPathResource;

class PlaySettingsTest {
    @Test
    void aVariableChangesOneLimitAndLeavesTheRest() throws IOException {
        PlaySettings settings =
                with(Map.of("HEADROOM_PLAY_LIMITSGIB_APP_4G_FOREGROUND", "1.5", "HEADROOM_PLAY_GAMES", "a.b,c.d"));

        assertThat(settings.limitBytes(PlaySettings.Table.APP, PlayTier.GB4, ProcessState.FOREGROUND))
                .isEqualTo(1536 * TestBatch.MIB);
        assertThat(settings.limitBytes(PlaySettings.Table.APP, PlayTier.GB4, ProcessState.SERVICE))
                .isEqualTo(1024 * TestBatch.MIB);
        assertThat(settings.games()).containsExactlyInAnyOrder("a.b", "c.d");
    }

    @Test
    void aMisspeltLimitStopsTheStart() {
        assertThatThrownBy(() -> with(Map.of("HEADROOM_PLAY_LIMITSGIB_APP_5G_FOREGROUND", "1")))
                .rootCause()
                .hasMessageContaining("app.5g.foreground");
    }

    private static PlaySettings with(Map<String, Object> variables) throws IOException {
        var environment = new StandardEnvironment();
        environment.getPropertySources().addFirst(new SystemEnvironmentPropertySource("systemEnvironment", variables));
        new YamlPropertySourceLoader()
                .load("defaults", new ClassPathResource("application.yaml"))
                .forEach(environment.getPropertySources()::addLast);
        return Binder.get(environment).bindOrCreate("headroom.play", PlaySettings.class);
    }
}
