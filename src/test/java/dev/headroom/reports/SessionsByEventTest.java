package dev.headroom.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SessionsByEventTest {
    private static final long NOW = System.currentTimeMillis();

    private final TestApp app = TestServer.shared().newApp();

    @Test
    void aLongSessionIsFoundByItsDeathAndListedInItsOrder() {
        app.store(
                died("long", hoursAgo(9 * 24), hoursAgo(1), "Cart"),
                died("short", hoursAgo(5), hoursAgo(4), "Cart"),
                died("reported late", hoursAgo(10 * 24), hoursAgo(9 * 24), "Cart"));

        assertThat(ids("")).containsExactly("short");
        assertThat(ids("active=true")).containsExactly("short", "long");
        assertThat(ids("active=true&to=" + hoursAgo(24))).containsExactly("long");

        JsonNode first = app.get("sessions?active=true&sort=activity&limit=1");
        assertThat(first.at("/sessions/0/id").asString()).isEqualTo("long");
        assertThat(ids("active=true&sort=activity&cursor=" + first.get("next").asString()))
                .containsExactly("short");
    }

    @Test
    void anOomGroupListsJustTheDeathsThatItCounts() {
        app.store(
                died("on the cart", hoursAgo(9 * 24), hoursAgo(1), "Cart"),
                died("on the feed", hoursAgo(3), hoursAgo(2), "Feed"),
                died("long ago", hoursAgo(10 * 24), hoursAgo(9 * 24), "Cart"),
                died("debug", hoursAgo(3), hoursAgo(2), "Cart").set("app.environment", "debug"),
                new TestBatch("nowhere").oom(),
                new TestBatch("caught").event("ooms", "message", "Java heap space", "screen", "Cart", "fatal", false));

        assertThat(ids("oomKind=heap_exhausted&oomScreen=Cart")).containsExactly("on the cart");
        assertThat(ids("oomKind=heap_exhausted&oomScreen=")).containsExactly("nowhere");
        assertThat(app.get("sessions?oomKind=heap_exhausted").get("total").asInt())
                .isEqualTo(3);
        assertThat(app.refused("sessions?oomScreen=Cart", 400)).contains("with oomKind");
    }

    @Test
    void aGroupThatIsAPlaceInTheCodeIsFoundByItsStack() {
        String message = "Failed to allocate a 48000012 byte allocation with 2097152 free bytes and 16MB until OOM";
        for (String place : List.of("Decoder", "Parser")) {
            String stack =
                    "java.lang.OutOfMemoryError: %s\n\tat com.example.%s.read(Source.java:1)".formatted(message, place);
            app.store(new TestBatch(place).event("ooms", "message", message, "stackTrace", stack));
        }

        assertThat(app.groups("ooms"))
                .hasSize(2)
                .allSatisfy(group -> assertThat(ids("oomKind=large_allocation&oomStack="
                                + group.get("stackSignature").asString()))
                        .containsExactly(group.at("/sample/sessionId").asString()));
    }

    private List<String> ids(String parameters) {
        return app.get("sessions?" + parameters).get("sessions").findValuesAsString("id");
    }

    private static TestBatch died(String id, long startedAt, long at, String screen) {
        return new TestBatch(id)
                .startedAt(startedAt)
                .event("ooms", "at", at, "message", "Java heap space", "screen", screen);
    }

    private static long hoursAgo(int hours) {
        return NOW - Duration.ofHours(hours).toMillis();
    }
}
