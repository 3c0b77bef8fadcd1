package dev.headroom.ingest.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.apps.App;
import dev.headroom.database.Retention;
import dev.headroom.demo.SimulatedTexts;
import dev.headroom.http.Body;
import dev.headroom.http.Refusal;
import dev.headroom.ingest.Admission;
import dev.headroom.ingest.Funnel;
import dev.headroom.telemetry.Batch;
import dev.headroom.telemetry.Device;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.Origin;
import dev.headroom.telemetry.Session;
import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class BatchDoorTest {
    private static final long DAY = 86_400_000;

    private final TestServer server = TestServer.shared();
    private final TestApp app = server.newApp();

    @Test
    void everyKindOfEventReadsBackAndShowsInTheViews() {
        var activity = Map.of("elapsedMillis", 30_000, "blockingTimeMillis", 50);
        var batch = new TestBatch("a/b %;\\é")
                .event(
                        "heapSnapshots",
                        "usedBytes",
                        100,
                        "screen",
                        "Fe\"ed",
                        "foreground",
                        false,
                        "threads",
                        0,
                        "gcActivity",
                        activity,
                        "future",
                        List.of(Map.of("a", 1)))
                .event(
                        "gcEvents",
                        "line",
                        "D/dalvikvm(812): GC_FOR_ALLOC freed 512K, 9% free 9100K/9991K, paused 30ms, total 31ms")
                .event(
                        "ooms",
                        "message",
                        "Failed to allocate a 4096 byte allocation with 8 free bytes and 8B until OOM\0")
                .event("exits", "reason", 4)
                .leak(SimulatedTexts.Bug.CART_SINGLETON.trace(1000));
        assertThat(app.post(batch).body())
                .isEqualTo("{\"stored\":5,\"duplicate\":false,\"sdk\":{\"enabled\":true,\"wantsHeapGraphs\":true},"
                        + "\"rejected\":[],\"ignored\":[\"heapSnapshots[].future\"]}");

        JsonNode session = app.get("sessions/a%2Fb%20%25%3B%5C%C3%A9");
        assertThat(session.at("/heapSnapshots/0").propertyNames())
                .containsExactlyInAnyOrder("at", "usedBytes", "state", "screen", "foreground", "threads", "gcActivity");
        assertThat(session.at("/gcEvents/0/stallMicros").asInt()).isEqualTo(31_000);
        assertThat(session.at("/gcEvents/0/source").asString()).isEqualTo("log");
        assertThat(session.at("/ooms/0/kind").asString()).isEqualTo("heap_exhausted");
        assertThat(session.at("/ooms/0/requestedBytes").asInt()).isEqualTo(4096);
        assertThat(session.at("/exits/0/reason").asInt()).isEqualTo(4);
        assertThat(session.at("/leaks/0/leakingClass").asString()).endsWith("CartActivity");

        assertThat(view("raw_heap_snapshots"))
                .containsEntry("used_bytes", 100L)
                .containsEntry("screen", "Fe\"ed")
                .containsEntry("foreground", false)
                .containsEntry("threads", 0L)
                .containsEntry("native_bytes", null)
                .containsEntry("blocking_gc_millis", 50L);
        assertThat(view("raw_gc_events"))
                .containsEntry("cause", "GC_FOR_ALLOC")
                .containsEntry("source", "log")
                .containsEntry("used_after_bytes", 9100 * 1024L);
        assertThat(view("raw_ooms")).containsEntry("fatal", true);
        assertThat(view("raw_exits")).containsEntry("reason", 4);
        assertThat(view("raw_leaks")).containsEntry("retained_bytes", 1000L);
    }

    @Test
    void aBadEventIsRejectedAlone() {
        long now = System.currentTimeMillis();
        JsonNode receipt = app.post(new TestBatch()
                        .event("heapSnapshots", "usedBytes", Map.of("a", List.of(1)), "screen", "x")
                        .event("heapSnapshots", "at", now - 31 * DAY, "usedBytes", 1)
                        .event("heapSnapshots", "at", now + DAY, "usedBytes", 1)
                        .event("heapSnapshots", "usedBytes", -1)
                        .event("heapSnapshots", "at", "2027-01-02T15:00:00", "usedBytes", 1)
                        .event("heapSnapshots", "usedBytes", 1, "screen", "x".repeat(129))
                        .event("heapSnapshots", "at", Instant.now().toString(), "usedBytes", "12")
                        .event("gcEvents", "line", "Starting a blocking GC Alloc")
                        .event("gcEvents", "cause", "Alloc")
                        .set("exits", Arrays.asList(null, 3, List.of(1)))
                        .leak("nothing here"))
                .ok();

        assertThat(receipt.get("stored").asInt()).isOne();
        Map<String, String> reasons = receipt.get("rejected")
                .valueStream()
                .collect(Collectors.toMap(
                        r -> r.get("path").asString(), r -> r.get("reason").asString()));
        assertThat(reasons).hasSize(12);
        Map.of(
                        "heapSnapshots[0]",
                        "usedBytes must be a whole number",
                        "heapSnapshots[1]",
                        "older than",
                        "heapSnapshots[2]",
                        "ahead",
                        "heapSnapshots[3]",
                        "from 0",
                        "heapSnapshots[4]",
                        "with a zone",
                        "heapSnapshots[5]",
                        "128",
                        "gcEvents[0]",
                        "finished",
                        "gcEvents[1]",
                        "pauseMicros is required",
                        "exits[2]",
                        "must be an object")
                .forEach((path, reason) -> assertThat(reasons.get(path)).contains(reason));
    }

    @Test
    void aBadEnvelopeStoresNothingAndNamesTheCause() {
        assertThat(app.post(new TestBatch().set("session.growthLimitBytes", 256))
                        .problem(400))
                .contains("under 1 MiB");
        assertThat(app.post(new TestBatch().set("app.version", " ")).problem(400))
                .isEqualTo("app.version is required.");
        assertThat(app.post(new TestBatch().set("device.apiLevel", "Q")).problem(400))
                .startsWith("device.apiLevel must be");
        assertThat(app.post("{\"batchId\": \"1\",\n \"ooms\": [{").problem(400)).contains("line 2");
        assertThat(app.post("{\"x\":" + "[".repeat(100_000)).problem(400)).contains("nesting");
        assertThat(app.post("").problem(400)).contains("JSON object");
        assertThat(app.post("{}{}").problem(400)).contains("one batch");
        assertThat(app.post(Api.gzip(new TestBatch())).problem(400)).contains("Content-Encoding: gzip");
        assertThat(app.post(new TestBatch(), "Content-Encoding", "gzip").problem(400))
                .contains("not whole gzip");
        app.post(new TestBatch(), "Content-Encoding", "br").problem(415);
        app.post(new TestBatch(), "Content-Type", "application/x-protobuf").problem(415);
        assertThat(app.get("sessions").get("sessions")).isEmpty();
    }

    @Test
    void longFieldNamesAreRefused() {
        assertThat(app.post(new TestBatch().set("x".repeat(257), 1)).problem(400))
                .contains("Name length");
        app.store(new TestBatch().set("x".repeat(256), 1));
    }

    @Test
    void limitsHoldExactly() {
        String json = new String(Api.bytes(new TestBatch()), UTF_8);
        String full = json + " ".repeat(Body.MAX_BYTES - json.length());
        app.post(full).ok();
        app.post(Api.gzip(full), "Content-Encoding", "gzip").ok();
        app.post(Api.gzip(full + " "), "Content-Encoding", "gzip").problem(413);
        var batch = new TestBatch();
        IntStream.range(0, Admission.MAX_EVENTS).forEach(i -> batch.snapshotMib(1));
        app.store(batch);
        assertThat(app.post(batch.oom()).problem(413)).contains("5000 events");
    }

    @Test
    void aBatchReadsTheSameHoweverItWasSaved() {
        String json = "\uFEFF"
                + JsonMapper.shared()
                        .writerWithDefaultPrettyPrinter()
                        .writeValueAsString(new TestBatch().snapshotMib(1))
                        .replace("\n", "\r\n");
        assertThat(app.post(json, "Content-Type", "application/x-www-form-urlencoded")
                        .ok()
                        .get("stored")
                        .asInt())
                .isOne();
        assertThat(app.post(json.getBytes(StandardCharsets.UTF_16LE))
                        .ok()
                        .get("duplicate")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void concurrentDuplicatesCountOnceEvenInALongSession() {
        List<TestBatch> batches = IntStream.range(0, 100)
                .mapToObj(i -> new TestBatch("long").snapshotMib(i))
                .toList();
        ExecutorService pool = Executors.newFixedThreadPool(16);
        List<CompletableFuture<Integer>> stored = Stream.concat(
                        batches.stream().flatMap(batch -> Stream.of(batch, batch, batch)), batches.stream())
                .map(batch -> CompletableFuture.supplyAsync(
                        () -> app.post(batch).ok().get("stored").asInt(), pool))
                .toList();
        assertThat(stored.stream().mapToInt(CompletableFuture::join).sum()).isEqualTo(100);
        pool.shutdown();
        server.rollUp();
        assertThat(app.groups("heap-utilization").at("/0/snapshots").asInt()).isEqualTo(100);
    }

    @Test
    void aWrongClockIsCorrectedAndARetryIsStillADuplicate() {
        long device = 5 * DAY;
        var batch = new TestBatch("1970").startedAt(device).snapshotMib(1).oom().set("sentAt", device + 60_000);
        app.store(batch);
        assertThat(app.post(batch.set("sentAt", device + 3 * DAY))
                        .ok()
                        .get("duplicate")
                        .asBoolean())
                .isTrue();
        assertThat(app.get("sessions/1970").at("/heapSnapshots/0/at").asLong())
                .isCloseTo(System.currentTimeMillis() - 60_000, within(50_000L));
        server.rollUp();
        assertThat(app.groups("oom-rate").at("/0/oomSessions").asInt()).isOne();
    }

    @Test
    void aDeathIsKeptWhateverItsTimeOrLength() {
        String stack = "java.lang.IllegalStateException\n" + "\tat a.B.c(B.java:1)\n".repeat(9000)
                + "Caused by: java.lang.OutOfMemoryError: Metaspace";
        app.store(new TestBatch("odd")
                .event("ooms", "at", 1, "stackTrace", stack)
                .event("ooms", "at", Long.MAX_VALUE)
                .event("exits", "at", -5));
        assertThat(app.get("sessions/odd")
                        .get("ooms")
                        .valueStream()
                        .map(oom -> oom.get("kind").asString()))
                .containsExactly("metaspace", "unknown");
    }

    @Test
    void aBatchThatTheDatabaseRefusesDoesNotFailItsNeighbours() {
        App row = server.stored(app);
        long now = System.currentTimeMillis();
        List<CompletableFuture<Boolean>> results = IntStream.range(0, 50)
                .mapToObj(i -> {
                    var session = new Session(
                            "s" + i,
                            now,
                            Origin.SDK,
                            i == 25 ? "NUL\0" : "1",
                            null,
                            "main",
                            "production",
                            null,
                            null,
                            Device.UNKNOWN,
                            Map.of());
                    return server.bean(Funnel.class)
                            .submit(row, new Batch("1", session, Events.NONE), now)
                            .exceptionally(failure -> false);
                })
                .toList();
        assertThat(results.stream().filter(CompletableFuture::join)).hasSize(49);
    }

    @Property(seed = "6", tries = 2000)
    void damagedJsonIsReadOrRefusedAndNeverCrashes(@ForAll long seed) {
        var random = new Random(seed);
        byte[] json = Api.bytes(new TestBatch("s")
                .set("batchId", "b")
                .startedAt(1_798_905_600_000L)
                .snapshotMib(1)
                .oom()
                .event("gcEvents", "cause", "Alloc", "pauseMicros", 5));
        for (int i = random.nextInt(3); i >= 0; i--) {
            json[random.nextInt(json.length)] = (byte) "{}[]\",:-.e09 n\0".charAt(random.nextInt(15));
        }
        try {
            BatchJson.Result read = BatchJson.read(json, json.length, 1_798_905_660_000L, new Retention(30, 13));
            assertThat(read.batch().events().size()).isLessThanOrEqualTo(3);
        } catch (Refusal refusal) {
            assertThat(refusal.status().value()).isEqualTo(400);
        }
    }

    private Map<String, Object> view(String name) {
        return server.jdbc()
                .sql("select * from " + name + " where app = ?")
                .param(app.id())
                .query()
                .singleRow();
    }
}
