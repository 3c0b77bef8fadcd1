package dev.headroom.database;

import static dev.headroom.database.ExpiryProgress.GRACE;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ExpiryProgressTest {
    private static final ExpiryPoint START = new ExpiryPoint(Instant.parse("2027-01-20T12:00:00Z"), 30, 13);
    private static final Duration HOUR = Duration.ofHours(1);

    private ExpiryProgress progress = new ExpiryProgress(Duration.ZERO, START, null);
    private ExpiryPoint wanted = START;

    @Test
    void aRightClockIsFollowedAndAShortStopMadeUpFor() {
        run(Duration.ofDays(60));
        assertThat(progress.accepted()).isEqualTo(wanted);

        wanted = wanted.later(Duration.ofHours(20));
        run(HOUR);
        assertThat(progress.held()).isNull();
        run(Duration.ofHours(19));
        assertThat(progress.accepted()).isEqualTo(wanted);
    }

    @Test
    void aJumpIsHeldForTheGracePeriodAndASecondOneForItsOwn() {
        wanted = wanted.later(Duration.ofDays(10));
        run(GRACE);
        assertThat(progress.accepted()).isEqualTo(START);

        ExpiryPoint first = wanted.later(HOUR);
        wanted = wanted.later(Duration.ofDays(730));
        run(HOUR);
        assertThat(progress.accepted()).isEqualTo(first);
        assertThat(progress.graceLeft()).isEqualTo(GRACE);

        run(GRACE);
        assertThat(progress.accepted()).isEqualTo(wanted);
        assertThat(progress.held()).isNull();
    }

    @Test
    void underALoweredSettingTheOldOneGoesOn() {
        wanted = new ExpiryPoint(START.time(), 29, 13);
        run(Duration.ofDays(3));

        assertThat(progress.accepted()).isEqualTo(START.later(Duration.ofDays(3)));
        assertThat(progress.held()).isNotNull();
    }

    @Test
    void aClockThatComesBackTakesExpiryWithItEvenAfterItWasAccepted() {
        wanted = wanted.later(Duration.ofDays(730));
        run(GRACE.plusDays(1));
        wanted = START.later(Duration.ofDays(8));
        run(HOUR);

        assertThat(progress.accepted()).isEqualTo(wanted);
        assertThat(progress.held()).isNull();
    }

    @Property(tries = 200, seed = "12")
    void withinAGracePeriodNoClockOrSettingOutrunsRunningTime(@ForAll long seed) {
        var random = new Random(seed);
        var now = new ExpiryProgress(Duration.ZERO, START, null);
        Instant clock = START.time();
        while (now.running().plus(HOUR).compareTo(GRACE) < 0) {
            int reachHours = random.nextInt(20) == 0 ? 20_000 : 23;
            clock = clock.plus(Duration.ofHours(random.nextInt(-reachHours / 2, reachHours)));
            var asked = new ExpiryPoint(clock, random.nextInt(1, 31), random.nextInt(2, 14));
            now = now.after(Duration.ofMinutes(random.nextInt(61)), asked);

            ExpiryPoint fastest = START.later(now.running().multipliedBy(2)).notPast(asked);
            assertThat(now.accepted().rawStart()).isBeforeOrEqualTo(fastest.rawStart());
            assertThat(now.accepted().rollupStart()).isBeforeOrEqualTo(fastest.rollupStart());
        }
    }

    private void run(Duration time) {
        for (long hour = 0; hour < time.toHours(); hour++) {
            wanted = wanted.later(HOUR);
            progress = progress.after(HOUR, wanted);
        }
    }
}
