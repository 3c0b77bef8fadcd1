package dev.headroom.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.headroom.sdk.LoopbackServer.Answer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DumpUploadTest extends SdkFixture {
    private final byte[] content = new byte[300_000];
    private Path dump;
    private Session session;

    @BeforeEach
    void writeADump() throws IOException {
        new Random(1).nextBytes(content);
        dump = Files.write(folder.resolve("my dump.hprof"), content);
        session = session();
    }

    @Test
    void uploadsAtALaterLaunchUnderTheSessionThatDumped() throws IOException {
        DumpUpload.spool(session, dump.toFile(), true);
        options.appVersion("9.0");
        send(session());

        LoopbackServer.Request upload = server.requests.get(0);
        assertThat(upload.uri())
                .hasToString("/api/v1/heap-dumps?appVersion=8.4+%26+%CE%B2&growthLimitBytes=" + session.growthLimitBytes
                        + "&sessionId=" + session.id() + "&build=84001");
        assertThat(upload.body()).isEqualTo(content);
        assertThat(dump).doesNotExist();
        assertThat(session.spool.list("")).isEmpty();
    }

    @Test
    void doesNotPackAGzippedDumpAgain() throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(dump))) {
            out.write(content);
        }
        DumpUpload.spool(session, dump.toFile(), false);
        send(session);

        assertThat(server.requests.get(0).body()).isEqualTo(content);
        assertThat(dump).exists();
    }

    @Test
    void neitherSendsNorDeletesAFileThatReplacedTheDump() throws IOException {
        DumpUpload.spool(session, dump.toFile(), true);
        Files.writeString(dump, "a later dump");
        send(session);

        assertThat(server.requests).isEmpty();
        assertThat(dump).exists();
        assertThat(session.spool.list("")).isEmpty();
    }

    @Test
    void givesUpAfterAFewAttemptsAcrossLaunches() throws IOException {
        DumpUpload.spool(session, dump.toFile(), true);
        server.down = true;
        for (int launch = 0; launch < 10; launch++) {
            send(session());
        }

        assertThat(server.requests).hasSize(DumpUpload.MAX_ATTEMPTS);
        assertThat(dump).doesNotExist();
    }

    @Test
    void attemptsWithoutAConnectionDoNotCount() throws IOException {
        DumpUpload.spool(session, dump.toFile(), true);
        try (Socket boundButNotListening = new Socket()) {
            boundButNotListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            HeadroomOptions offline =
                    new HeadroomOptions("http://127.0.0.1:" + boundButNotListening.getLocalPort(), "k");
            for (int launch = 0; launch < 10; launch++) {
                send(new Session(offline, platform, new Attributes()));
            }
        }
        send(session);

        assertThat(server.requests).hasSize(1);
    }

    @Test
    void waitsForAFullQueue() throws IOException {
        DumpUpload.spool(session, dump.toFile(), false);
        server.nextAnswers.add(new Answer(429, "full", Map.of("Retry-After", "600")));
        Sender sender = Sender.ofDumps(session);

        assertThat(sender.run()).isGreaterThanOrEqualTo(600_000);
        assertThat(session.spool.list(Spool.DUMP)).hasSize(1);
    }

    @Test
    void leavesOutTheBuildForAServerThatDoesNotKnowIt() throws IOException {
        DumpUpload.spool(session, dump.toFile(), true);
        server.nextAnswers.add(new Answer(400, "{\"detail\":\"Unknown parameter build\"}", Map.of()));
        send(session);

        assertThat(server.requests.get(1).uri().getQuery()).endsWith("&sessionId=" + session.id());
        assertThat(server.requests.get(1).body()).isEqualTo(content);
        assertThat(dump).doesNotExist();
    }

    @Test
    void aStopBreaksOffAnUploadAndKeepsItsRequest() throws IOException {
        DumpUpload.spool(session, dump.toFile(), true);
        Server stopped = new Server(options);
        stopped.cancel();
        try (SpoolFile request = SpoolFile.claim(session.spool.list(Spool.DUMP).get(0))) {
            assertThatIOException().isThrownBy(() -> DumpUpload.send(request, stopped));
        }

        assertThat(server.requests).isEmpty();
        assertThat(dump).exists();
    }
}
