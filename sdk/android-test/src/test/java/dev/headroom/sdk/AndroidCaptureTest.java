package dev.headroom.sdk;

import static android.app.ActivityManager.RunningAppProcessInfo.IMPORTANCE_FOREGROUND;
import static android.app.ActivityManager.RunningAppProcessInfo.IMPORTANCE_FOREGROUND_SERVICE;
import static android.app.ActivityManager.RunningAppProcessInfo.IMPORTANCE_SERVICE;
import static android.app.ApplicationExitInfo.REASON_CRASH;
import static android.os.ProfilingResult.ERROR_FAILED_EXECUTING;
import static android.os.ProfilingResult.ERROR_NONE;
import static dev.headroom.sdk.SimulatedPhone.MIB;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import android.os.Build;
import android.os.ProfilingResult;
import dev.headroom.sdk.AndroidLayerTest.Feed;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.annotation.Config;
import org.robolectric.util.ReflectionHelpers;

/** API 37 is API 35's classes under another number, with {@link ProfilingStandIn}. Dumps and graphs are simulated. */
@RunWith(RobolectricTestRunner.class)
public class AndroidCaptureTest {
    private static final String REQUESTED = "profile_headroom_2027-01-04-14-12-40.perfetto-java-heap-dump";
    private static final String AT_OOM = "profile_trigger-type-7_2027-01-04-14-12-40-748_uid-1.perfetto-java-heap-dump";
    private static final String AT_LIMIT =
            "profile_trigger-anomaly_memorylimit_2027-01-04-14-12-40-748_uid-1.perfetto-java-heap-dump-metadata.zip";

    private static final Logger LOGGER = Logger.getLogger("Headroom");

    private final LoopbackServer server = new LoopbackServer();
    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final int realApiLevel = Build.VERSION.SDK_INT;
    private SimulatedPhone phone;

    @Before
    public void boot() {
        phone = new SimulatedPhone(server.url(), LoopbackServer.KEY);
        phone.options.captureHeaps(true);
        server.wantGraphs(true);
        LOGGER.setFilter(warning -> !warnings.add(warning.getMessage()));
    }

    @After
    public void switchOff() {
        phone.switchOff();
        server.close();
        apiLevel(realApiLevel);
        LOGGER.setFilter(null);
    }

    @Test
    @Config(sdk = 24)
    public void anOldPhoneLeavesTheScreenDumpsAsItDiesAndUploadsOnWiFi() {
        SimulatedProcess dying = launchNearLimit();
        phone.live(ofMinutes(10));
        assertThat(dying.dumps).isEmpty();
        dying.throwUncaught(new OutOfMemoryError());
        assertThat(dying.isMovedToBack()).isTrue();
        assertThat(dying.passedToAndroid).hasSize(1);
        File dump = dying.dumps.get(0);
        assertThat(dump).exists().hasParent(new File(phone.app.getCacheDir(), "headroom-dumps"));
        phone.kill(dying, REASON_CRASH);

        phone.onWiFi(false);
        launch();
        assertThat(dump).doesNotExist();
        assertThat(server.dumps()).isEmpty();

        phone.onWiFi(true);
        phone.live(ofMinutes(5));
        assertUploaded(dying, "oom", TestHprof.withASecret().stripped());
    }

    @Test
    @Config(sdk = 24)
    public void anOldPhoneDumpsInTheBackgroundButNotWhileItPlays() {
        SimulatedProcess app = launchNearLimit();
        app.leave(IMPORTANCE_FOREGROUND_SERVICE);
        phone.live(ofMinutes(10));
        assertThat(app.dumps).isEmpty();

        app.importance = IMPORTANCE_SERVICE;
        phone.live(ofMinutes(20));
        assertThat(app.dumps).hasSize(1);
        assertUploaded(app, "pressure", TestHprof.withASecret().stripped());
    }

    @Test
    @Config(sdk = {24, 35})
    public void withoutThePermissionNothingIsCapturedOrSentAndTheDeveloperIsTold() throws IOException {
        phone.maySeeNetwork = false;
        SimulatedProcess app = launchNearLimit();
        Path own = phone.app.getCacheDir().toPath().resolve("own.hprof");
        Headroom.uploadAndDeleteHeapDump(TestHprof.withASecret().writeTo(own).toFile());
        phone.live(ofMinutes(2));
        app.throwUncaught(new OutOfMemoryError());

        assertThat(app.dumps).isEmpty();
        assertThat(own).doesNotExist();
        assertThat(server.dumps()).isEmpty();
        assertThat(server.events("ooms")).isNotEmpty();
        assertThat(warnings).anyMatch(warning -> warning.contains("ACCESS_NETWORK_STATE"));
    }

    @Test
    public void api35RequestsOneGraphNearTheLimitEvenOnScreen() {
        SimulatedProcess app = launchNearLimit();
        phone.live(ofSeconds(20));
        assertThat(phone.profiling().requests).isEmpty();
        phone.live(ofMinutes(20));
        assertThat(phone.profiling().requests).containsExactly("1 headroom");

        byte[] graph = graphOf(app);
        Path file = phone.profiling().finish(REQUESTED, graph, ERROR_NONE);
        app.settle();
        app.throwUncaught(new OutOfMemoryError());

        assertUploaded(app, "pressure", graph);
        assertThat(file).doesNotExist();
        assertThat(app.dumps).isEmpty();
        assertThat(phone.profiling().triggers).isEmpty();
    }

