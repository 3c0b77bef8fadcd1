package dev.headroom.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConsentTest extends SdkFixture {
    @Test
    void theInstallIdIsTheOneSentEvenInADroppedSessionAndAfterAStop() throws InterruptedException {
        start();
        flush();
        stop();
        String sent = server.batches().get(0).at("/device/installId").asString();
        assertThat(Headroom.installId()).isEqualTo(sent);

        options.sessionSampleRate(0);
        start();
        await().until(() -> sent.equals(Headroom.installId()));
    }

    @Test
    void erasingLeavesNothingButTheAppsOwnFiles() throws Exception {
        Path lent = TestHprof.withASecret().writeTo(folder.resolve("lent.hprof"));
        Path given = TestHprof.withASecret().writeTo(folder.resolve("given.hprof"));
        Exits.report(session(), 100, List.of());
        server.down = true;
        start();
        Headroom.reportLeak("a leak");
        Headroom.uploadHeapDump(lent.toFile());
        Headroom.uploadAndDeleteHeapDump(given.toFile());
        assertThat(Headroom.flush(20_000)).isFalse();
        String id = Headroom.installId();

        Headroom.stopAndErase();
        stop();

        assertThat(folder.toFile().listFiles(file -> file.length() > 0)).containsExactly(lent.toFile());
        assertThat(Headroom.installId()).isEqualTo(id);
        assertThat(platform.ioThreads).contains("headroom-eraser");
    }

    @Test
    void aStartRightAfterErasingIsANewInstallThatSendsNothingOld() throws IOException {
        server.down = true;
        start();
        assertThat(Headroom.flush(20_000)).isFalse();
        String erased = Headroom.installId();

        Headroom.stopAndErase();
        server.down = false;
        start();
        flush();

        assertThat(Headroom.installId()).isNotEqualTo(erased);
        assertThat(server.batches())
                .extracting(batch -> batch.at("/device/installId").asString())
                .containsExactly(Headroom.installId());
    }

    @Test
    void anotherProcessThatIsRunningRecordsNothingMore() throws IOException {
        Session other = session();
        Journal journal = new Journal(other);
        journal.append(snapshot(1).end());

        session().spool.erase();
        journal.append(snapshot(2).end());
        journal.seal();

        assertThatIOException().isThrownBy(() -> journal.append(snapshot(3).end()));
        assertThat(other.spool.list("")).isEmpty();
    }

    @Test
    void aFolderThatWasMerelyClearedIsUsedAgain() throws IOException {
        Session session = session();
        spool(session, snapshot(1));
        for (File file : folder.toFile().listFiles()) {
            file.delete();
        }
        spool(session, snapshot(2));
        send(session);

        assertThat(usedBytesReceived()).containsExactly(2L);
    }
}
