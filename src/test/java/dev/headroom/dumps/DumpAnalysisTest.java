package dev.headroom.dumps;

import static dev.headroom.dumps.TestDumps.FROM_256M;
import static dev.headroom.dumps.TestDumps.done;
import static dev.headroom.dumps.TestDumps.leaking;
import static dev.headroom.dumps.TestDumps.upload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.hprof.AndroidDump;
import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** From the upload to the reports, through a real child process. */
class DumpAnalysisTest {
    private final TestServer server = TestServer.shared();
    private final TestApp app = server.newApp();

    @Test
    void aDumpsLeakJoinsItsSessionAndTheGroupOfPostedTraces() {
        app.store(new TestBatch("dumped").set("app.environment", "debug").snapshotMib(10));
        byte[] file = leaking(700_000);

        String id = upload(app, FROM_256M + "&sessionId=dumped", file);

        JsonNode dump = done(app, id);
        assertThat(dump.get("deviceClass").asString()).isEqualTo("256M");
        assertThat(dump.get("uploadedBytes").asInt()).isEqualTo(file.length);
        assertThat(dump.at("/leaks/0/leakingClass").asString()).isEqualTo(AndroidDump.ACTIVITY);
        assertThat(dump.at("/leaks/0/retainedBytes").asInt()).isBetween(700_000, 700_100);
        assertThat(dump.at("/leakSignatures/0")).isEqualTo(app.get("leaks").at("/leaks/0/signature"));
        assertThat(app.get("sessions/dumped").get("leaks")).hasSize(1);
        assertThat(app.get("heap-dumps?environment=debug")
                        .at("/dumps/0/leakCount")
                        .asInt())
                .isOne();
        assertThat(app.get("heap-composition")
                        .at("/groups/0/retainers/0/dumpId")
                        .asString())
                .isEqualTo(id);
        assertThat(chunks(id)).isZero();

        app.store(new TestBatch().limitMib(512).leak(dump.at("/leaks/0/trace").asString()));
        assertThat(TestDumps.post(app, FROM_256M, Api.gzip(file)).ok().toString())
                .isEqualTo("{\"id\":\"" + id + "\",\"duplicate\":true}");
        JsonNode groups = app.get("leaks").get("leaks");
        assertThat(groups).hasSize(1);
        assertThat(groups.at("/0/byDeviceClass").toString()).isEqualTo("{\"256M\":1,\"512M\":1}");
        assertThat(app.get("heap-dumps").get("dumps")).hasSize(1);
    }

    @Test
    void aDumpHasItsSessionsMakerAndAttributesAndItsBuildUnlessItNamesOne() {
        String early = upload(app, FROM_256M + "&sessionId=flagged", leaking(1));
        done(app, early);
        app.store(new TestBatch("flagged")
                .set("app.build", "41")
                .set("device.manufacturer", "Acme")
                .set("session.attributes", Map.of("feed", "it's \"new\"")));
        server.bean(LateSessions.class).tie();
        String named = upload(app, FROM_256M + "&sessionId=flagged&build=42", leaking(2));
        String unnamed = upload(app, FROM_256M + "&sessionId=flagged", leaking(3));
        String alone = upload(app, FROM_256M + "&build=43", leaking(4));

        assertThat(List.of(early, named, unnamed, alone))
                .map(id -> done(app, id).get("build").asString())
                .containsExactly("41", "42", "41", "43");
        assertThat(app.get("heap-dumps?manufacturer=Acme&build=41").get("dumps"))
                .hasSize(2);
        assertThat(app.groups("heap-composition?groupBy=attribute.feed"))
                .map(group -> group.get("attribute.feed").asString() + " " + group.get("dumps"))
                .containsExactlyInAnyOrder("it's \"new\" 3", "unknown 1");
        assertThat(app.get("sessions/dump-" + alone).get("build").asString()).isEqualTo("43");
    }

    @Test
    void aDumpThatComesFirstNeitherOpensItsSessionNorJoinsARate() {
        String id = upload(app, FROM_256M + "&sessionId=late", Api.gzip(leaking(1000)));
        done(app, id);

        app.refused("sessions/late", 404);
        app.store(new TestBatch("late").limitMib(512).version("2.0"));
        server.rollUp();

        assertThat(app.get("sessions/late").get("appVersion").asString()).isEqualTo("2.0");
        assertThat(app.get("sessions/dump-" + id).get("origin").asString()).isEqualTo("dump");
        assertThat(app.groups("oom-rate")).singleElement().satisfies(group -> {
            assertThat(group.get("deviceClass").asString()).isEqualTo("512M");
            assertThat(group.get("sessions").asInt()).isOne();
        });
        assertThat(app.get("leaks").at("/leaks/0/byDeviceClass/256M").asInt()).isOne();
        assertThat(app.get("heap-dumps?sessionId=late").at("/dumps/0/id").asString())
                .isEqualTo(id);
    }

    @Test
    void aBadDumpFailsWithItsCauseAndIsDeleted() {
        byte[] whole = leaking(1000);
        String id = app.api()
                .admin("POST", app.path("heap-dumps"), Arrays.copyOf(whole, whole.length - 500))
                .ok()
                .get("id")
                .asString();

        JsonNode dump = TestDumps.finished(app, id);

        assertThat(dump.get("status").asString()).isEqualTo("failed");
        assertThat(dump.get("error").asString()).startsWith("The dump is cut off");
        assertThat(dump.get("deviceClass").asString()).isEqualTo("unknown");
        assertThat(dump.has("leaks")).isFalse();
        assertThat(chunks(id)).isZero();
        assertThat(app.groups("heap-composition")).isEmpty();
    }

    private long chunks(String id) {
        return server.count("dump_chunks where dump_id = '" + id + "'");
    }
}
