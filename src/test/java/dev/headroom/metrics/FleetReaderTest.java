package dev.headroom.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.apps.App;
import dev.headroom.database.Pools;
import dev.headroom.http.ReportSettings;
import dev.headroom.testing.TestServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.support.TransactionTemplate;

class FleetReaderTest {
    private static final App COSTLY = new App("costly", 1, null);
    private static final App QUIET = new App("quiet", 2, null);

    private final TestServer server = TestServer.shared();
    private final AtomicInteger figure = new AtomicInteger(1);
    private volatile String costlyStatement = "select 1";

    private final FleetReader reader = new FleetReader(
            this::addGauges,
            server.bean(Pools.class),
            server.bean(TransactionTemplate.class),
            new ReportSettings(Duration.ofSeconds(2)),
            server.clock());

    @AfterEach
    void stop() {
        reader.stop();
    }

    @Test
    void aSlowAppKeepsItsLastFiguresUntilItsTimeIsUpAndDelaysNoOther() throws IOException {
        // Without earlier figures, both are waited for.
        assertThat(scrape(Duration.ZERO)).isEqualTo("""
                # HELP headroom_figure A figure
                # TYPE headroom_figure gauge
                headroom_figure{app="costly"} 1.0
                headroom_figure{app="quiet"} 1.0
                # HELP headroom_gauges_stale 1 if the app's figures are an earlier scrape's, or could not be read
                # TYPE headroom_gauges_stale gauge
                headroom_gauges_stale{app="costly"} 0.0
                headroom_gauges_stale{app="quiet"} 0.0
                """);

        costlyStatement = "select pg_sleep(100)";
        figure.set(2);
        assertThat(scrape(Duration.ZERO))
                .contains("headroom_figure{app=\"costly\"} 1.0", "headroom_gauges_stale{app=\"costly\"} 1.0");

        assertThat(scrape(Duration.ofMinutes(1)))
                .contains("headroom_figure{app=\"quiet\"} 2.0", "headroom_gauges_stale{app=\"costly\"} 1.0")
                .doesNotContain("headroom_figure{app=\"costly\"}");
    }

    @Test
    void aSlowAppWithoutEarlierFiguresIsLeftOutAfterTheLongestWait() throws IOException {
        costlyStatement = "select pg_sleep(100)";

        assertThat(scrape(Duration.ZERO, Duration.ZERO))
                .contains("headroom_gauges_stale{app=\"costly\"} 1.0")
                .doesNotContain("headroom_figure{app=\"costly\"}");
        // This waits for the same reading, which must not outlast the test.
        scrape(Duration.ofMinutes(1));
    }

    private void addGauges(Scrape scrape, App app, Instant now) {
        server.jdbc().sql(app.equals(COSTLY) ? costlyStatement : "select 1").query(row -> {});
        scrape.with("app", app.id()).gauge("figure", "A figure", figure.get());
    }

    private String scrape(Duration patience) throws IOException {
        return scrape(patience, Duration.ofMinutes(1));
    }

    private String scrape(Duration patience, Duration longestWait) throws IOException {
        var text = new ByteArrayOutputStream();
        PackedGauges.write(reader.read(List.of(COSTLY, QUIET), patience, longestWait), text);
        return text.toString(UTF_8);
    }
}
