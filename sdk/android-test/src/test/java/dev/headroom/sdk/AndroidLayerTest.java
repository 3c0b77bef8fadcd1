package dev.headroom.sdk;

import static android.app.ActivityManager.RunningAppProcessInfo.IMPORTANCE_CACHED;
import static android.app.ActivityManager.RunningAppProcessInfo.IMPORTANCE_FOREGROUND;
import static android.app.ActivityManager.RunningAppProcessInfo.IMPORTANCE_FOREGROUND_SERVICE;
import static android.app.ActivityManager.RunningAppProcessInfo.IMPORTANCE_SERVICE;
import static android.app.ApplicationExitInfo.REASON_CRASH;
import static android.app.ApplicationExitInfo.REASON_LOW_MEMORY;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.Assume.assumeTrue;

import android.app.Activity;
import android.net.TrafficStats;
import android.os.Build;
import java.io.File;
import java.io.IOException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.annotation.Config;
import tools.jackson.databind.JsonNode;

@RunWith(RobolectricTestRunner.class)
@Config(sdk = {24, 35})
public class AndroidLayerTest {
    public static final class Feed extends Activity {}

    public static final class Cart extends Activity {}

    private final LoopbackServer server = new LoopbackServer();
    private SimulatedPhone phone;

    @Before
    public void boot() {
        phone = new SimulatedPhone(server.url(), LoopbackServer.KEY);
    }

    @After
    public void switchOff() {
        phone.switchOff();
        server.close();
    }

    @Test
    public void describesTheAppAndTheDevice() {
        phone.debuggable(true);
        ProcessShadows.CURRENT.set(phone.fork("", IMPORTANCE_FOREGROUND));
        HeadroomAndroid.start(phone.app, server.url(), LoopbackServer.KEY);
        assertThat(Headroom.flush(60_000)).isTrue();

        JsonNode batch = server.batches().get(0);
        assertThat(batch.get("app").toString())
                .contains("\"version\":\"8.4.1\",\"build\":\"84100\"", "\"environment\":\"debug\"");
        JsonNode device = batch.get("device");
        assertThat(device.get("installId").asString()).isEqualTo(Headroom.installId());
        assertThat(device.get("manufacturer").asString()).isEqualTo("Acme");
        assertThat(device.get("apiLevel").asInt()).isEqualTo(Build.VERSION.SDK_INT);
        assertThat(device.get("ramBytes").asLong()).isEqualTo(SimulatedPhone.RAM_BYTES);
        assertThat(device.path("reportsLowMemoryKills").toString()).isEqualTo(hasExitHistory() ? "true" : "");
        assertThat(spoolFolder().list()).contains("install-id");
    }

    @Test
    public void followsActivitiesAndImportance() {
        SimulatedProcess app = phone.fork("", IMPORTANCE_SERVICE).start();
        phone.live(ofSeconds(2));
        app.open(Feed.class);
        phone.live(ofSeconds(2));
        app.open(Cart.class);
        phone.live(ofSeconds(2));
        app.rotate();
        app.leave(IMPORTANCE_FOREGROUND_SERVICE);
        phone.live(ofSeconds(10));
        app.importance = IMPORTANCE_CACHED;
        phone.live(ofSeconds(10));

        assertThat(snapshots("main").map(AndroidLayerTest::summary))
                .containsExactly(
                        "background",
                        "foreground Feed",
                        "foreground Cart",
                        "foreground Cart 4s",
                        "service Cart",
                        "service Cart 10s",
                        "cached Cart");
    }

    @Test
    public void countsGcActivityOnlyForTimeThatTheAppRan() {
        SimulatedProcess app = phone.fork("", IMPORTANCE_FOREGROUND).start();
        app.blockingGcMillisPerMinute = 3_000;
        app.open(Feed.class);
        phone.live(ofMinutes(5));
        app.leave(IMPORTANCE_SERVICE);
        phone.sleep(ofHours(1));
        phone.live(ofMinutes(1));
        app.frozen = true;
        phone.live(ofHours(8));
        app.frozen = false;
        phone.live(ofSeconds(10));
        app.open(Feed.class);
        phone.live(ofSeconds(60));
        app.leave(IMPORTANCE_CACHED);

        assertThat(sum("foreground", "elapsedMillis")).isEqualTo(6 * 60_000);
        assertThat(sum("foreground", "blockingTimeMillis")).isEqualTo(6 * 3_000);
        assertThat(sum("background", "elapsedMillis")).isEqualTo(60_000);
        assertThat(sum("background", "blockingTimeMillis")).isEqualTo(3_000);
    }

    @Test
    public void aCachedProcessIsSilent() {
        SimulatedProcess app = phone.fork("", IMPORTANCE_FOREGROUND).start();
        app.open(Feed.class);
        app.leave(IMPORTANCE_CACHED);
        int requests = server.requests.size();
        phone.live(ofHours(3));

        assertThat(server.requests).hasSize(requests);
        assertThat(spoolFolder().list()).noneMatch(name -> name.endsWith(Spool.BATCH));
    }

    /** Asks Linux, as Android's freezer does. */
    @Test
    public void aCachedProcessHoldsNoFileLock() throws IOException {
        assumeTrue(Files.exists(Path.of("/proc/locks")));
        SimulatedProcess app = phone.fork("", IMPORTANCE_FOREGROUND).start();
        app.open(Feed.class);
        assumeTrue("The kernel lists locks", locksOfThisJvm() > 0);
        long whileShown = locksOfThisJvm();
        app.leave(IMPORTANCE_CACHED);

        assertThat(locksOfThisJvm()).isEqualTo(whileShown - 1);
    }

