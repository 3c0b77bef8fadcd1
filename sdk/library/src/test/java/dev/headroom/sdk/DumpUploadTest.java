package dev.headroom.sdk;

import static org.assertj.core.api.Assertions.assertThat;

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
        new Sender(session()).run();

        LoopbackServer.Request upload = server.requests.get(0);
        assertThat(upload.uri())
                .hasToString("/api/v1/heap-dumps?appVersion=8.4+%26+%CE%B2&growthLimitBytes=" + session.growthLimitBytes
                        + "&sessionId=" + session.id());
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
        new Sender(session).run();

        assertThat(server.requests.get(0).body()).isEqualTo(content);
        assertThat(dump).exists();
    }

    @Test
    void neitherSendsNorDeletesAFileThatReplacedTheDump() throws IOException {
        DumpUpload.spool(session, dump.toFile(), true);
        Files.writeString(dump, "a later dump");
        new Sender(session).run();

        assertThat(server.requests).isEmpty();
        assertThat(dump).exists();
        assertThat(session.spool.list("")).isEmpty();
    }

    @Test
    void givesUpAfterAFewAttemptsAcrossLaunches() throws IOException {
        DumpUpload.spool(session, dump.toFile(), true);
        server.down = true;
        for (int launch = 0; launch < 10; launch++) {
            new Sender(session()).run();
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
                new Sender(new Session(offline, platform)).run();
            }
        }
        new Sender(session).run();

        assertThat(server.requests).hasSize(1);
    }

    @Test
    void aFullDumpQueueDoesNotHoldUpBatches() throws IOException {
        DumpUpload.spool(session, dump.toFile(), false);
        server.nextAnswers.add(new Answer(429, "full", Map.of("Retry-After", "600")));
        Sender sender = new Sender(session);
        sender.run();
        spool(session, snapshot(1));
        sender.run();

        assertThat(usedBytesReceived()).containsExactly(1L);
        assertThat(session.spool.list(Spool.DUMP)).hasSize(1);
    }
}
