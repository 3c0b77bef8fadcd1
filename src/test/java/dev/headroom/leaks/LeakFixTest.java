package dev.headroom.leaks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.demo.SimulatedTexts.Bug;
import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import dev.headroom.text.Samples;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class LeakFixTest {
    private static final String CART = Bug.CART_SINGLETON.trace(1000);

    private final TestApp app = TestServer.shared().newApp();

    @Test
    void aFixThatShippedBeforeItWasMarkedCanRegress() {
        app.store(leak("8.5.0"), clean("8.6.0", 3));
        assertThat(change("status", "resolved").ok().at("/fix/after").asString())
                .isEqualTo("8.5.0");

        app.store(leak("8.6.0"));

        assertThat(group().get("status").asString()).isEqualTo("regressed");
        assertThat(group().get("regressedIn").asString()).isEqualTo("8.6.0");
        assertThat(group().at("/fix/reports").asInt()).isOne();
        assertThat(group().at("/fix/analyses").asInt()).isEqualTo(4);

        JsonNode again = change("status", "resolved").ok();
        assertThat(again.get("status").asString()).isEqualTo("resolved");
        assertThat(again.at("/fix/after").asString()).isEqualTo("8.6.0");
        assertThat(change("status", "open").ok().has("fix")).isFalse();
    }

    @Test
    void stragglersLogsAndReportsWithoutAVersionReopenNothing() {
        app.store(leak("8.5.0").set("session.id", "old"));
        JsonNode resolved = change("status", "resolved").ok();

        app.store(leak("7.9.0"), leak("8.5.0"), leak("unknown"), leak("9.0.0").set("session.id", "old"));
        app.api().admin("POST", app.path("logcat?appVersion=9.0.0"), CART).ok();

        assertThat(group().get("status").asString()).isEqualTo("resolved");
        assertThat(group().get("firstVersion").asString()).isEqualTo("7.9.0");
        assertThat(change("status", "resolved").ok().get("statusAt")).isEqualTo(resolved.get("statusAt"));
    }

    @Test
    void cleanAnalysesFromFixedInOnBoundTheShare() {
        app.store(leak("8.5.0"), leak("8.5.0"), leak("8.5.0"), clean("8.5.0", 22), clean("8.7.0", 50));
        assertThat(change("status", "resolved", "fixedIn", "9.0.0")
                        .ok()
                        .at("/fix/shareHigh")
                        .asDouble())
                .isOne();

        app.store(clean("9.0.0", 2000), clean("9.1", 743), clean("9.0.0-rc1", 9));

        JsonNode fix = group().get("fix");
        assertThat(fix.get("analyses").asInt()).isEqualTo(2743);
        assertThat(fix.get("reports").asInt()).isZero();
        assertThat(fix.get("shareHigh").asDouble()).isCloseTo(0.00109, within(0.00001));
        assertThat(fix.get("shareBefore").asDouble()).isEqualTo(0.12);
        assertThat(app.get("leaks?appVersion=9.1").at("/fixes/0/fix")).isEqualTo(fix);
        assertThat(app.fleetMetrics())
                .anyMatch(line -> line.startsWith("headroom_leak_fix_analyses") && line.endsWith(" 2743.0"));

        app.store(leak("8.9.0"));
        assertThat(group().get("status").asString()).isEqualTo("resolved");
        assertThat(change("status", "resolved", "fixedIn", "8.9")
                        .ok()
                        .get("regressedIn")
                        .asString())
                .isEqualTo("8.9.0");
    }

    @Test
    void versionsWithoutNumbersGoByWhenTheyFirstRan() {
        long now = System.currentTimeMillis();
        app.store(ran("c0ffee1", now - 3000), ran("9f3c2e1", now - 9000));
        change("status", "resolved").ok();

        app.store(ran("9f3c2e1", now - 2000));
        assertThat(group().get("status").asString()).isEqualTo("resolved");

        app.store(ran("1abcdef", now - 1000));
        assertThat(group().get("regressedIn").asString()).isEqualTo("1abcdef");
    }

    @Test
    void aNoteAndATicketOutlastTheStatus() {
        app.store(leak("1.0"));
        change("note", "Ask <b>the cart team</b>", "ticket", "https://tracker.example/CART-12")
                .ok();
        change("status", "ignored").ok();

        assertThat(group().get("note").asString()).isEqualTo("Ask <b>the cart team</b>");
        assertThat(group().get("ticket").asString()).isEqualTo("https://tracker.example/CART-12");

        JsonNode cleared = change("note", "").ok();
        assertThat(cleared.has("note")).isFalse();
        assertThat(cleared.has("ticket")).isTrue();
        assertThat(cleared.get("status").asString()).isEqualTo("ignored");
    }

    @Test
    void badChangesAreRefused() {
        app.store(leak("1.0"));

        for (String link :
                List.of("javascript:alert(1)", "//tracker.example", "https:alert(1)", "ftp://a.example/", "CART 12")) {
            assertThat(change("ticket", link).problem(400)).contains("https://");
        }
        assertThat(change("note", "x".repeat(2001)).problem(400)).contains("2000");
        assertThat(change("status", "open", "fixedIn", "2.0").problem(400)).contains("resolved");
        assertThat(change("status", "resolved", "fixedIn", " ").problem(400)).contains("app.version");
        assertThat(change().problem(400)).contains("open, resolved or ignored");
    }

    private static TestBatch leak(String version) {
        return new TestBatch().version(version).leak(CART);
    }

    private static TestBatch ran(String version, long at) {
        return new TestBatch().version(version).startedAt(at).leak(CART);
    }

    private static TestBatch clean(String version, int analyses) {
        var batch = new TestBatch().version(version);
        IntStream.range(0, analyses).forEach(i -> batch.leak(Samples.NO_LEAKS));
        return batch;
    }

    private JsonNode group() {
        return app.get("leaks").at("/leaks/0");
    }

    private Api.Response change(String... fields) {
        Map<String, String> body = new HashMap<>();
        for (int i = 0; i < fields.length; i += 2) {
            body.put(fields[i], fields[i + 1]);
        }
        return app.api()
                .admin("PUT", app.path("leaks/" + group().get("signature").asString() + "/status"), body);
    }
}
