package dev.headroom.leaks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.demo.SimulatedTexts.Bug;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestDatabase;
import dev.headroom.testing.TestServer;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** Starts on OOMs, leaks and groups as 0.1.0 stored them. */
class OldReportsTest {
    private static final String CART =
            LeakCanaryText.parse(Bug.CART_SINGLETON.trace(1000)).get(0).text();
    private static final String FEED =
            LeakCanaryText.parse(Bug.FEED_LISTENER.trace(1000)).get(0).text();
    private static final String LONG =
            CART.replace("com.example.shop.cart.CartBadge", "android.util." + "Map".repeat(20_000) + ".X");
    private static final String UNREADABLE =
            "Signature: " + "a".repeat(40) + "\n┬───\n├─ a.B instance\n│    ↓ B.c\n╰→ a.";
    private static final String STACK =
            "java.lang.OutOfMemoryError: pthread_create failed\n\tat com.example.Sync.start(Sync.kt:1)";

    /** What 0.1.0 gives the cart's trace. */
    private static final String CART_SIGNATURE = "d88c58e4996ddaa5";

    /** 0.1.0 took these remarks for parts of the names, and so signed the trace differently. */
    private static final String REMARKED = """
            ┬───
            ├─ com.example.Cache class <- ours
            │    ↓ static Cache.last
            │                   ~~~~
            ╰→ com.example.Main instance <- closed
                 Leaking: YES""";

    private static final String FORMER_SIGNATURE = "3333333333333333";

    private final TestDatabase database = TestDatabase.createUndistributed();
    private final JdbcClient jdbc = database.jdbc();

    @Test
    void groupsKeepTheirSignatureStatusAndHistoryAndNoTraceStopsTheRest() {
        database.migrateAs010Did();
        jdbc.sql("insert into apps (id, created_at) values ('old', now())").update();
        session("unreadable", "1.0", "1111111111111111", UNREADABLE);
        session("long", "1.0", "2222222222222222", LONG);
        session("waiting", "1.0", null, FEED);
        session("first", "1.0", CART_SIGNATURE, CART);
        session("back", "2.0", CART_SIGNATURE, CART);
        session("remarked", "1.0", FORMER_SIGNATURE, REMARKED);
        jdbc.sql("""
                insert into app_versions values (1, '0.9', now() - interval '9 d'), (1, '1.0', now() - interval '8 d'), (1, '2.0', now());
                insert into leak_groups select distinct 1, signature, 'Old', false, 'other', 'Old.ref', 'Cut it.', 0, 'open', null::timestamptz
                from leaks where signature is not null;
                insert into leak_versions select distinct 1, signature, app_version, now(), now() from leaks where signature is not null;
                insert into leak_versions values (1, '%1$s', '0.9', now() - interval '9 d', now() - interval '9 d');
                update leak_groups set status = 'resolved', status_at = now() - interval '1 d' where signature = '%1$s';
                insert into leak_versions values (1, '%2$s', '0.9', now() - interval '9 d', now() - interval '9 d');
                update leak_groups set status = 'ignored', status_at = now() - interval '1 d' where signature = '%2$s';
                insert into regroup_queue (app_number, app_version) values (1, '1.0')""".formatted(CART_SIGNATURE, FORMER_SIGNATURE)).update();
        if (database.hasCitus()) {
            database.distribute();
        }

        try (var server = new TestServer(database)) {
            var app = new TestApp(server.api(), "old", "");
            server.rollUp();

            JsonNode cart = app.get("leaks/" + CART_SIGNATURE);
            assertThat(cart.get("signature").asString()).isEqualTo(CART_SIGNATURE);
            assertThat(cart.get("sessions").asInt()).isEqualTo(2);
            assertThat(cart.get("regressedIn").asString()).isEqualTo("2.0");
            assertThat(cart.get("firstVersion").asString()).isEqualTo("0.9");
            assertThat(cart.get("trace").asString()).isEqualTo(CART);
            assertThat(cart.get("reference").asString()).startsWith("Cart");

            JsonNode moved = app.get("leaks/" + FORMER_SIGNATURE);
            assertThat(moved.get("signature").asString()).isNotEqualTo(FORMER_SIGNATURE);
            assertThat(moved.get("status").asString()).isEqualTo("ignored");
            assertThat(moved.get("firstVersion").asString()).isEqualTo("0.9");
            assertThat(moved.get("leakingClass").asString()).isEqualTo("com.example.Main");
            assertThat(app.get("sessions?leak=" + FORMER_SIGNATURE)
                            .get("sessions")
                            .findValuesAsString("id"))
                    .containsExactly("remarked");
            assertThat(app.get("leaks").get("leaks")).hasSize(5);
            assertThat(app.groups("ooms").at("/0/reports").asInt()).isEqualTo(6);
            assertThat(app.groups("ooms").at("/0/sample/stackTrace").asString()).isEqualTo(STACK);
            assertThat(server.count("leaks where old_trace is not null")).isZero();
            assertThat(jdbc.sql("select trace from raw_leaks")
                            .query(String.class)
                            .set())
                    .containsExactlyInAnyOrder(
                            UNREADABLE,
                            LONG,
                            FEED,
                            CART,
                            LeakCanaryText.parse(REMARKED).get(0).text());

            app.api()
                    .admin("PUT", app.path("mappings/1.0"), "com.example.Cart -> a.B:\n")
                    .ok();
            assertThat(app.get("leaks/1111111111111111").get("trace").asString())
                    .isEqualTo(UNREADABLE);
            assertThat(app.get("leaks/2222222222222222").get("sessions").asInt())
                    .isOne();
            assertThat(app.get("sessions/unreadable").get("leaks")).hasSize(1);
        }
    }

    private void session(String id, String version, String signature, String trace) {
        ByteBuffer hash = ByteBuffer.wrap(DigestUtils.sha256("1/" + id));
        jdbc.sql("""
                insert into sessions (key, id, app_number, app_version, started_at, first_received_at, last_received_at, counted, foreground,
                    memory_kill, has_reports, origin, process, environment, device_class, ram_tier, batch_ids)
                values (:key, :id, 1, :version, now(), now(), now(), true, true, false, true, 'sdk', 'main', 'production', '256M', 'unknown', '');
                insert into ooms (session_key, batch_id, position, app_number, at, received_at, fatal, kind, message, stack_trace)
                values (:key, 1, 0, 1, now(), now(), true, 'thread', 'pthread_create failed', :stack);
                insert into leak_analyses values (:key, 1, now(), 0, 1, 'sdk', :version, '256M');
                insert into leaks values (:key, 1, now(), 1000, 0, 0, 1, 'sdk', :version, '256M', null, :signature, 'abc', :trace)""")
                .param("key", new UUID(hash.getLong(), hash.getLong()))
                .param("id", id)
                .param("version", version)
                .param("stack", STACK)
                .param("signature", signature)
                .param("trace", trace)
                .update();
    }
}
