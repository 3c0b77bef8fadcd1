package dev.headroom.reports;

import static dev.headroom.reports.RandomFleet.HOUR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.reports.RandomFleet.Run;
import dev.headroom.rollup.Sealer;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.commons.statistics.interval.BinomialConfidenceInterval;
import tools.jackson.databind.JsonNode;

/** Random fleets, posted with retries and in any order, against a plain exact calculation. */
class ExactFiguresTest {
    private record Item<T>(Run run, T event) {
        /** A snapshot has its own state, and so is in the foreground or not by itself. */
        String value(String dimension) {
            Map<String, String> own = event instanceof RandomFleet.Snapshot snapshot ? snapshot.dimensions() : Map.of();
            return own.getOrDefault(dimension, run.dimensions().get(dimension));
        }
    }

    private TestApp app;
    private RandomFleet fleet;
    private long from;
    private long to;
    private List<String> groupBy;
    private String interval;
    private Map.Entry<String, String> filter;

    @Property(seed = "7", tries = 6, shrinking = ShrinkingMode.OFF)
    void reportsEqualAnExactCalculation(@ForAll long seed) {
        var random = new Random(seed);
        long now = System.currentTimeMillis() / HOUR * HOUR;
        TestServer server = TestServer.shared();
        app = server.newApp();
        fleet = new RandomFleet(random, now);
        List<TestBatch> posts = new ArrayList<>(fleet.batches);
        fleet.batches.stream().filter(batch -> random.nextInt(3) == 0).forEach(posts::add);
        Collections.shuffle(posts, random);
        for (int start = 0; start < posts.size(); start += 40) {
            posts.subList(start, Math.min(posts.size(), start + 40)).parallelStream()
                    .forEach(app::store);
            server.rollUp();
            if (random.nextBoolean()) {
                server.bean(Sealer.class).sealAll(server.stored(app));
            }
        }
        for (int i = 0; i < 6; i++) {
            from = now - (30 + random.nextInt(50)) * HOUR;
            to = now - random.nextInt(25) * HOUR;
            interval = fleet.pick(null, null, "hour", "day");
            filter = fleet.pick(
                    null,
                    null,
                    Map.entry("appVersion", "1.10"),
                    Map.entry("foreground", "false"),
                    Map.entry("environment", "debug"),
                    Map.entry("apiLevel", "34"));
            groupBy = fleet.pick(
                    List.of(),
                    List.of("deviceClass"),
                    List.of("appVersion", "deviceClass"),
                    List.of("environment"),
                    List.of("foreground", "apiLevel"));
            checkRates();
            checkUtilization();
            checkNativeAndActivity();
            // Which state a collection was in depends on the batch that it came in.
            if (!names("foreground")) {
                checkGc();
            }
            groupBy = fleet.pick(List.of("state"), List.of("state", "apiLevel"));
            checkNativeAndActivity();

            // Some of these have rollups of their own, and the others come from the sessions' rows.
            filter =
                    fleet.pick(filter, null, Map.entry("attribute.flag", "unknown"), Map.entry("manufacturer", "Acme"));
            groupBy = fleet.pick(
                    List.of("model"),
                    List.of("manufacturer"),
                    List.of("build", "deviceClass"),
                    List.of("attribute.arm"),
                    List.of("attribute.arm", "build"),
                    List.of("manufacturer", "apiLevel"));
            checkRates();
            checkExits();
            compare("heap-utilization", peaks(), ExactFiguresTest::checkPeaks);
        }
    }

    private void checkExits() {
        Map<List<String>, Long> expected = new HashMap<>();
        this.<Run>expected(run -> run.exit() == null ? List.of() : List.of(run), Run::start)
                .forEach((key, items) -> items.forEach(item ->
                        expected.merge(List.of(key.toString(), item.run().exit()), 1L, Long::sum)));
        assertThat(groups("exits")
                        .collect(Collectors.toMap(
                                group -> List.of(
                                        key(group).toString(),
                                        group.get("reason").asString() + " "
                                                + group.get("state").asString()),
                                group -> group.get("sessions").asLong())))
                .isEqualTo(expected);
    }

