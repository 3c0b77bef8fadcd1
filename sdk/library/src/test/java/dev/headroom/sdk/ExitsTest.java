package dev.headroom.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.sdk.Exits.Exit;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ExitsTest extends SdkFixture {
    @Test
    void postsAnExitOnceUnderTheSessionThatEnded() throws IOException {
        Session killed = launch(100);
        launch(101);
        Exit kill = new Exit(100, killed.startedAt + 5, 3, 0, 100, "low memory");
        options.appVersion("9.0");
        launch(102, kill);
        launch(103, kill);

        assertThat(server.batches()).hasSize(1);
        JsonNode batch = server.batches().get(0);
        assertThat(batch.at("/session/id").asString()).isEqualTo(killed.id());
        assertThat(batch.at("/app/version").asString()).isEqualTo(killed.facts().appVersion);
        assertThat(batch.get("exits"))
                .containsExactly(
                        json("{'at': %d, 'reason': 3, 'status': 0, 'importance': 100, 'description': 'low memory'}"
                                .formatted(kill.at)));
    }

    @Test
    void skipsAnEarlierOwnerOfThePidAndACrashThatWasSurvived() throws IOException {
        long start = launch(100).startedAt;
        launch(
                101,
                new Exit(100, start + 9, 10, 0, 400, null),
                new Exit(100, start + 5, 5, 0, 100, "recoverable_crash"),
                new Exit(100, start - 5, 3, 0, 100, null));

        assertThat(server.events("exits"))
                .extracting(exit -> exit.get("reason").asInt())
                .containsExactly(10);
    }

    @Test
    void aDroppedSessionReportsOthersExitsButNotItsOwn() throws IOException {
        launch(100);
        long start = launch(101).startedAt;
        options.sessionSampleRate(0);
        launch(100, new Exit(101, start + 1, 4, 0, 100, null));
        launch(102, new Exit(100, start + 60_000, 3, 0, 100, null));

        assertThat(server.events("exits"))
                .extracting(exit -> exit.get("reason").asInt())
                .containsExactly(4);
    }

    @Test
    void keepsABoundedNumberOfNotes() throws IOException {
        for (int pid = 0; pid < Exits.MAX_NOTES + 10; pid++) {
            launch(pid);
        }

        assertThat(folder.toFile().list((parent, name) -> name.endsWith(".session")))
                .hasSize(Exits.MAX_NOTES);
    }

    private Session launch(int pid, Exit... history) throws IOException {
        Session session = session();
        Exits.report(session, pid, List.of(history));
        send(session);
        return session;
    }
}
