package dev.headroom.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SessionSearchTest {
    private static final TestApp APP = TestServer.shared().newApp();

    @BeforeAll
    static void store() {
        APP.store(
                new TestBatch("half").snapshotMib(128),
                new TestBatch("oom").snapshotMib(129).oom(),
                new TestBatch("killed").killed(),
                new TestBatch("debug").set("app.environment", "debug").oom());
    }

    @Test
    void aDeathIsAnOomOrAKill() {
        assertThat(ids("died=true")).containsExactlyInAnyOrder("oom", "killed", "debug");
        assertThat(ids("died=false")).containsExactly("half");
        assertThat(ids("died=true&oom=false")).containsExactly("killed");
    }

    @Test
    void peakOverLeavesOutItsBound() {
        assertThat(ids("minPeak=0.5")).containsExactlyInAnyOrder("half", "oom");
        assertThat(ids("peakOver=0.5")).containsExactly("oom");
    }

    @Test
    void countedSessionsAreThoseOfTheRatesAndHaveATotal() {
        assertThat(ids("died=true&counted=true")).containsExactlyInAnyOrder("oom", "killed");
        assertThat(ids("counted=true&environment=debug")).containsExactly("debug");
        String next = APP.get("sessions?counted=true&limit=1").get("next").asString();
        assertThat(APP.get("sessions?counted=true&limit=1&cursor=" + next)
                        .get("total")
                        .asInt())
                .isEqualTo(3);
        assertThat(APP.get("sessions").has("total")).isFalse();
    }

    private static List<String> ids(String criteria) {
        return APP.get("sessions?" + criteria).get("sessions").findValuesAsString("id");
    }
}
