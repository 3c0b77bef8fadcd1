package dev.headroom.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.sdk.Exits.Exit;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * The folder {@code spool-0.1.0} is what release 0.1.0's SDK wrote, on simulated readings and with no server in reach.
 * Its process, 4242, took two snapshots, reported a leak, asked for an upload and died of an OOM.
 */
class OldSpoolTest extends SdkFixture {
    private static final String INSTALL = "a0c6e4d9-59a1-4b2d-975d-dc9ef99f893a";
    private static final String SESSION = "a5605a05-14a9-425b-8848-b82a80e1b236";
    private static final long STARTED_AT = 1_799_081_329_841L;

    @Test
    void isSentWholeUnderItsOwnIds() throws IOException {
        File[] files = new File("src/test/resources/spool-0.1.0").listFiles();
        for (File file : files) {
            Files.copy(file.toPath(), folder.resolve(file.getName()));
        }
        // The upload request knows its dump by path, length and time. It was made for a file of four bytes.
        TestHprof content = TestHprof.withASecret();
        Path dump = content.writeTo(Path.of("target/spool-0.1.0.hprof"));
        dump.toFile().setLastModified(1_000_000);
        Path request = session().spool.list(Spool.DUMP).get(0).toPath();
        String stamp = Files.size(dump) + "@1000000";
        Files.writeString(request, Files.readString(request).replace("\t4@1000000", (char) stamp.length() + stamp));

        Session session = session();
        Exits.report(session, 1, List.of(new Exit(4242, STARTED_AT + 11_000, 4, 0, 100, null)));
        send(session);

        assertThat(session.spool.installId()).isEqualTo(INSTALL);
        assertThat(server.batches()).hasSize(5).allSatisfy(batch -> {
            assertThat(batch.at("/session/id").asString()).isEqualTo(SESSION);
            assertThat(batch.at("/app/version").asString()).isEqualTo("8.4.0");
        });
        assertThat(server.batches())
                .extracting(batch -> batch.get("batchId").asString())
                .contains("7e54ffdf-3124-43e2-b2c9-40736091a24a", "2643f91b-97df-4695-8f60-72f92f3cb222");
        assertThat(usedBytesReceived()).containsExactly(1_000L, 2_000L, 2_000L);
        assertThat(server.events("leakReports").get(0).get("text").asString()).endsWith("com.example.Feed instance");
        assertThat(server.events("ooms").get(0).get("stackTrace").asString()).contains("Feed.kt:7");
        assertThat(server.events("exits").get(0).get("reason").asInt()).isEqualTo(4);
        assertThat(server.requests.get(5).uri().getQuery())
                .isEqualTo("appVersion=8.4.0&growthLimitBytes=268435456&sessionId=" + SESSION);
        assertThat(server.requests.get(5).body()).isEqualTo(content.stripped());
        assertThat(dump).doesNotExist();
        assertThat(session.spool.list("")).isEmpty();
    }
}
