package dev.headroom.notifications;

import static dev.headroom.testing.TestBatch.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.apps.App;
import dev.headroom.demo.SimulatedTexts.Bug;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestDatabase;
import dev.headroom.testing.TestServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Two replicas on one database and one clock, with simulated devices and real receivers. */
class NotificationsTest {
    private static final long DAY = TimeUnit.DAYS.toMillis(1);

    private static TestServer first;
    private static TestServer second;

    private final TestApp app = first.newApp();

    @AutoClose
    private final Receiver receiver = new Receiver();

    @BeforeAll
    static void start() {
        first = new TestServer(TestDatabase.create());
        second = new TestServer(first.database(), first.clock());
    }

    @AfterAll
    static void stop() {
        first.close();
        second.close();
    }

    @Test
    void aFailedMessageIsRepeatedAsItWasAndASilentReceiverDelaysNoOther() {
        try (var silent = new Receiver().answering(Receiver.SILENCE)) {
            JsonNode stuck = silent.addTo(app, "json");
            JsonNode webhook = receiver.answering(500).addTo(app, "json");
            IntStream.range(0, 10).forEach(i -> Receiver.sendSample(app, stuck));
            silent.await(1);

            Receiver.sendSample(app, webhook);
            await().until(() -> deliveries(1).at("/0/attempts").asInt() > 0);
            assertThat(deliveries(1).at("/0/error").asString()).isEqualTo("The receiver answered 500.");
            receiver.answering(202);
            first.clock().advance(Duration.ofSeconds(10));
            await().until(() -> deliveries(1).get(0).has("deliveredAt"));

            assertThat(receiver.requests)
                    .hasSizeGreaterThan(1)
                    .extracting(Receiver.Request::body)
                    .containsOnly(receiver.requests.get(0).body());
            assertThat(deliveries(1).get(0).has("nextAttemptAt")).isFalse();
            assertThat(deliveries(0).findValues("deliveredAt")).isEmpty();
        }
    }

    @Test
    void aRegressionIsToldOnceByItselfAlsoAcrossARestartAndAgainAfterTheNextFix() {
        watch();
        app.store(leak("1.0", Bug.CART_SINGLETON.trace(1000)));
        String signature = resolveAll().get(0);
        app.store(leak("1.1", Bug.CART_SINGLETON.trace(1000)));
        first.rollUp();
        first.clock().advance(Duration.ofSeconds(30));

        JsonNode message = receiver.await(1).get(0).json();

        assertThat(message.get("type").asString()).isEqualTo("regressed_leak");
        assertThat(message.get("title").asString()).isEqualTo("Regressed leak: CartActivity");
        assertThat(message.get("text").asString()).contains("CartBadge", "came back in 1.1");
        assertThat(message.get("link").asString()).isEqualTo(page("leaks/" + signature));
        second.close();
        second = new TestServer(first.database(), first.clock());
        assertThat(told()).hasSize(1);

        resolveAll();
        app.store(leak("1.2", Bug.CART_SINGLETON.trace(1000)));
        assertThat(told()).hasSize(2);
    }

    @Test
    void theFirstWeekIsQuietAndANewWebhookHearsOfWhatHasPiledUpInOneMessage() {
        storeLeaks("Old", 12, "1.0");
        resolveAll();
        storeLeaks("Old", 12, "1.1");
        storeLeaks("Young", 12, "1.1");
        first.rollUp();

        watch();

        assertThat(told()).singleElement().satisfies(message -> {
            assertThat(message.get("title").asString())
                    .startsWith("Regressed leak")
                    .endsWith("and 11 more");
            assertThat(message.get("others").findValuesAsString("text"))
                    .hasSize(11)
                    .allMatch(text -> text.contains("came back in 1.1"));
        });
    }

    @Test
    void aNewLeakIsToldOnceThoughAMappingRenamesIt() {
        long earlier = System.currentTimeMillis() - 20 * DAY;
        String known = Bug.FEED_LISTENER.trace(1000);
        app.store(new TestBatch().startedAt(earlier).leak(known), leak("2.0", known));
        watch();
        app.store(leak("2.0", trace("p.a")));
        assertThat(told()).as("one session is too few").isEmpty();

        // The mapping moves only one version's traces, so the old group stays beside the new one.
        app.store(leak("2.0", trace("p.a")), leak("2.1", trace("p.a")));
        assertThat(told())
                .singleElement()
                .extracting(message -> message.get("type").asString())
                .isEqualTo("new_leak");
        app.put("mappings/2.0", "com.example.Cache -> p.a:\n");

        assertThat(told()).hasSize(1);
        assertThat(app.get("leaks").get("leaks")).hasSize(3);
    }

    @Test
    void junkSpendsItsOwnRationAndRegressionsAreStillTold() {
        app.store(new TestBatch().startedAt(System.currentTimeMillis() - 20 * DAY));
        storeLeaks("Fixed", 7, "1.0");
        resolveAll();
        watch();
        for (int wave = 0; wave < 7; wave++) {
            storeLeaks("Junk" + wave + "x", 10, "1.0");
            told();
        }
        assertThat(told()).hasSize(5);

        storeLeaks("Fixed", 7, "1.1");
        assertThat(told()).hasSize(5 + 7);

        first.jdbc()
                .sql("update webhook_deliveries set created_at = created_at - interval '6 h'")
                .update();
        assertThat(told())
                .hasSize(5 + 7 + 1)
                .last()
                .satisfies(waited -> assertThat(waited.get("others")).hasSize(19));
    }