    private void checkRates() {
        compare("oom-rate", expected(List::of, Run::start), (group, items) -> {
            List<Run> dead = items.stream()
                    .map(Item::run)
                    .filter(run -> run.oomKind() != null)
                    .toList();
            assertThat(group.get("sessions").asInt()).isEqualTo(items.size());
            assertThat(group.get("oomSessions").asInt()).isEqualTo(dead.size());
            assertThat(group.get("rate").asDouble()).isEqualTo((double) dead.size() / items.size());
            var wilson = BinomialConfidenceInterval.WILSON_SCORE.fromErrorRate(items.size(), dead.size(), 0.05);
            assertThat(group.get("rateLow").asDouble()).isCloseTo(wilson.getLowerBound(), within(1e-9));
            assertThat(group.get("rateHigh").asDouble()).isCloseTo(wilson.getUpperBound(), within(1e-9));
            assertThat(counts(group.get("byKind")))
                    .isEqualTo(dead.stream().collect(Collectors.groupingBy(Run::oomKind, Collectors.counting())));
            assertThat(group.get("affectedInstalls").asLong())
                    .isEqualTo(dead.stream().map(Run::install).distinct().count());
            assertThat(group.get("killedSessions").asLong())
                    .isEqualTo(
                            items.stream().filter(item -> item.run().killed()).count());
            assertThat(group.get("killReportingSessions").asLong())
                    .isEqualTo(items.stream()
                            .filter(item ->
                                    item.run().dimensions().get("apiLevel").equals("34"))
                            .count());
        });
    }

    private void checkUtilization() {
        var snapshots = expected(Run::snapshots, RandomFleet.Snapshot::at);
        var peaks = peaks();
        Map<List<String>, JsonNode> actual = actual("heap-utilization");
        assertThat(actual.keySet())
                .isEqualTo(Stream.concat(snapshots.keySet().stream(), peaks.keySet().stream())
                        .collect(Collectors.toSet()));
        actual.forEach((key, group) -> {
            checkShares(group, "snapshots", snapshots.getOrDefault(key, List.of()), RandomFleet.Snapshot::used);
            checkPeaks(group, peaks.getOrDefault(key, List.of()));
        });
    }

    private Map<List<String>, List<Item<Run>>> peaks() {
        return expected(run -> run.snapshots().isEmpty() ? List.of() : List.of(run), Run::start);
    }

    private static void checkPeaks(JsonNode group, List<Item<Run>> items) {
        checkShares(
                group.get("sessionPeak"),
                "sessions",
                items,
                run -> run.snapshots().stream()
                        .mapToLong(RandomFleet.Snapshot::used)
                        .max()
                        .orElseThrow());
    }

    private static <T> void checkShares(JsonNode figures, String count, List<Item<T>> items, ToLongFunction<T> used) {
        assertThat(figures.get(count).asInt()).isEqualTo(items.size());
        assertThat(figures.has("p50")).isEqualTo(!items.isEmpty());
        if (!items.isEmpty()) {
            checkPercentiles(
                    figures,
                    items,
                    item -> (double) used.applyAsLong(item.event()) / item.run().limit(),
                    exact -> 0.002);
            long over = items.stream()
                    .filter(item ->
                            used.applyAsLong(item.event()) * 5 > item.run().limit() * 4)
                    .count();
            assertThat(figures.get("shareOver80").asDouble()).isEqualTo((double) over / items.size());
        }
    }

    private void checkGc() {
        compare("gc", expected(Run::collections, RandomFleet.Collection::at), (group, items) -> {
            assertThat(group.get("collections").asInt()).isEqualTo(items.size());
            assertThat(group.get("longStalls").asLong())
                    .isEqualTo(items.stream()
                            .filter(item -> item.event().stall() > 16_000)
                            .count());
            assertThat(counts(group.get("byCause")))
                    .isEqualTo(items.stream()
                            .collect(Collectors.groupingBy(item -> item.event().cause(), Collectors.counting())));
            checkPercentiles(
                    group.get("stallMicros"), items, item -> item.event().stall(), exact -> exact / 100);
        });
    }

