package dev.headroom.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class SpoolTest extends SdkFixture {
    @Test
    void dropsReadingsBeforeSessionStartsAndOoms() throws IOException {
        Session session = session();
        Journal journal = new Journal(session);
        journal.append(snapshot(7).end());
        journal.close();
        spool(session, Line.of(Line.OOM).number("at", 1));
        String padding = "x".repeat(1 << 20);
        for (int i = 100; i < 112; i++) {
            spool(session, snapshot(i).text("padding", padding, padding.length()));
        }

        assertThat(bytesIn(session.spool)).isBetween(Spool.MAX_BYTES / 2, Spool.MAX_BYTES);
        send(session);
        assertThat(server.events("ooms")).hasSize(1);
        assertThat(usedBytesReceived()).contains(7L, 111L).doesNotContain(100L);
    }

    @Test
    void staysBoundedWhenEverythingMatters() throws IOException {
        Session session = session();
        for (int i = 0; i < Spool.MAX_FILES + 5; i++) {
            Files.writeString(folder.resolve((1_000_000_000_000L + i) + "_" + UUID.randomUUID() + ".batch"), "o{}\n");
        }
        spool(session, snapshot(1));

        assertThat(session.spool.list("")).hasSize(Spool.MAX_FILES);
        assertThat(session.spool.list("").get(0).getName()).startsWith("1000000000006_");
    }

    @Test
    void leavesOtherFilesAloneAndDropsItsOwnDamagedOnes() throws IOException {
        Path notes = Files.writeString(folder.resolve("notes.batch"), "the app's");
        Files.write(folder.resolve("1_" + UUID.randomUUID() + ".batch"), new byte[100]);
        Files.write(folder.resolve("2_" + UUID.randomUUID() + ".dump"), new byte[] {9, 9, 9});
        Files.createFile(folder.resolve("3_" + UUID.randomUUID() + ".batch"))
                .toFile()
                .setLastModified(1_000);
        Session session = session();
        spool(session, snapshot(1));
        send(session);

        assertThat(server.requests).hasSize(1);
        assertThat(session.spool.list("")).isEmpty();
        assertThat(notes).hasContent("the app's");
    }

    @Test
    void splitsAJournalBelowTheServersEventLimitAndSendsNoOpenOne() throws IOException {
        Session session = session();
        Journal journal = new Journal(session);
        for (int i = 0; i < 2_500; i++) {
            journal.append(snapshot(i).end());
        }
        send(session);
        assertThat(server.batches())
                .extracting(batch -> batch.get("heapSnapshots").size())
                .containsExactly(1_000, 1_000);

        journal.close();
        send(session);
        assertThat(usedBytesReceived()).hasSize(2_500).doesNotHaveDuplicates();
    }

    @Test
    void createsItsFolderForItsOwnerAlone() throws IOException {
        assumeTrue(FileSystems.getDefault().supportedFileAttributeViews().contains("posix"));
        File created = new Spool(folder.resolve("a/b").toFile(), platform).folder();

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(created.toPath())))
                .isEqualTo("rwx------");
    }

    private static long bytesIn(Spool spool) throws IOException {
        return spool.list("").stream().mapToLong(File::length).sum();
    }
}
