package dev.headroom.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.headroom.sdk.LoopbackServer.Answer;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DumpUploadTest extends SdkFixture {
    private final TestHprof content = TestHprof.withASecret();
    private Path dump;
    private Session session;

    @BeforeEach
    void writeADump() throws IOException {
        dump = content.writeTo(folder.resolve("my dump.hprof"));
        session = session();
    }

    @Test
    void uploadsAtALaterLaunchUnderTheSessionThatDumped() throws IOException {
        DumpRequest.spool(session, dump.toFile(), true);
        options.appVersion("9.0");
        send(session());

        LoopbackServer.Request upload = server.requests.get(0);
        assertThat(upload.uri())
                .hasToString("/api/v1/heap-dumps?appVersion=8.4+%26+%CE%B2&growthLimitBytes=" + session.growthLimitBytes
                        + "&sessionId=" + session.id() + "&trigger=manual&build=84001");
        assertThat(upload.body()).isEqualTo(content.stripped());
        assertThat(dump).doesNotExist();
        assertThat(session.spool.list("")).isEmpty();
    }

    @Test
    void stripsAGzippedDumpTooAndLeavesALentFileAsItIs() throws IOException {
        byte[] packed = StrippingTest.gzip(content.whole());
        DumpRequest.spool(session, Files.write(dump, packed).toFile(), false);
        send(session);

        assertThat(server.requests.get(0).body()).isEqualTo(content.stripped());
        assertThat(dump).hasBinaryContent(packed);
    }

    @Test
    void neverSendsWhatItCannotStrip() throws IOException {
        DumpRequest.spool(session, Files.writeString(dump, TestHprof.SECRET).toFile(), true);
        send(session);

        assertThat(server.requests).isEmpty();
        assertThat(warnings).singleElement().asString().contains("cannot be stripped");
        assertThat(filesWithContent()).isEmpty();
    }

    @Test
    void stripsAtOnceButWaitsForAnUnmeteredNetwork() throws IOException {
        DumpRequest.spool(session, dump.toFile(), true);
        platform.metered = true;
        for (int launch = 0; launch < 10; launch++) {
            send(session());
        }
        assertThat(server.requests).isEmpty();
        assertThat(dump).doesNotExist();

        platform.metered = false;
        send(session);
        assertThat(server.requests.get(0).body()).isEqualTo(content.stripped());
        assertThat(filesWithContent()).isEmpty();
    }

    @Test
    void doesNotStripOnAHeapThatIsNearlyFull() throws IOException {
        DumpRequest.spool(session, dump.toFile(), true);
        platform.used = session.growthLimitBytes;
        send(session);
        assertThat(server.requests).isEmpty();

        platform.used = 0;
        send(session);
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void deletesADumpWhoseStrippingKeepsFailing() throws IOException {
        DumpRequest.spool(session, dump.toFile(), true);
        Path inTheWay = Files.createFile(folder.resolve(Spool.STRIPPED));
        for (int launch = 0; launch < StrippedCopies.MAX_ATTEMPTS; launch++) {
            send(session());
        }
        assertThat(dump).exists();

        Files.delete(inTheWay);
        send(session);
        assertThat(server.requests).isEmpty();
        assertThat(filesWithContent()).isEmpty();
    }

    @Test
    void keepsOnlyAFewCopiesAndNotForEver() throws IOException {
        platform.metered = true;
        for (int i = 0; i < StrippedCopies.MAX_WAITING + 2; i++) {
            DumpRequest.spool(session, dump.toFile(), false);
            send(session);
        }
        File[] copies = folder.resolve(Spool.STRIPPED).toFile().listFiles();
        assertThat(copies).hasSize(StrippedCopies.MAX_WAITING);

        for (File copy : copies) {
            copy.setLastModified(System.currentTimeMillis() - StrippedCopies.MAX_AGE_MILLIS - 60_000);
        }
        send(session);
        assertThat(filesWithContent()).containsExactly(dump);
    }

    @Test
    void neitherSendsNorDeletesAFileThatReplacedTheDump() throws IOException {
        DumpRequest.spool(session, dump.toFile(), true);
        Files.writeString(dump, "a later dump");
        send(session);

        assertThat(server.requests).isEmpty();
        assertThat(dump).exists();
        assertThat(session.spool.list("")).isEmpty();
    }

    @Test
    void givesUpAfterAFewAttemptsAcrossLaunches() throws IOException {
        DumpRequest.spool(session, dump.toFile(), true);
        server.down = true;
        for (int launch = 0; launch < 10; launch++) {
            send(session());
        }

        assertThat(server.requests).hasSize(DumpDelivery.MAX_ATTEMPTS);
        assertThat(dump).doesNotExist();
    }

    @Test
    void attemptsWithoutAConnectionDoNotCount() throws IOException {
        DumpRequest.spool(session, dump.toFile(), true);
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
        DumpRequest.spool(session, dump.toFile(), false);
        server.nextAnswers.add(new Answer(429, "full", Map.of("Retry-After", "600")));
        Sender sender = Sender.ofDumps(session);

        assertThat(sender.run()).isGreaterThanOrEqualTo(600_000);
        assertThat(session.spool.list(Spool.DUMP)).hasSize(1);
    }

    @Test
    void aStopBreaksOffAnUploadAndKeepsItsRequest() throws IOException {
        DumpRequest.spool(session, dump.toFile(), true);
        DumpDelivery delivery = new DumpDelivery(session);
        Server stopped = new Server(options);
        delivery.prepare(stopped);
        stopped.cancel();
        try (SpoolFile request = SpoolFile.claim(session.spool.list(Spool.DUMP).get(0))) {
            assertThatIOException().isThrownBy(() -> delivery.send(request, stopped));
        }
        assertThat(server.requests).isEmpty();

        send(session);
        assertThat(server.requests).hasSize(1);
    }
}