    @Test
    public void theFileOfAFailedRequestIsDeleted() {
        SimulatedProcess app = launchNearLimit();
        phone.live(ofMinutes(1));
        Path file = phone.profiling().finish(REQUESTED, graphOf(app), ERROR_FAILED_EXECUTING);
        app.settle();

        assertThat(server.dumps()).isEmpty();
        assertThat(file).doesNotExist();
    }

    @Test
    public void aSecondProcessWhichTheSystemDoesNotProfileDumpsPlainly() {
        SimulatedProcess sync = phone.fork(":sync", IMPORTANCE_SERVICE).start();
        sync.usedBytes = 480 * MIB;
        phone.live(ofMinutes(2));

        assertThat(phone.profiling().requests).isEmpty();
        assertUploaded(sync, "pressure", TestHprof.withASecret().stripped());
    }

    @Test
    public void api37TiesATriggersGraphToItsSessionBesideCrashlytics() {
        apiLevel(37);
        SimulatedProcess dead = launchNearLimit();
        phone.live(ofMinutes(2));
        assertThat(phone.profiling().triggers).containsExactlyInAnyOrder(7, 8);
        assertThat(phone.profiling().requests).isEmpty();
        dead.throwUncaught(new OutOfMemoryError());
        assertThat(dead.passedToAndroid).hasSize(1);
        assertThat(dead.dumps).isEmpty();
        byte[] graph = graphOf(dead);
        phone.kill(dead, REASON_CRASH);
        Path file = phone.profiling().finish(AT_OOM, graph, ERROR_NONE);
        phone.kill(launch(), REASON_CRASH);

        // Crashlytics registers on a thread of its own, perhaps after the SDK's start, and takes the only callback.
        SimulatedProcess next = launch();
        List<ProfilingResult> seenByCrashlytics = new ArrayList<>();
        phone.profiling().registerForAllProfilingResults(Runnable::run, seenByCrashlytics::add);
        phone.live(ofMinutes(2));
        phone.kill(next, REASON_CRASH);
        phone.sleep(ofDays(1));
        launch();
        phone.live(ofMinutes(2));

        assertUploaded(dead, "oom", graph);
        assertThat(seenByCrashlytics).hasSize(1);
        assertThat(file).hasBinaryContent(graph);
        assertThat(phone.profiling().listeners)
                .as("Crashlytics's and the SDK's")
                .hasSize(2);
    }

    @Test
    public void api37SendsTheLimitersGraphButNoOtherProfile() throws IOException {
        apiLevel(37);
        SimulatedProcess app = launch();
        phone.live(ofMinutes(2));
        byte[] graph = graphOf(app);
        ProfilingStandIn system = phone.profiling();
        system.finish("profile_theirs_2027-01-04-14-12-40.perfetto-java-heap-dump", graph, ERROR_NONE);
        system.finish("profile_trigger-type-2_2027-01-04-14-12-40.perfetto-trace", graph, ERROR_NONE);
        system.finish(
                AT_OOM, TestGraph.of(app.pid, phone.wallMillis() - ofDays(1).toMillis()), ERROR_NONE);
        system.finish(AT_OOM.replace("748", "749"), TestGraph.of(1, phone.wallMillis()), ERROR_NONE);
        app.settle();
        assertThat(server.dumps()).isEmpty();

        system.finish(AT_LIMIT, TestGraph.zipped(graph), ERROR_NONE);
        app.settle();
        assertUploaded(app, "limiter", graph);
    }

    @Test
    public void api37IsLeftAloneUnlessBothTheAppAndTheServerAsk() {
        apiLevel(37);
        for (boolean option : new boolean[] {true, false}) {
            phone.options.captureHeaps(option);
            server.wantGraphs(!option);
            SimulatedProcess app = launchNearLimit();
            phone.live(ofMinutes(2));
            assertThat(phone.profiling().listeners).isEmpty();
            phone.kill(app, REASON_CRASH);
        }

        assertThat(phone.profiling().triggers).isEmpty();
    }

    @Test
    public void withdrawnConsentCancelsARequestAndDeletesItsGraph() throws InterruptedException {
        SimulatedProcess app = launchNearLimit();
        phone.live(ofMinutes(1));
        Path halfWritten = phone.profiling().finish(REQUESTED, new byte[] {10, 99}, ERROR_NONE);
        app.settle();
        assertThat(halfWritten).exists();

        Headroom.stopAndErase();
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals("headroom-eraser")) {
                thread.join();
            }
        }

        assertThat(phone.profiling().cancellation.isCanceled()).isTrue();
        assertThat(phone.profiling().listeners).isEmpty();
        assertThat(halfWritten).doesNotExist();
        assertThat(new File(phone.app.getNoBackupFilesDir(), "headroom").list()).containsExactly("install-id");
    }

    private SimulatedProcess launch() {
        SimulatedProcess app = phone.fork("", IMPORTANCE_FOREGROUND).start();
        app.open(Feed.class);
        return app;
    }

    private SimulatedProcess launchNearLimit() {
        SimulatedProcess app = launch();
        app.usedBytes = 480 * MIB;
        return app;
    }

    private byte[] graphOf(SimulatedProcess process) {
        return TestGraph.of(process.pid, phone.wallMillis());
    }

    private void assertUploaded(SimulatedProcess from, String trigger, byte[] content) {
        assertThat(server.dumps()).as("with %s", warnings).singleElement().satisfies(upload -> {
            assertThat(upload.uri().getQuery())
                    .endsWith("&sessionId=" + from.sessionId() + "&trigger=" + trigger + "&build=84100");
            assertThat(upload.body()).isEqualTo(content);
        });
    }

    private static void apiLevel(int level) {
        ReflectionHelpers.setStaticField(Build.VERSION.class, "SDK_INT", level);
    }
}
