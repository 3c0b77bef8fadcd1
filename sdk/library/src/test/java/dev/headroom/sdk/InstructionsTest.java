package dev.headroom.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InstructionsTest extends SdkFixture {
    private static final String OFF = "{\"enabled\":false,\"wantsHeapGraphs\":false}";

    @Test
    void aCeilingHoldsFromTheNextStartAndNeverRaisesTheAppsRate() throws Exception {
        server.instructions = "{\"enabled\": true, \"sampleRate\": 2.5E-1}";
        launch();

        // Six standard deviations either way.
        assertThat(sampledOf2000()).isBetween(384L, 616L);
        options.sessionSampleRate(0.05);
        assertThat(sampledOf2000()).isBetween(41L, 159L);
    }

    @Test
    void aSessionThatHasBeenCountedStillReportsUnderALowerRate() {
        server.instructions = "{\"enabled\":true,\"sampleRate\":0}";
        start();
        flush();
        Headroom.reportLeak("a leak");
        flush();

        assertThat(server.events("leakReports")).hasSize(1);
    }

    @Test
    void turningItOffSilencesItAtOnceAndAtLaterStarts() throws Exception {
        spool(session(), snapshot(1));
        spool(session(), snapshot(2));
        server.instructions = OFF;
        start();
        flush();
        Headroom.reportLeak("a leak");
        platform.clock.addAndGet(60_000);
        flush();
        stop();
        int files = session().spool.list("").size();
        launch();

        assertThat(server.requests).hasSize(1);
        assertThat(session().spool.list("")).hasSize(files);
        assertThat(filesWithContent().stream().map(path -> Streams.readText(path.toFile(), new byte[9_999])))
                .noneMatch(batch -> batch.contains("a leak"));
    }

    @Test
    void aSilencedInstallAsksOnceAnHourAndSoComesBack() throws Exception {
        for (String restraint : new String[] {OFF, "{\"enabled\":true,\"sampleRate\":0.0}"}) {
            server.instructions = restraint;
            launch();
            server.wantGraphs(false);
            assertThat(launch()).isNull();
            assertThat(session().isSampled()).isFalse();

            anHourPasses();
            server.requests.clear();
            assertThat(launch()).isNull();
            assertThat(server.requests.get(0).uri()).hasToString("/api/v1/sdk-instructions");
            assertThat(launch()).isNotNull();
        }
    }

    @Test
    void aQuestionThatFailsChangesNothingAndIsNotRepeatedAtOnce() throws Exception {
        server.instructions = OFF;
        launch();
        anHourPasses();
        server.requests.clear();
        server.nextAnswers.add(LoopbackServer.Answer.of(401));
        launch();
        launch();

        assertThat(server.requests).hasSize(1);
        assertThat(session().isSampled()).isFalse();
    }

    @Test
    void anAppsOwnRateAsksNothing() throws Exception {
        server.wantGraphs(true);
        launch();
        anHourPasses();
        options.sessionSampleRate(0);
        launch();

        assertThat(server.requests).allMatch(request -> request.body().length > 0);
    }

    @Test
    void theWishForGraphsIsForOneVersion() throws IOException {
        server.wantGraphs(true);
        spool(session(), snapshot(1));
        options.appVersion("8.4");
        Session updated = session();
        send(updated);
        assertThat(updated.isGraphWanted()).isFalse();

        spool(updated, snapshot(2));
        send(updated);
        assertThat(session().isGraphWanted()).isTrue();
        options.appVersion("4");
        assertThat(session().isGraphWanted()).isFalse();
    }

    @Test
    void anOlderServerWantsNoGraphs() throws Exception {
        server.wantGraphs(true);
        launch();
        server.instructions = null;
        launch();

        assertThat(session().isGraphWanted()).isFalse();
    }

    /** Returns its session's id. */
    private String launch() throws InterruptedException {
        start();
        flush();
        String id = Headroom.sessionId();
        stop();
        return id;
    }

    private void anHourPasses() {
        long before = System.currentTimeMillis() - Instructions.ASK_INTERVAL_MILLIS - 5_000;
        assertThat(folder.resolve(Spool.INSTRUCTIONS).toFile().setLastModified(before))
                .isTrue();
    }

    private long sampledOf2000() {
        return Stream.generate(this::session)
                .limit(2_000)
                .filter(Session::isSampled)
                .count();
    }
}
