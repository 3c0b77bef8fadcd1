package dev.headroom.dumps;

import static dev.headroom.dumps.TestDumps.FROM_256M;
import static dev.headroom.dumps.TestDumps.done;
import static dev.headroom.dumps.TestDumps.upload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.hprof.AndroidDump;
import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A dump that is sent again with what was missing, or is deleted. */
class DumpCorrectionTest {
    private static final String MAPPING = """
            androidx.fragment.app.Fragment -> a.a:
                java.lang.Object mFragmentManager -> a
                java.lang.Object mLifecycleRegistry -> b
            androidx.lifecycle.LifecycleRegistry -> a.d:
                java.lang.Object state -> a
            androidx.collection.LruCache -> a.b:
                java.util.Map map -> a
            com.example.Tracker -> a.c:
                java.lang.Object last -> a
                java.lang.Object images -> b
            """;

    private final TestApp app = TestServer.shared().newApp();

    @Test
    void theVersionThatComesWithASecondUploadBringsItsMappingToTheAnalysis() {
        app.put("mappings/2.0", MAPPING);
        byte[] file = TestDumps.of(34, DumpCorrectionTest::obfuscatedApp);
        String id = byAdmin("", file).get("id").asString();
        JsonNode blind = done(app, id);
        assertThat(blind.get("lruCaches")).isEmpty();
        assertThat(blind.get("leaks").findValuesAsString("leakingClass")).containsExactly(AndroidDump.ACTIVITY);
        assertThat(blind.at("/notes/0").asString()).contains("look obfuscated", "Fragments and LruCaches");

        JsonNode receipt = byAdmin("appVersion=2.0&growthLimitBytes=268435456", file);

        assertThat(receipt.get("id").asString()).isEqualTo(id);
        assertThat(receipt.get("corrected").asBoolean()).isTrue();
        JsonNode dump = done(app, id);
        assertThat(dump.get("deviceClass").asString()).isEqualTo("256M");
        assertThat(dump.get("notes")).isEmpty();
        assertThat(dump.at("/lruCaches/0/heldBy").asString()).isEqualTo("com.example.Tracker.images");
        assertThat(dump.get("leaks").findValuesAsString("leakingClass"))
                .containsExactlyInAnyOrder(AndroidDump.ACTIVITY, "androidx.fragment.app.Fragment");
        assertThat(versionsOfLeaks()).containsExactly("2.0", "2.0");

        JsonNode byApp = TestDumps.post(app, FROM_256M, file).ok();
        assertThat(byApp.has("corrected")).isFalse();
        assertThat(byApp.get("note").asString()).contains("keeps the appVersion");

        assertThat(delete(id)).isEqualTo(204);
        assertThat(delete(id)).isEqualTo(404);
        assertThat(versionsOfLeaks()).isEmpty();
        assertThat(app.get("sessions?origin=dump").get("sessions")).isEmpty();
    }

    @Test
    void aDumpThatIsGivenAnotherSessionLeavesItsFormerInstall() {
        app.store(new TestBatch("wrong").set("device.installId", "former"));
        byte[] file = TestDumps.leaking(1);
        done(app, byAdmin("sessionId=wrong", file).get("id").asString());

        done(app, byAdmin("sessionId=right", file).get("id").asString());

        assertThat(app.delete("installs/former").get("heapDumps").asInt()).isZero();
    }

    @Test
    void aLateMappingCountsAtTheNextUploadAndTheSessionKeepsOneReport() {
        app.store(new TestBatch("real").version("1.0"));
        byte[] file = TestDumps.of(34, DumpCorrectionTest::obfuscatedApp);
        String id = upload(app, FROM_256M + "&sessionId=real", file);
        done(app, id);
        app.put("mappings/1.0", MAPPING);

        upload(app, FROM_256M, file);

        assertThat(done(app, id).get("leaks")).hasSize(2);
        assertThat(versionsOfLeaks()).hasSize(2);
        assertThat(TestServer.shared().newApp().id())
                .satisfies(other -> assertThat(app.api()
                                .admin("DELETE", "/api/v1/apps/" + other + "/heap-dumps/" + id, null)
                                .status())
                        .isEqualTo(404));
        assertThat(delete(id)).isEqualTo(204);
        assertThat(versionsOfLeaks()).isEmpty();
        assertThat(app.get("sessions").get("sessions")).hasSize(1);
    }

    private static void obfuscatedApp(AndroidDump dump) {
        dump.type("java.lang.Enum", AndroidDump.OBJECT, "name");
        dump.type("a.a", AndroidDump.OBJECT, "a", "b");
        dump.type("a.b", AndroidDump.OBJECT, "a");
        dump.type("a.d", AndroidDump.OBJECT, "a");
        long lifecycle = dump.object("a.d", "a", dump.object("java.lang.Enum", "name", dump.string("DESTROYED")));
        long cache = dump.object("a.b", "a", dump.map(0, dump.bytes(100_000)));
        dump.statics("a.c", Map.of("a", dump.object("a.a", "b", lifecycle), "b", cache));
        dump.statics("com.example.App", Map.of("current", dump.destroyedActivity(0)));
    }

    private JsonNode byAdmin(String query, byte[] file) {
        return app.api()
                .send("POST", app.path("heap-dumps?" + query), Api.ADMIN_TOKEN, file)
                .ok();
    }

    private int delete(String id) {
        return app.api().admin("DELETE", app.path("heap-dumps/" + id), null).status();
    }

    private List<String> versionsOfLeaks() {
        return TestServer.shared()
                .jdbc()
                .sql("select app_version from leaks where app_number = ?")
                .param(TestServer.shared().stored(app).number())
                .query(String.class)
                .list();
    }
}
