package dev.headroom.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class HeadroomTest extends SdkFixture {
    private static final long LIMIT = Runtime.getRuntime().maxMemory();

    @Test
    void announcesItsSessionAtOnce() {
        long before = System.currentTimeMillis();
        options.environment("staging").process("sync").build("7");
        start();

        await().until(() -> !server.batches().isEmpty());
        LoopbackServer.Request request = server.requests.get(0);
        assertThat(request.uri()).hasToString("/api/v1/batches");
        assertThat(request.headers().getFirst("Authorization")).isEqualTo("Bearer test-key");
        assertThat(request.headers().getFirst("Content-Type")).isEqualTo("application/json");
        assertThat(request.headers().getFirst("Content-Encoding")).isEqualTo("gzip");
        JsonNode batch = request.json();
        long startedAt = batch.at("/session/startedAt").asLong();
        assertThat(startedAt).isBetween(before, System.currentTimeMillis());
        assertThat(batch).isEqualTo(json("""
                {'batchId': '%s', 'sentAt': %d,
                 'app': {'version': '8.4 & β', 'build': '7', 'process': 'sync', 'environment': 'staging'},
                 'device': {'installId': '%s', 'manufacturer': 'Acme', 'model': 'A10', 'apiLevel': 34,
                            'ramBytes': 3221225472},
                 'session': {'id': '%s', 'startedAt': %2$d, 'growthLimitBytes': %d, 'largeHeap': false},
                 'heapSnapshots': [{'at': %2$d, 'usedBytes': 1000, 'committedBytes': %s}]}
                """.formatted(
                        UUID.fromString(batch.get("batchId").asString()),
                        startedAt,
                        UUID.fromString(batch.at("/device/installId").asString()),
                        Headroom.sessionId(),
                        LIMIT,
                        batch.at("/heapSnapshots/0/committedBytes"))));
    }

    @Test
    void timesEventsFromTheStartByTheMonotonicClock() {
        start();
        flush();
        platform.clock.addAndGet(10_000);
        Headroom.screen("F".repeat(200));
        flush();

        JsonNode batch = server.batches().get(1);
        long expected = batch.at("/session/startedAt").asLong() + 10_000;
        assertThat(batch.at("/heapSnapshots/0/at").asLong()).isEqualTo(expected);
        assertThat(batch.get("sentAt").asLong()).isEqualTo(expected);
        assertThat(batch.at("/heapSnapshots/0/screen").asString()).isEqualTo("F".repeat(128));
    }

    @Test
    void keepsSamplingWhileTheServerHangs() {
        server.gate = new CountDownLatch(1);
        AtomicBoolean told = new AtomicBoolean();
        options.snapshotIntervalMillis(10).onPressure((used, limit) -> told.set(true));
        start();
        assertThat(Headroom.flush(200)).isFalse();

        platform.used = LIMIT;
        platform.clock.addAndGet(10);

        await().untilTrue(told);
        assertThat(server.requests).isEmpty();
    }

    @Test
    void callsThePressureListenerOnceForEachCrossing() {
        List<Long> calls = new CopyOnWriteArrayList<>();
        options.onPressure((used, limit) -> calls.add(Math.round(100.0 * used / limit)));
        start();
        flush();
        for (int percent : new int[] {79, 81, 90, 78, 85, 70, 95}) {
            sample(LIMIT * percent / 100);
        }

        assertThat(calls).containsExactly(81L, 95L);
    }

    @Test
    void outlivesAListenerThatThrows() {
        options.onPressure((used, limit) -> {
            throw new AssertionError("the app's bug");
        });
        platform.used = LIMIT;
        start();
        await().until(() -> !warnings.isEmpty());
        sample(5);

        assertThat(usedBytesReceived()).containsExactly(LIMIT, 5L);
        assertThat(warnings).singleElement().asString().contains("the app's bug");
    }

    @Test
    void aDroppedSessionSendsOnlyLeftoversButStillWarnsOfPressure() throws IOException {
        spool(session(), snapshot(42));
        Path dump = TestHprof.withASecret().writeTo(folder.resolve("dump.hprof"));
        AtomicBoolean told = new AtomicBoolean();
        Thread.UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();
        options.sessionSampleRate(0).onPressure((used, limit) -> told.set(true));
        start();
        Headroom.reportLeak("a leak");
        Headroom.uploadAndDeleteHeapDump(dump.toFile());
        sample(LIMIT);

        assertThat(server.requests).hasSize(1);
        assertThat(usedBytesReceived()).containsExactly(42L);
        assertThat(told).isTrue();
        assertThat(dump).doesNotExist();
        assertThat(Thread.getDefaultUncaughtExceptionHandler()).isSameAs(handler);
    }

    @Test
    void keepsTheChosenShareOfSessions() {
        options.sessionSampleRate(0.25);

        // Seven standard deviations either way.
        assertThat(Stream.generate(this::session)
                        .limit(10_000)
                        .filter(Session::mayBeSampled)
                        .count())
                .isBetween(2_200L, 2_800L);
    }

    @Test
    void sendsLeakTextsUpToTheServersLimit() {
        String trace = "┬───\n│ GC Root: \"System class\"\n╰→ com.example.Feed instance\n\u200b     Leaking: YES";
        String longest = "x".repeat(1 << 20);
        start();
        Headroom.reportLeak(trace);
        Headroom.reportLeak(longest);
        Headroom.reportLeak(longest + "x");
        flush();

        assertThat(server.events("leakReports"))
                .extracting(leak -> leak.get("text").asString())
                .containsExactlyInAnyOrder(trace, longest);
        assertThat(warnings).singleElement().asString().contains("1048577 characters is too long");
    }

    @Test
    void doesItsIoOnItsOwnThreads() throws Exception {
        File dump =
                TestHprof.withASecret().writeTo(folder.resolve("dump.hprof")).toFile();
        start();
        Headroom.screen("Feed");
        Headroom.reportLeak("a leak");
        Headroom.uploadHeapDump(dump);
        flush();
        stop();

        assertThat(platform.ioThreads)
                .containsExactlyInAnyOrder("headroom-sampler", "headroom-sender", "headroom-uploader");
        assertThat(server.events("leakReports")).hasSize(1);
        assertThat(server.requests).anyMatch(request -> request.status() == 202);
        assertThat(dump).exists();
    }

    @Test
    void takesSettingsAsPeoplePasteThem() {
        Headroom.start(new HeadroomOptions(" " + server.url() + "/\n", "test-key\r\n"), () -> platform);
        flush();

        assertThat(server.requests.get(0).uri()).hasToString("/api/v1/batches");
        assertThat(server.requests.get(0).headers().getFirst("Authorization")).isEqualTo("Bearer test-key");
    }

    @Test
    void namesAWrongSettingAndStaysOff() {
        HeadroomDesktop.start("127.0.0.1:8080", "key", "1");
        HeadroomDesktop.start(server.url(), "a\r\nb", "1");
        HeadroomDesktop.start(options);
        HeadroomDesktop.start(options.appVersion("1").pressureMark(80));
        HeadroomDesktop.start(options.pressureMark(0.8).sessionSampleRate(Double.NaN));
        HeadroomDesktop.start(options.sessionSampleRate(1).snapshotIntervalMillis(0));
        HeadroomDesktop.start(null);

        List<String> causes = List.of(
                "url", "ingestKey", "appVersion", "pressureMark", "sessionSampleRate", "snapshotInterval", "Null");
        assertThat(warnings)
                .zipSatisfy(causes, (warning, cause) -> assertThat(warning).contains("Not started", cause));
        Headroom.screen("Feed");
        Headroom.reportLeak("a leak");
        assertThat(Headroom.flush(1_000)).isFalse();
        assertThat(Headroom.sessionId()).isNull();
    }

    @Test
    void logsMisuseAndGoesOn() {
        start();
        start();
        Headroom.screen(null);
        Headroom.reportLeak(null);
        Headroom.uploadHeapDump(null);
        Headroom.uploadHeapDump(folder.resolve("missing").toFile());
        flush();

        assertThat(server.batches()).hasSize(1);
        assertThat(warnings).hasSize(4);
    }

    @Test
    void recoversOnceItsFolderCanBeCreated() throws IOException {
        Path obstacle = Files.createFile(folder.resolve("obstacle"));
        options.folder(obstacle.resolve("spool").toFile());
        start();
        await().until(() -> warnings.toString().contains("Cannot create the spool folder"));

        Files.delete(obstacle);
        platform.used = 5;
        platform.clock.addAndGet(60_000);

        await().until(() -> Headroom.flush(1_000));
        assertThat(usedBytesReceived()).containsExactly(5L);
    }

    @Test
    void sendsLeftoversAtTheNextLaunchAsTheSameInstall() throws InterruptedException {
        server.down = true;
        start();
        assertThat(Headroom.flush(20_000)).isFalse();
        String first = Headroom.sessionId();
        stop();

        server.down = false;
        start();
        flush();

        assertThat(server.batches())
                .extracting(batch -> batch.at("/session/id").asString())
                .containsExactlyInAnyOrder(first, Headroom.sessionId())
                .doesNotHaveDuplicates();
        assertThat(server.batches().get(0).get("device"))
                .isEqualTo(server.batches().get(1).get("device"));
    }

    @Test
    void samplesOnReachingTheForegroundAndSendsOnLeavingIt() {
        Agent agent = new Agent(options, platform, new Attributes());
        platform.state = ProcessState.BACKGROUND;
        agent.start(null);
        try {
            assertThat(agent.flush(20_000)).isTrue();
            agent.shown(this);
            assertThat(agent.flush(20_000)).isTrue();
            agent.hidden(this, false);

            await().untilAsserted(() -> assertThat(server.events("heapSnapshots"))
                    .extracting(snapshot -> snapshot.get("state").asString())
                    .containsExactly("background", "foreground", "foreground", "background"));
        } finally {
            agent.stop();
        }
    }

    private void sample(long usedBytes) {
        platform.used = usedBytes;
        platform.clock.addAndGet(10_000);
        flush();
    }
}