    @Test
    public void aKilledServiceIsReportedByAnotherProcessWithAllThatItKnew() {
        SimulatedProcess sync =
                phone.fork(":sync", IMPORTANCE_FOREGROUND_SERVICE).start();
        SimulatedProcess app = phone.fork("", IMPORTANCE_FOREGROUND).start();
        app.open(Feed.class);
        Headroom.attribute("checkout", "B");
        phone.live(ofSeconds(30));
        phone.kill(sync, REASON_LOW_MEMORY);
        phone.kill(app, REASON_LOW_MEMORY);
        phone.live(ofSeconds(30));
        phone.fork("", IMPORTANCE_FOREGROUND).start();

        assertThat(snapshots("sync").map(AndroidLayerTest::summary))
                .containsExactly("service", "service 10s", "service 10s", "service 10s");
        assertThat(server.batches().stream()
                        .map(batch -> batch.at("/device/installId"))
                        .distinct())
                .hasSize(1);
        assertThat(server.batches())
                .filteredOn(batch -> batch.get("session").has("attributes"))
                .extracting(batch -> batch.at("/session/id").asString())
                .containsOnly(app.sessionId());
        List<String> exits = server.batches().stream()
                .filter(batch -> batch.has("exits"))
                .map(batch -> batch.at("/session/id").asString() + " " + batch.at("/exits/0/reason") + " "
                        + batch.at("/exits/0/importance"))
                .toList();
        assertThat(exits)
                .containsExactlyInAnyOrderElementsOf(
                        hasExitHistory()
                                ? List.of(sync.sessionId() + " 3 125", app.sessionId() + " 3 100")
                                : List.of());
    }

    @Test
    public void anUncaughtOomIsRecordedAndPassedToAndroid() {
        SimulatedProcess app = phone.fork("", IMPORTANCE_FOREGROUND).start();
        app.open(Cart.class);
        Throwable error = new IllegalStateException(new OutOfMemoryError("Failed to allocate"));
        app.throwUncaught(error);
        app.settle();
        phone.kill(app, REASON_CRASH);

        assertThat(app.passedToAndroid).containsExactly(error);
        assertThat(server.events("ooms")).singleElement().satisfies(oom -> {
            assertThat(oom.get("message").asString()).isEqualTo("Failed to allocate");
            assertThat(oom.get("screen").asString()).isEqualTo("Cart");
        });
    }

    /**
     * StrictMode looks at a thread's tag as it opens a socket. The JVM asks for a proxy just before, on that thread.
     */
    @Test
    public void tagsItsSocketsAndNamesTheBuildOfADump() throws IOException {
        Map<String, Integer> tags = new ConcurrentHashMap<>();
        ProxySelector usual = ProxySelector.getDefault();
        ProxySelector.setDefault(new ProxySelector() {
            @Override
            public List<Proxy> select(URI uri) {
                tags.putIfAbsent(Thread.currentThread().getName(), TrafficStats.getThreadStatsTag());
                return List.of(Proxy.NO_PROXY);
            }

            @Override
            public void connectFailed(URI uri, SocketAddress address, IOException cause) {}
        });
        try {
            phone.fork("", IMPORTANCE_FOREGROUND).start();
            Path dump = phone.app.getCacheDir().toPath().resolve("heap.hprof");
            Headroom.uploadHeapDump(TestHprof.withASecret().writeTo(dump).toFile());
            assertThat(Headroom.flush(60_000)).isTrue();
        } finally {
            ProxySelector.setDefault(usual);
        }

        assertThat(tags).containsOnlyKeys("headroom-sender", "headroom-uploader");
        assertThat(tags.values()).containsOnly(AndroidPlatform.SOCKET_TAG);
        assertThat(TrafficStats.getThreadStatsTag()).as("the app's thread").isNotEqualTo(AndroidPlatform.SOCKET_TAG);
        assertThat(server.requests).anyMatch(request -> request.uri().toString().endsWith("&build=84100"));
    }

    private static boolean hasExitHistory() {
        return Build.VERSION.SDK_INT >= 30;
    }

    private static long locksOfThisJvm() throws IOException {
        String pid = " " + ProcessHandle.current().pid() + " ";
        return Files.readAllLines(Path.of("/proc/locks")).stream()
                .filter(line -> line.contains(pid))
                .count();
    }

    private File spoolFolder() {
        return new File(phone.app.getNoBackupFilesDir(), "headroom");
    }

    private Stream<JsonNode> snapshots(String process) {
        return server.batches().stream()
                .filter(batch -> batch.at("/app/process").asString().equals(process))
                .flatMap(batch -> batch.path("heapSnapshots").valueStream())
                .sorted(Comparator.comparing(snapshot -> snapshot.get("at").asLong()));
    }

    private long sum(String state, String field) {
        return snapshots("main")
                .filter(snapshot -> snapshot.get("state").asString().equals(state))
                .mapToLong(snapshot -> snapshot.at("/gcActivity/" + field).asLong(0))
                .sum();
    }

    /** Its state, its screen, and the seconds that its GC activity covers. */
    private static String summary(JsonNode snapshot) {
        String screen = snapshot.has("screen") ? " " + snapshot.get("screen").asString() : "";
        JsonNode millis = snapshot.at("/gcActivity/elapsedMillis");
        return snapshot.get("state").asString()
                + screen
                + (millis.isNumber() ? " " + millis.asLong() / 1_000 + "s" : "");
    }
}
