package dev.headroom.sdk;

import static dev.headroom.sdk.ProcessState.BACKGROUND;
import static dev.headroom.sdk.ProcessState.CACHED;
import static dev.headroom.sdk.ProcessState.SERVICE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An agent without its threads. The test runs it on a simulated clock, exactly when it has asked to be run. */
class SamplerTest extends SdkFixture {
    private static final long MINUTE = 60_000;
    private static final long HOUR = 60 * MINUTE;

    private final Object activity = new Object();
    private Agent agent;
    private long due;
    private int runs;

    @BeforeEach
    void beInTheBackground() {
        platform.state = BACKGROUND;
    }

    @AfterEach
    void closeTheJournal() throws IOException {
        agent.journal.close();
    }

    @Test
    void aCachedProcessSendsOnceAndThenOnlyLooksAtItsStateEachMinute() throws IOException {
        List<Long> pressure = new ArrayList<>();
        options.onPressure((used, limit) -> pressure.add(used));
        launch();
        platform.state = CACHED;
        live(10_000);
        agent.batches.run();
        assertThat(field("state")).containsExactly("background", "cached");
        assertThat(session().spool.list("")).as("no file, and so no lock").isEmpty();

        runs = 0;
        platform.used = agent.session.growthLimitBytes;
        live(8 * HOUR);

        assertThat(runs).isEqualTo(8 * 60);
        assertThat(session().spool.list("")).isEmpty();
        assertThat(pressure).hasSize(1);
    }

    @Test
    void aCachedProcessThatGetsWorkSamplesAndSendsAgain() throws IOException {
        platform.state = CACHED;
        launch();
        live(HOUR - 1);
        platform.state = SERVICE;
        live(1 + 5 * MINUTE);
        agent.batches.run();

        assertThat(field("state")).startsWith("cached", "service").hasSize(1 + 1 + 30);
    }

    @Test
    void aCachedProcessSetsNoTimerToTryAgain() throws IOException {
        server.down = true;
        launch();
        assertThat(agent.batches.run()).isLessThanOrEqualTo(2_000);

        platform.state = CACHED;
        live(10_000);
        assertThat(agent.batches.run()).isEqualTo(Sender.UNTIL_WOKEN);
        assertThat(agent.batches.caughtUp()).isFalse();
    }

    @Test
    void aVisitToTheForegroundIsCountedWholeAndAloneThoughItsNeighboursAreCached() throws IOException {
        platform.state = CACHED;
        launch();
        for (int visit = 0; visit < 2; visit++) {
            live(3_000);
            agent.shown(activity);
            run();
            live(25_000);
            agent.hidden(activity, false);
            run();
        }

        assertThat(stretches())
                .containsExactly(
                        "foreground 10000",
                        "foreground 10000",
                        "foreground 5000",
                        "foreground 10000",
                        "foreground 10000",
                        "foreground 5000");
    }

    @Test
    void aShortAbsenceIsLeftOutEvenIfAndroidStillCalledTheProcessVisible() throws IOException {
        platform.state = ProcessState.FOREGROUND;
        launch();
        agent.shown(activity);
        run();
        live(4_000);
        agent.hidden(activity, false);
        run();
        live(7_000);
        agent.shown(activity);
        run();
        live(10_000);

        assertThat(stretches()).containsExactly("foreground 4000", "foreground 10000");
    }

    @ParameterizedTest
    @ValueSource(longs = {13_000, 8 * HOUR})
    void aFreezeBetweenTwoLooksAtTheSameStateIsLeftOut(long frozenMillis) throws IOException {
        launch();
        live(10_000);
        platform.clock.addAndGet(frozenMillis);
        run();
        live(10_000);

        assertThat(stretches()).containsExactly("background 10000", "background 10000");
    }

    @Test
    void timeAsleepIsNotCounted() throws IOException {
        launch();
        live(4_000);
        platform.asleepMillis = HOUR;
        platform.clock.addAndGet(HOUR);
        live(6_000);

        assertThat(stretches()).containsExactly("background 10000");
    }

    @Test
    void aLongIntervalHidesNoCachedStretch() throws IOException {
        options.snapshotIntervalMillis(4 * MINUTE);
        launch();
        live(MINUTE);
        platform.state = CACHED;
        live(MINUTE);
        platform.state = BACKGROUND;
        live(5 * MINUTE);

        assertThat(stretches()).containsExactly("background 240000");
        assertThat(field("state")).containsExactly("background", "cached", "background", "background");
    }

    @Test
    void eachScreenGetsAReadingAtMostOnceASecondAndTheIntervalsStayEven() throws IOException {
        launch();
        live(2_000);
        for (String screen : List.of("Chat", "Passing", "Gallery")) {
            agent.nameScreen(screen);
            run();
            live(100);
        }
        agent.nameScreen("Gallery");
        run();
        live(7_700);

        assertThat(stretches()).containsExactly("background 10000");
        assertThat(server.events("heapSnapshots"))
                .extracting(snapshot -> snapshot.get("at").asLong() - agent.session.startedAt)
                .containsExactly(0L, 2_000L, 3_000L, 10_000L);
        assertThat(field("screen")).containsExactly("", "Chat", "Gallery", "Gallery");
    }

    @Test
    void theReturnToTheForegroundEndsABackOff() throws IOException {
        server.down = true;
        launch();
        for (int failures = 0; failures < 10; failures++) {
            live(agent.batches.run());
        }
        assertThat(agent.batches.run()).isGreaterThan(5 * MINUTE);
        server.down = false;
        agent.batches.run();
        assertThat(server.batches()).isEmpty();

        agent.shown(activity);
        run();
        agent.batches.run();
        assertThat(agent.batches.caughtUp()).isTrue();
    }

    @Test
    void anAttributeSurvivesAKillThoughNoReadingFollowedIt() throws IOException {
        platform.state = CACHED;
        launch();
        agent.batches.run();
        agent.session.attributes.add("checkout", "B");
        run();

        send(session());
        assertThat(server.batches()).hasSize(2);
        assertThat(server.batches().get(1).at("/session/attributes")).isEqualTo(json("{'checkout': 'B'}"));
    }

    private void launch() throws IOException {
        platform.countsCollections = true;
        agent = new Agent(options, platform, new Attributes());
        run();
    }

    private void run() throws IOException {
        runs++;
        due = platform.awakeMillis() + agent.step();
    }

    private void live(long millis) throws IOException {
        long end = platform.awakeMillis() + millis;
        while (due <= end) {
            platform.clock.addAndGet(due - platform.awakeMillis());
            run();
        }
        platform.clock.addAndGet(end - platform.awakeMillis());
    }

    /** The state and length of each stretch of GC activity. */
    private List<String> stretches() throws IOException {
        agent.journal.release();
        agent.batches.run();
        return server.events("heapSnapshots").stream()
                .filter(snapshot -> snapshot.has("gcActivity"))
                .map(snapshot -> snapshot.get("state").asString() + " " + snapshot.at("/gcActivity/elapsedMillis"))
                .toList();
    }

    private List<String> field(String name) {
        return server.events("heapSnapshots").stream()
                .map(snapshot -> snapshot.path(name).asString(""))
                .toList();
    }
}