    private void checkNativeAndActivity() {
        var snapshots = expected(Run::snapshots, RandomFleet.Snapshot::at);
        compare(
                "native-memory",
                snapshots,
                (group, items) -> checkPercentiles(
                        group.get("nativeBytes"), items, item -> item.event().nativeBytes(), exact -> exact / 100));
        compare("gc-activity", snapshots, (group, items) -> {
            double blocking = 2
                    * items.stream()
                            .mapToLong(item -> item.event().blockingMillis())
                            .average()
                            .orElseThrow();
            assertThat(group.get("blockingMillisPerMinute").asDouble()).isCloseTo(blocking, within(1e-9));
            assertThat(group.has("allocatedBytesPerMinute")).isFalse();
        });
    }

    private static <T> void checkPercentiles(
            JsonNode figures, List<T> items, ToDoubleFunction<T> value, UnaryOperator<Double> tolerance) {
        double[] sorted = items.stream().mapToDouble(value).sorted().toArray();
        for (int percent : new int[] {50, 90, 95, 99}) {
            double exact = sorted[(sorted.length * percent + 99) / 100 - 1];
            assertThat(figures.get("p" + percent).asDouble()).isCloseTo(exact, within(tolerance.apply(exact)));
        }
    }

    private <T> void compare(
            String report, Map<List<String>, List<Item<T>>> expected, BiConsumer<JsonNode, List<Item<T>>> check) {
        Map<List<String>, JsonNode> actual = actual(report);
        assertThat(actual.keySet()).isEqualTo(expected.keySet());
        actual.forEach((key, group) -> check.accept(group, expected.get(key)));
    }

    private <T> Map<List<String>, List<Item<T>>> expected(Function<Run, List<T>> events, ToLongFunction<T> time) {
        return fleet.runs.stream()
                .flatMap(run -> events.apply(run).stream().map(event -> new Item<>(run, event)))
                .filter(item -> filter == null || item.value(filter.getKey()).equals(filter.getValue()))
                .filter(item ->
                        names("environment") || !item.value("environment").equals("debug"))
                .filter(item -> names("state") || !"cached".equals(item.value("state")))
                .filter(item -> time.applyAsLong(item.event()) >= from && time.applyAsLong(item.event()) < to)
                .collect(Collectors.groupingBy(item -> key(
                        interval == null
                                ? ""
                                : Instant.ofEpochMilli(time.applyAsLong(item.event()))
                                        .truncatedTo(interval.equals("day") ? ChronoUnit.DAYS : ChronoUnit.HOURS)
                                        .toString(),
                        item::value)));
    }

    private boolean names(String dimension) {
        return groupBy.contains(dimension) || (filter != null && filter.getKey().equals(dimension));
    }

    private Map<List<String>, JsonNode> actual(String report) {
        return groups(report).collect(Collectors.toMap(this::key, group -> group));
    }

    /** Asks for a window that has to be widened at both ends. */
    private Stream<JsonNode> groups(String report) {
        String parameters =
                "?from=" + (from + 5) + "&to=" + Instant.ofEpochMilli(to - 5) + "&groupBy=" + String.join(",", groupBy)
                        + (interval == null ? "" : "&interval=" + interval) + (filter == null ? "" : "&" + filter);
        return app.groups(report + parameters).valueStream();
    }

    private List<String> key(JsonNode group) {
        return key(group.path("at").asString(""), name -> group.get(name).asString());
    }

    private List<String> key(String at, UnaryOperator<String> dimension) {
        return Stream.concat(Stream.of(at), groupBy.stream().map(dimension)).toList();
    }

    private static Map<String, Long> counts(JsonNode map) {
        return map.propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().asLong()));
    }
}
