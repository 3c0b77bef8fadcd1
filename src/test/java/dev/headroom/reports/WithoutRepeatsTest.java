package dev.headroom.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.query.Installs;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.time.Duration;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class WithoutRepeatsTest {
    @Test
    void aLoopingPhoneDiesOnceADayAndIsOnePieceOfEvidence() {
        TestApp app = TestServer.shared().newApp();
        long now = System.currentTimeMillis();
        for (int i = 0; i < 6; i++) {
            long start = now - Duration.ofDays(1 + i % 2).toMillis();
            app.store(new TestBatch()
                    .startedAt(start)
                    .set("device.installId", "looping")
                    .oom());
        }
        app.store(new TestBatch().oom(), new TestBatch().oom(), new TestBatch());
        TestServer.shared().rollUp();

        JsonNode figures = app.groups("oom-rate").get(0).get("withoutRepeats");

        assertThat(figures.get("sessions").asInt()).isEqualTo(5);
        assertThat(figures.get("oomSessions").asInt()).isEqualTo(4);
        assertThat(figures.get("independentOoms").asInt()).isEqualTo(3);
        assertThat(figures.get("rate").asDouble()).isEqualTo(0.8);
        assertThat(figures.get("rateLow").asDouble())
                .isLessThan(WilsonInterval.of(4, 5).low());
    }

    @Property(tries = 300, seed = "1")
    void theIntervalHoldsTheRateHoweverFarTheRowsAreAhead(
            @ForAll @LongRange(max = 50) long ooms,
            @ForAll @LongRange(min = 1, max = 1000) long atLeastSessions,
            @ForAll @LongRange(max = 60) long repeats,
            @ForAll @LongRange(max = 60) long laterDays) {
        var all = new OomRate(Math.max(ooms, atLeastSessions), ooms, 0, 0, 0, Map.of(), 0, 0, null, 0, null);

        var figures = WithoutRepeats.of(all, new Installs.Dead(1, 1, repeats, laterDays, 0, 0, null));

        assertThat(figures.rate()).isBetween(figures.rateLow(), figures.rateHigh());
        assertThat(figures.rateLow()).isNotNegative();
        assertThat(figures.rateHigh()).isLessThanOrEqualTo(1);
        assertThat(figures.independentOoms()).isBetween(Math.min(1, ooms), figures.oomSessions());
    }
}
