package dev.headroom.leaks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What happens to a group when its traces are read anew. */
class GroupSuccessionTest {
    private final TestServer server = TestServer.shared();
    private final TestApp app = server.newApp();

    @Test
    void aGroupThatWasOpenAlreadyTakesOverTheStatusTheTicketAndTheAddress() {
        app.store(new TestBatch("early").version("1.0").leak(heldBy("a.b", "c", "x.shop.MainActivity")));
        String old = app.worstLeak("signature");
        app.markLeak(old, "resolved", "fixedIn", "3.0", "ticket", "https://tracker.example/1");
        app.store(new TestBatch("late").version("2.0").leak(heldBy("x.shop.Cache", "last", "x.shop.MainActivity")));

        app.api()
                .admin("PUT", app.path("mappings/1.0"), "x.shop.Cache -> a.b:\n    x.shop.MainActivity last -> c\n")
                .ok();

        JsonNode group = app.get("leaks/" + old);
        assertThat(group.get("signature").asString()).isNotEqualTo(old);
        assertThat(group.get("reference").asString()).isEqualTo("Cache.last");
        assertThat(group.get("status").asString()).isEqualTo("resolved");
        assertThat(group.get("fixedIn").asString()).isEqualTo("3.0");
        assertThat(group.get("ticket").asString()).isEqualTo("https://tracker.example/1");
        assertThat(app.get("sessions?leak=" + old).get("sessions").findValuesAsString("id"))
                .containsExactlyInAnyOrder("early", "late");
    }

    @Test
    void anotherLeaksScreenTellsWhoseCodeItIsAndAChangedSettingRenewsTheAdvice() {
        app.store(new TestBatch().leak(heldBy("x.shop.Cache", "last", "x.shop.MainActivity")));
        app.get("leaks");
        app.store(new TestBatch().leak(heldBy("net.former.Views", "last", "android.view.View")));
        String signature = app.get("leaks").findParents("signature").stream()
                .filter(group -> group.get("reference").asString().equals("Views.last"))
                .findFirst()
                .orElseThrow()
                .get("signature")
                .asString();
        assertThat(app.get("leaks/" + signature).get("advice").asString()).contains("library net.former");

        app.store(new TestBatch().leak(heldBy("net.former.Screens", "last", "net.former.HomeActivity")));
        app.get("leaks");
        server.jdbc()
                .sql("update leak_groups set own_packages = 'an.earlier.setting' where app_number = ?")
                .param(server.stored(app).number())
                .update();
        server.bean(OutdatedAdvice.class).renew();

        assertThat(app.get("leaks/" + signature).get("advice").asString()).contains("Clear the reference");
    }

    private static String heldBy(String holder, String field, String leaking) {
        return "┬───\n├─ %s class\n│ ↓ static %s.%s\n│ ~\n╰→ %s instance".formatted(holder, holder, field, leaking);
    }
}
