package dev.headroom.ingest.logcat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.testing.Api;
import dev.headroom.testing.RawRequests;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.test.util.ReflectionTestUtils;

class LogcatRefusalsTest extends LogcatFixture {
    @Test
    void anExportWithATimeOutOfRangeIsABadRequest() {
        String export = """
                {"logcatMessages": [{"header": {"pid": 1, "tid": 1, "tag": "dalvikvm", "timestamp": {"seconds": %d, "nanos": %d}},
                 "message": "GC_FOR_ALLOC freed 512K, 9%% free 9100K/9991K, paused 31ms, total 31ms"}]}""";

        assertThat(upload("", export.formatted(9_000_000_000_000_000L, 0)).problem(400))
                .contains("export has a time");
        assertThat(upload("", export.formatted(1, Long.MIN_VALUE)).problem(400)).contains("export has a time");
        assertThat(upload("", export.formatted(253_402_300_799L, 0)).ok().get("processes"))
                .hasSize(1);
    }

    @Test
    void aRefusedLogLeavesNothing() {
        byte[] packed = Api.gzip(LOG.repeat(500));
        String crowd = IntStream.rangeClosed(0, LogcatContents.MAX_PROCESSES)
                .mapToObj(pid -> CLAMP.formatted(pid + 1))
                .collect(Collectors.joining());

        assertThat(upload("", Arrays.copyOf(packed, packed.length - 20)).problem(400))
                .contains("cut off");
        assertThat(upload("", LOG + crowd).problem(413)).contains("2000 processes");
        assertThat(upload("", "I/Feed(1): Showing 24 items\n").problem(400)).contains("GC freed", "LeakCanary");
        assertThat(upload("", "").problem(400)).contains("GC freed");
        assertThat(storedSessions()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "growthLimitBytes=256, 1 MiB",
        "growthLimitBytes=256M, bytes",
        "year=19, 1970",
        "zone=Mars, Europe/Berlin",
        "limit=1, Unknown"
    })
    void namesABadParameter(String query, String cause) {
        assertThat(upload("?" + query, LOG).problem(400)).contains(cause);
    }

    @Test
    void readsOnlySoManyAtOnceAndLeavesRoomForAnotherApp() throws IOException {
        var requests = new RawRequests(app.api());
        List<?> uploads = (List<?>) ReflectionTestUtils.getField(
                ReflectionTestUtils.getField(server.bean(LogcatResource.class), "uploads"), "taken");
        try (var one = requests.begin("POST", app.path("logcat"), Api.ADMIN_TOKEN, 999_999);
                var two = requests.begin("POST", app.path("logcat"), Api.ADMIN_TOKEN, 999_999)) {
            one.getOutputStream().write(LOG.getBytes(UTF_8));
            two.getOutputStream().write(LOG.getBytes(UTF_8));
            await().until(() -> uploads.size() == 2);

            Api.Response third = upload("", LOG);
            assertThat(third.problem(429)).contains("2 of one app");
            assertThat(third.headers().firstValue("Retry-After")).isPresent();
            app.api().admin("POST", server.newApp().path("logcat"), LOG).ok();
        }
        // Both uploads broke off, after events were read.
        await("the places are free before the bodies would time out")
                .atMost(Duration.ofSeconds(10))
                .until(uploads::isEmpty);
        assertThat(storedSessions()).isEmpty();
    }
}
