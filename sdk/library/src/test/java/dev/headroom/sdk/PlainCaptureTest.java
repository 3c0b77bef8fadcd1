package dev.headroom.sdk;

import static dev.headroom.sdk.ProcessState.BACKGROUND;
import static dev.headroom.sdk.ProcessState.CACHED;
import static dev.headroom.sdk.ProcessState.FOREGROUND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** When a plain dump is taken, on scripted readings. {@link ChildJvmTest} has a JVM that really dies. */
class PlainCaptureTest extends SdkFixture {
    private static final long LIMIT = Runtime.getRuntime().maxMemory();

    private final List<String> calls = new ArrayList<>();
    private long wallMillis = 1_800_000_000_000L;
    private long usedAfterCollection = LIMIT;
    private boolean canLeaveScreen = true;
    private Runnable duringDump = () -> {};
    private Session session;
    private Capture capture;

    @BeforeEach
    void launchWithGraphsWanted() throws IOException {
        platform = new TestPlatform(folder) {
            @Override
            long wallMillis() {
                return wallMillis;
            }

            @Override
            void collectGarbage() {
                calls.add("collect");
                used = usedAfterCollection;
            }

            @Override
            boolean leaveScreen() {
                calls.add("leave");
                return canLeaveScreen;
            }

            @Override
            void dumpHeap(File file) throws IOException {
                calls.add("dump");
                TestHprof.withASecret().writeTo(file.toPath());
                duringDump.run();
            }
        };
        options.captureHeaps(true);
        server.wantGraphs(true);
        launch();
    }

    @ParameterizedTest
    @EnumSource
    void nearItsLimitItDumpsOnlyAnIdleApp(ProcessState state) throws IOException {
        live(50, state, 0.9);
        assertThat(calls).isEmpty();

        live(600, state, 0.9);
        boolean idle = state == BACKGROUND || state == CACHED;
        assertThat(calls).isEqualTo(idle ? List.of("collect", "dump") : List.of());
        platform.used = 0;
        send(session);
        assertThat(server.dumps())
                .hasSize(idle ? 1 : 0)
                .allMatch(dump -> dump.uri().getQuery().contains(session.id() + "&trigger=pressure"));
    }

    @Test
    void neitherPeaksNorGarbageAreNearTheLimit() throws IOException {
        for (int i = 0; i < 20; i++) {
            live(30, BACKGROUND, 0.99);
            live(10, BACKGROUND, 0.8);
        }
        assertThat(calls).isEmpty();

        usedAfterCollection = LIMIT / 2;
        live(280, BACKGROUND, 0.99);
        assertThat(calls).containsExactly("collect");
    }

    @Test
    void anAppThatThawsForItsUserIsNotFrozenAgain() throws IOException {
        live(30, CACHED, 0.9);
        platform.state = FOREGROUND;
        capture.run(platform.clock.addAndGet(3_600_000));

        assertThat(calls).doesNotContain("dump");
    }

    @Test
    void aDyingAppLeavesTheScreenFirstOrIsNotDumped() throws IOException {
        session.visibility.shown(this);
        canLeaveScreen = false;
        capture.atOom(LIMIT);
        canLeaveScreen = true;
        capture.atOom(LIMIT);

        assertThat(calls).containsExactly("leave", "leave", "dump");
    }

    @Test
    void aDyingKeyboardOrWallpaperIsNotDumped() throws IOException {
        platform.state = FOREGROUND;
        capture.atOom(LIMIT);

        assertThat(calls).isEmpty();
    }

    @Test
    void needsTheOptionTheWishAFullHeapAndRoomOnTheDisk() throws IOException {
        capture.atOom(LIMIT / 3);
        options.captureHeaps(false);
        capture.atOom(LIMIT);
        options.captureHeaps(true);
        platform.usableDiskBytes = 2 * LIMIT;
        capture.atOom(LIMIT);
        platform.usableDiskBytes = Long.MAX_VALUE;
        server.wantGraphs(false);
        launch();
        capture.atOom(LIMIT);
        assertThat(calls).isEmpty();

        server.wantGraphs(true);
        launch();
        capture.atOom(LIMIT);
        assertThat(calls).containsExactly("dump");
    }

    @Test
    void anInstallPaysOnceADayAndFiveTimesAVersion() throws IOException {
        for (int halfDays = 0; halfDays < 14; halfDays++) {
            launch();
            capture.atOom(LIMIT);
            assertThat(calls).hasSize(Math.min(halfDays / 2 + 1, CaptureQuota.A_VERSION));
            wallMillis += Worker.DAY_MILLIS / 2;
        }
        options.appVersion("9");
        launch();
        capture.atOom(LIMIT);

        assertThat(calls).hasSize(CaptureQuota.A_VERSION + 1);
    }

    @Test
    void aCaptureWaitsForTheNextAnswerAndIsDroppedIfTheServerHasEnough() throws IOException {
        capture.atOom(LIMIT);
        send(session());
        assertThat(session.spool.unstrippedFolder()).isEmptyDirectory();
        assertThat(session.spool.list(Spool.DUMP)).hasSize(1);

        server.wantGraphs(false);
        launch();
        assertThat(server.dumps()).isEmpty();
        assertThat(filesWithContent()).isEmpty();
    }

    @Test
    void aDumpThatWasCutShortIsDeletedAtTheNextStart() throws IOException {
        capture.atOom(LIMIT);
        File dump = session.spool.unstrippedFolder().listFiles()[0];
        Files.write(dump.toPath(), Arrays.copyOf(Files.readAllBytes(dump.toPath()), 80));
        launch();

        assertThat(server.dumps()).isEmpty();
        assertThat(filesWithContent()).isEmpty();
    }

    @Test
    void withdrawnConsentDeletesCapturesAndAllowsNoMore() throws IOException {
        platform.metered = true;
        capture.atOom(LIMIT);
        launch();
        wallMillis += Worker.DAY_MILLIS;
        duringDump = () -> assertThat(catchThrowable(session().spool::erase)).isNull();
        capture.atOom(LIMIT);
        assertThat(filesWithContent()).isEmpty();

        wallMillis += Worker.DAY_MILLIS;
        capture.atOom(LIMIT);
        assertThat(calls).hasSize(2);
    }

    private void launch() throws IOException {
        session = session();
        capture = Capture.of(session, () -> {});
        spool(session, snapshot(1));
        send(session);
    }

    private void live(int seconds, ProcessState state, double utilization) throws IOException {
        platform.state = session.state = state;
        for (int second = 0; second < seconds; second += 10) {
            platform.used = (long) (utilization * LIMIT);
            capture.run(platform.clock.addAndGet(10_000));
        }
    }
}