    @Test
    void anIncidentIsToldOnceWhileItGrows() {
        watch();
        long now = System.currentTimeMillis();
        store(
                600,
                i -> new TestBatch()
                        .startedAt(now - 3 * DAY + i * (3 * DAY / 600))
                        .set("device.manufacturer", i % 2 == 0 ? "Acme" : "Bolt"));
        assertThat(told()).isEmpty();
        IntFunction<TestBatch> dead = i -> new TestBatch()
                .startedAt(now - 1000)
                .set("device.manufacturer", "Acme")
                .oom();

        store(30, dead);
        assertThat(told()).hasSize(1);
        store(30, i -> dead.apply(i).set("device.apiLevel", 34));

        assertThat(told()).singleElement().satisfies(message -> {
            assertThat(message.get("type").asString()).isEqualTo("incident");
            assertThat(message.get("text").asString()).contains("deaths, where");
        });
    }

    @Test
    void aRollingReleaseIsToldOnceItFails() {
        watch();
        long yesterday = System.currentTimeMillis() - DAY;
        store(
                200,
                i -> new TestBatch()
                        .startedAt(yesterday)
                        .version(i % 2 == 0 ? "1.0" : "2.0+b")
                        .snapshotMib(50));
        assertThat(told()).isEmpty();

        store(
                40,
                i -> new TestBatch()
                        .startedAt(yesterday)
                        .version("2.0+b")
                        .snapshotMib(50)
                        .oom());

        assertThat(told()).singleElement().satisfies(message -> {
            assertThat(message.get("title").asString()).isEqualTo("Version 2.0+b fails the gate against 1.0");
            assertThat(message.get("text").asString()).contains("OOM");
            assertThat(message.get("link").asString()).isEqualTo(page("releases?baseline=1.0&candidate=2.0%2Bb"));
        });
    }

    @Test
    void aPlayLimitIsToldWhenItComesNearAndWhenItIsPassed() {
        watch();
        app.store(inService(100, 500));
        assertThat(told()).isEmpty();
        app.store(inService(100, 900));
        assertThat(told()).hasSize(1);
        app.store(inService(100, 1500));
        assertThat(told()).hasSize(2);
        app.store(inService(2000, 900));

        assertThat(told())
                .extracting(message -> message.get("title").asString())
                .containsExactly(
                        "Memory is near Google Play's limit on 4G devices in the service state",
                        "Memory is over Google Play's limit on 4G devices in the service state");
    }

    /** Adds the receiver, and gets the app's first look over with. */
    private void watch() {
        receiver.addTo(app, "json");
        told();
    }

    /** Has both replicas look at once, and returns all that the receiver has got when the outbox is empty. */
    private List<JsonNode> told() {
        first.rollUp();
        App row = first.stored(app);
        var other = CompletableFuture.runAsync(() -> second.bean(Lookout.class).look(row));
        first.bean(Lookout.class).look(row);
        other.join();
        await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(20)).until(() -> {
            Stream.of(first, second)
                    .forEach(replica -> replica.bean(Courier.class).dispatch());
            return deliveries(0).findValues("nextAttemptAt").isEmpty();
        });
        return receiver.requests.stream().map(Receiver.Request::json).toList();
    }

    private JsonNode deliveries(int webhook) {
        return app.get("webhooks").at("/webhooks/" + webhook + "/deliveries");
    }

    private String page(String address) {
        return app.api().url() + "/#/apps/" + app.id() + "/" + address;
    }

    private List<String> resolveAll() {
        first.rollUp();
        List<String> signatures = app.get("leaks").get("leaks").findValuesAsString("signature");
        signatures.forEach(signature -> app.markLeak(signature, "resolved"));
        return signatures;
    }

    private void store(int sessions, IntFunction<TestBatch> session) {
        app.storeAll(IntStream.range(0, sessions).mapToObj(session).toList());
    }

    /** So many different leaks, each from two sessions. */
    private void storeLeaks(String name, int leaks, String version) {
        store(2, session -> {
            TestBatch batch = new TestBatch().version(version);
            IntStream.range(0, leaks).forEach(i -> batch.leak(trace("com.example." + name + (char) ('a' + i))));
            return batch;
        });
    }

    private static TestBatch leak(String version, String trace) {
        return new TestBatch().version(version).leak(trace);
    }

    private static String trace(String holder) {
        return Bug.CART_SINGLETON
                .trace(1000)
                .replace("com.example.shop.cart.CartBadge", holder)
                .replace("CartBadge", holder.substring(holder.lastIndexOf('.') + 1));
    }

    private static TestBatch inService(int snapshots, long anonMib) {
        TestBatch batch = new TestBatch().set("device.ramBytes", 3800 * MIB);
        IntStream.range(0, snapshots)
                .forEach(i ->
                        batch.event("heapSnapshots", "usedBytes", MIB, "state", "service", "anonBytes", anonMib * MIB));
        return batch;
    }
}
