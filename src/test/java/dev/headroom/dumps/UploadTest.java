package dev.headroom.dumps;

import static dev.headroom.dumps.TestDumps.FROM_256M;
import static dev.headroom.dumps.TestDumps.QUEUE_MIB;
import static dev.headroom.dumps.TestDumps.post;
import static dev.headroom.dumps.TestDumps.upload;
import static dev.headroom.testing.RawRequests.statusOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.headroom.apps.Apps;
import dev.headroom.testing.Api;
import dev.headroom.testing.Programs;
import dev.headroom.testing.RawRequests;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class UploadTest {
    private static final int MIB = 1 << 20;

    private final TestServer server = TestDumps.withoutWorkers();
    private final TestApp app = server.newApp();

    @RegisterExtension
    private final RawRequests requests = new RawRequests(server.api());

    @Test
    void anAcceptedDumpIsInTheDatabaseByteForByte() throws IOException {
        for (int size : new int[] {1, DumpChunks.CHUNK_BYTES, 3 * DumpChunks.CHUNK_BYTES + 1}) {
            byte[] file = noise(size);

            String id = upload(app, FROM_256M, file);

            assertThat(app.get("heap-dumps/" + id).get("status").asString()).isEqualTo("queued");
            assertThat(server.bean(DumpChunks.class)
                            .open(UUID.fromString(id), size)
                            .readAllBytes())
                    .isEqualTo(file);
        }
    }

    @Test
    void copiesCountOnceHoweverTheyArePackedAndEvenAtTheSameMoment() {
        byte[] file = noise(600_000);
        byte[] first = Api.gzip(Arrays.copyOf(file, 1000));
        byte[] second = Api.gzip(Arrays.copyOfRange(file, 1000, file.length));
        byte[] twoMembers = ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();
        byte[] gzipped = Api.gzip(file);

        Set<String> ids = Stream.of(file, file, gzipped, twoMembers)
                .parallel()
                .map(copy -> upload(app, FROM_256M, copy))
                .collect(Collectors.toSet());
        ids.add(post(app, FROM_256M, gzipped, "Content-Encoding", "gzip")
                .ok()
                .get("id")
                .asString());

        assertThat(ids).hasSize(1);
        assertThat(server.count("heap_dumps")).isOne();
        assertThat(server.count("dump_chunks")).isEqualTo(3);
        assertThat(upload(app, FROM_256M, Arrays.copyOf(gzipped, gzipped.length - 4)))
                .isNotIn(ids);
        assertThat(upload(server.newApp(), FROM_256M, file)).isNotIn(ids);
    }

    @Test
    void takesWhatCurlSends(@TempDir Path folder) throws IOException {
        byte[] file = noise(2 * MIB);

        String answer = Programs.run(
                "",
                Programs.find("curl"),
                "-sS",
                "--noproxy",
                "*",
                "-H",
                "Authorization: Bearer " + app.key(),
                "--data-binary",
                "@" + Files.write(folder.resolve("a.hprof"), file),
                app.api().url() + "/api/v1/heap-dumps?" + FROM_256M);

        assertThat(answer).contains(upload(app, FROM_256M, file), "\"duplicate\":false");
    }

    @Test
    void namesWhatIsWrongWithARequest() throws IOException {
        byte[] file = noise(10);

        assertThat(post(app, "appVersion=1", file).problem(400)).contains("growthLimitBytes are required");
        assertThat(post(app, "appVersion=1&growthLimitBytes=256", file).problem(400))
                .contains("in bytes");
        assertThat(post(app, FROM_256M + "&session=1", file).problem(400)).contains("Unknown parameter 'session'");
        assertThat(post(app, FROM_256M + "&sessionId=" + "x".repeat(129), file).problem(400))
                .contains("128");
        assertThat(post(app, FROM_256M, new byte[0]).problem(400)).contains("empty");
        assertThat(post(app, FROM_256M, file, "Content-Type", "multipart/form-data; boundary=x")
                        .problem(415))
                .contains("--data-binary");
        assertThat(post(app, FROM_256M, file, "Content-Encoding", "br").problem(415))
                .contains("br");
        assertThat(statusOf(begin(1L << 31, 0))).isEqualTo(413);
        assertThat(statusOf(begin((QUEUE_MIB + 1L) * MIB, 0))).isEqualTo(413);
        assertThat(server.count("heap_dumps")).isZero();
    }

    @Test
    void theLimitIsOnTheUnzippedSize() {
        assertThatThrownBy(() -> Fingerprint.of(new ByteArrayInputStream(Api.gzip(new byte[MIB + 1])), MIB))
                .hasMessageContaining("unzipped");
    }

    @Test
    void eachDoorTakesItsOwnCredentialAndEachAppItsOwnDumps() {
        Api api = app.api();
        String reader = api.newReadToken();
        String id = upload(app, FROM_256M, noise(10));

        api.send("POST", "/api/v1/heap-dumps?" + FROM_256M, null, "x").problem(401);
        api.admin("POST", "/api/v1/heap-dumps?" + FROM_256M, "x").problem(403);
        api.send("POST", app.path("heap-dumps"), app.key(), "x").problem(403);
        api.send("POST", app.path("heap-dumps"), reader, "x").problem(403);
        api.send("GET", app.path("heap-dumps/" + id), app.key(), null).problem(403);
        api.send("GET", app.path("heap-dumps/" + id), reader, null).ok();
        api.get(server.newApp().path("heap-dumps/" + id)).problem(404);
        app.refused("heap-dumps/nonsense", 404);
    }

    @Test
    void anAdminsUploadTakesItsVersionAndLimitFromItsSession() {
        app.store(new TestBatch("known").version("7.1").limitMib(192));

        String id = app.api()
                .admin("POST", app.path("heap-dumps?appVersion=&sessionId=known"), noise(10))
                .ok()
                .get("id")
                .asString();

        JsonNode dump = app.get("heap-dumps/" + id);
        assertThat(dump.get("appVersion").asString()).isEqualTo("7.1");
        assertThat(dump.get("deviceClass").asString()).isEqualTo("192M");
    }

    @Test
    void theRateLimitApplies() {
        Apps apps = server.bean(Apps.class);
        apps.setRateLimit(apps.get(app.id()), 1);

        assertThat(IntStream.range(1, 20)
                        .map(size -> app.api()
                                .admin("POST", app.path("heap-dumps"), noise(size))
                                .status()))
                .contains(202, 429);
    }

    @Test
    void listsDumpsNewestFirstPageByPage() {
        List<String> ids = IntStream.rangeClosed(1, 5)
                .mapToObj(size -> upload(app, FROM_256M, noise(size)))
                .toList();

        List<String> listed = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = app.get("heap-dumps?status=queued&limit=2" + cursor);
            listed.addAll(page.get("dumps").findValuesAsString("id"));
            cursor = page.has("next") ? "&cursor=" + page.get("next").asString() : null;
        }

        assertThat(listed).containsExactly(ids.get(4), ids.get(3), ids.get(2), ids.get(1), ids.get(0));
        assertThat(app.get("heap-dumps?status=done").get("dumps")).isEmpty();
        assertThat(app.get("heap-dumps?deviceClass=512M").get("dumps")).isEmpty();
        app.refused("heap-dumps?status=uploading", 400);
    }

    @Test
    void aFullQueueAnswers429EvenToAClientThatListensOnlyAfterItsLastByte() throws IOException {
        begin(60 * MIB, 59 * MIB);
        await().until(() -> server.count("dump_chunks") == 59 * MIB / DumpChunks.CHUNK_BYTES);

        // As the SDK sends it.
        var request = (HttpURLConnection) URI.create(app.api().url() + "/api/v1/heap-dumps?" + FROM_256M)
                .toURL()
                .openConnection();
        request.setRequestProperty("Authorization", "Bearer " + app.key());
        request.setChunkedStreamingMode(1 << 16);
        request.setDoOutput(true);
        try (OutputStream out = request.getOutputStream()) {
            out.write(new byte[40 * MIB]);
        }

        assertThat(request.getResponseCode()).isEqualTo(429);
        assertThat(request.getHeaderField("Retry-After")).isEqualTo("60");
        assertThat(server.count("heap_dumps")).isOne();
        assertThat(post(app, FROM_256M, new byte[8 * MIB]).problem(429)).contains("headroom.dumps.queue-limit");
        upload(server.newApp(), FROM_256M, new byte[8 * MIB]);

        requests.hangUp();
        await("it goes before its body would time out")
                .atMost(Duration.ofSeconds(10))
                .until(() -> server.count("heap_dumps where status = 'UPLOADING'") == 0);
        upload(app, FROM_256M, new byte[8 * MIB]);
    }

    @Test
    void slowUploadsHoldNeitherThreadsNorConnectionsAndAreBoundedForEachApp() throws IOException {
        for (int i = 0; i < Uploads.MAX_AT_ONCE_PER_APP; i++) {
            begin(2000, 1000);
        }
        await().until(() -> server.count("heap_dumps") == Uploads.MAX_AT_ONCE_PER_APP);

        app.store(new TestBatch());
        assertThat(app.get("heap-dumps").get("dumps")).isEmpty();
        await().until(() -> server.api().processMetric("hikaricp_connections_active{pool=\"other\"}") == 0);
        assertThat(post(app, FROM_256M, noise(10)).problem(503)).contains("at once");
        upload(server.newApp(), FROM_256M, noise(10));

        requests.get(0).getOutputStream().write(new byte[1000]);
        assertThat(statusOf(requests.get(0))).isEqualTo(202);
        upload(app, FROM_256M, noise(10));
    }

    @Test
    void refusedUploadsAreReadOnInOnlySoManyPlaces() throws IOException {
        int places = Upload.TERMS.drains().availablePermits();
        Socket last = null;
        for (int i = 0; i <= places; i++) {
            last = requests.begin("POST", "/api/v1/heap-dumps?" + FROM_256M, app.key(), 1L << 30);
            assertThat(statusOf(last)).isEqualTo(413);
        }

        assertThat(new String(last.getInputStream().readAllBytes(), UTF_8)).contains("queue-limit");
        requests.hangUp();
        await().until(() -> Upload.TERMS.drains().availablePermits() >= places);
    }

    @Test
    void anUploadWhoseLeaseEndsIsDeletedAndCanNotBeAcceptedWithAHole() throws IOException {
        Socket stalled = begin(2 * DumpChunks.CHUNK_BYTES, DumpChunks.CHUNK_BYTES);
        await().until(() -> server.count("dump_chunks") == 1);
        server.bean(DumpExpiry.class).deleteAbandonedUploads();
        assertThat(server.count("dump_chunks")).isOne();

        server.jdbc()
                .sql("update heap_dumps set held_until = now() - interval '1 s'")
                .update();
        server.bean(DumpExpiry.class).deleteAbandonedUploads();

        assertThat(server.count("dump_chunks")).isZero();
        stalled.getOutputStream().write(new byte[DumpChunks.CHUNK_BYTES]);
        assertThat(statusOf(stalled)).isEqualTo(503);
    }

    /** Sends only the start of an upload. */
    private Socket begin(long declaredBytes, int sentBytes) throws IOException {
        Socket socket = requests.begin("POST", "/api/v1/heap-dumps?" + FROM_256M, app.key(), declaredBytes);
        socket.getOutputStream().write(new byte[sentBytes]);
        return socket;
    }

    private static byte[] noise(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }
}
