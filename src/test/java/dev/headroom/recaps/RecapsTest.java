package dev.headroom.recaps;

import static dev.headroom.recaps.ReportingFleet.HOUR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.grouping.Grouper;
import dev.headroom.ooms.DeathRepeats;
import dev.headroom.query.Dimension;
import dev.headroom.query.Query;
import dev.headroom.query.RepeatedDeaths;
import dev.headroom.query.Window;
import dev.headroom.rollup.Roller;
import dev.headroom.store.Expiry;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;

/** Compares the answers from recaps with those from rows. */
class RecapsTest {
    /** Every session passes this filter, but recaps don't know its dimension. */
    private static final String FROM_ROWS = "&process=main";

    private static final List<String> REPORTS =
            List.of("ooms?from=0", "oom-shares?from=0", "oom-rate?from=0", "leaks?from=0");

    private final TestServer server = TestServer.shared();
    private TestApp app;
    private int appNumber;
    private Random random;
    private ReportingFleet fleet;

    @Property(seed = "20", tries = 2, shrinking = ShrinkingMode.OFF)
    void recapsAnswerAsTheRowsDoThroughEveryKindOfChange(@ForAll long seed) {
        newFleet(seed);
        List<TestBatch> first = Stream.generate(fleet::batch).limit(40).toList();

        check("first batches", () -> first.forEach(app::store));
        check("retries and late batches", () -> {
            first.subList(0, 5).forEach(app::store);
            Stream.generate(fleet::batch).limit(15).forEach(app::store);
        });
        check("a late mapping", () -> ReportingFleet.OBFUSCATED.upload(app).ok());
        check("erasure", () -> app.delete("installs/i1"));
        check("expiry", () -> {
            assertThat(update(
                            "update sessions set last_received_at = '2020-01-01' where not counted and app_number = ?"))
                    .isPositive();
            server.bean(Expiry.class).run();
        });
    }

    @Test
    void aSecondReportOnAnotherDayDoesNotCountItsSessionAgain() {
        newFleet(0);
        app.store(reportsAt(fleet.now - 72 * HOUR));
        server.rollUp();

        Runnable countsOnce = () -> {
            assertThat(app.groups("ooms").get(0).get("reports").asInt()).isEqualTo(2);
            assertThat(app.groups("ooms").get(0).get("sessions").asInt()).isOne();
            assertThat(app.get("leaks").at("/leaks/0/sessions").asInt()).isOne();
        };
        whileNothingIsRecapped(() -> {
            app.store(reportsAt(fleet.now - HOUR));
            countsOnce.run();
        });
        server.rollUp();
        countsOnce.run();
    }

    @Test
    void theRowsAreReadOnlyWhereRecapsCannotAnswer() {
        newFleet(1);
        Stream.generate(fleet::batch).limit(15).forEach(app::store);
        String leak = app.worstLeak("signature");
        app.markLeak(leak, "resolved", "fixedIn", "2.0");
        server.rollUp();
        List<JsonNode> answers = answers();

        whileNothingIsRecapped(() -> {
            update("delete from recaps where app_number = ?");
            assertThat(answers()).as("without recaps").noneMatch(answers::contains);

            update("""
                    insert into recap_marks (app_number, subject, hour)
                    select ?, subject, date_trunc('hour', now()) - ago * interval '1 h'
                    from unnest(array['ooms', 'deaths', 'dead', 'analyses', 'traces']) subject, generate_series(0, 101) ago""");
            assertThat(answers()).as("during a backlog").isEqualTo(answers);
        });
        server.rollUp();
        assertThat(answers()).as("recapped anew").isEqualTo(answers);

        update("update recaps set cells = null where app_number = ?");
        assertThat(answers()).as("with too many cells").isEqualTo(answers);
    }

    private void newFleet(long seed) {
        app = server.newApp();
        appNumber = server.stored(app).number();
        random = new Random(seed);
        fleet = new ReportingFleet(random);
    }

    private static TestBatch reportsAt(long time) {
        return new TestBatch("long")
                .event("ooms", "at", time, "message", "Java heap space")
                .event("leakReports", "at", time, "text", ReportingFleet.OBFUSCATED.trace());
    }

    /** Compares while the change is only marked, and again once it is recapped. */
    private void check(String change, Runnable action) {
        whileNothingIsRecapped(() -> {
            action.run();
            server.bean(Grouper.class).awaitApp(appNumber, Duration.ofMinutes(1));
            server.bean(Roller.class).catchUp();
            compare(change + ", marked");
        });
        server.rollUp();
        compare(change + ", recapped");
    }

    private void compare(String when) {
        String part = "from=" + (fleet.now - (30 + random.nextInt(50)) * HOUR) + "&to="
                + (fleet.now - random.nextInt(25) * HOUR)
                + fleet.pick("", "&appVersion=2.0", "&deviceClass=256M", "&environment=debug&environment=production");
        compareRepeatedDeaths(when);
        for (String asked : List.of("from=0", part)) {
            String grouped =
                    asked + "&groupBy=" + fleet.pick("", "deviceClass", "appVersion,deviceClass", "environment");
            for (String report : List.of(
                    "ooms?" + grouped,
                    "oom-shares?" + grouped,
                    "oom-rate?" + grouped + fleet.pick("", "&interval=day", "&interval=hour"),
                    "leaks?" + asked,
                    "unmapped-builds?" + asked)) {
                assertThat(figures(report)).as("%s after %s", report, when).isEqualTo(figures(report + FROM_ROWS));
            }
        }
    }

    /** The gate's answer shows too little of them. */
    private void compareRepeatedDeaths(String when) {
        DeathRepeats repeats = server.bean(DeathRepeats.class);
        Query week = Query.of(server.stored(app), Window.last(Duration.ofDays(7), Instant.ofEpochMilli(fleet.now)));
        RepeatedDeaths.ByKind fromRows =
                repeats.read(week.where(Dimension.PROCESS, List.of("main")), Dimension.APP_VERSION);

        assertThat(fromRows.ooms()).isNotEmpty();
        assertThat(repeats.read(week, Dimension.APP_VERSION)).as(when).isEqualTo(fromRows);
    }

    private List<JsonNode> answers() {
        return REPORTS.stream().map(this::figures).toList();
    }

    /**
     * Without its times, which move on; the worst install's id, since either of two that died equally often may be
     * named; and the count of all installs, whose sketch remembers erased ones.
     */
    private JsonNode figures(String report) {
        JsonNode answer = app.get(report).asObject().without(List.of("to", "provisionalFrom", "debugSessionsLeftOut"));
        for (JsonNode group : answer.path("groups")) {
            assertThat(group.has("worstInstallId")).isEqualTo(group.has("worstInstallShare"));
            group.asObject().remove(List.of("worstInstallId", "installs", "installDeathRate"));
        }
        return answer;
    }

    private int update(String sqlOfApp) {
        return server.jdbc().sql(sqlOfApp).param(appNumber).update();
    }

    /** The action has a thread of its own, and so stays out of the transaction that holds the lock. */
    private void whileNothingIsRecapped(Runnable action) {
        server.bean(TransactionTemplate.class).executeWithoutResult(status -> {
            Recapper.lock(appNumber).take(server.jdbc());
            CompletableFuture.runAsync(action).join();
        });
    }
}
