package dev.headroom.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Ingest beside the peers, one server at a time. Arguments: the seconds of each run (30), the millions of sessions that
 * Headroom's database holds beforehand (3), and then any of the {@link #RUNS} (all).
 */
public final class IngestBenchmark {
    private static final List<String> RUNS = List.of(
            "phones:headroom",
            "phones:clickhouse",
            "phones:victoria",
            "mixed:headroom",
            "mixed:clickhouse",
            "mixed:victoria",
            "mixed:jpa");

    private static final Duration CLOUD_ROUND_TRIP = Duration.ofMillis(2);

    private final int seconds;
    private final int storedSessions;
    private final Path folder;

    private IngestBenchmark(int seconds, int storedSessions, Path folder) {
        this.seconds = seconds;
        this.storedSessions = storedSessions;
        this.folder = folder;
    }

    public static void main(String[] args) throws IOException {
        int seconds = args.length > 0 ? Integer.parseInt(args[0]) : 30;
        int storedSessions = (int) (1e6 * (args.length > 1 ? Double.parseDouble(args[1]) : 3));
        System.out.println("| Server | Batches | Events a second | p99, ms | Errors |\n|---|---|--:|--:|--:|");
        for (String run : args.length > 2 ? List.of(args).subList(2, args.length) : RUNS) {
            try (var scratch = Scratch.create()) {
                new IngestBenchmark(seconds, storedSessions, scratch.folder()).run(run);
            }
        }
    }

    private void run(String name) throws IOException {
        switch (name) {
            case "phones:headroom" -> headroomOnPhones();
            case "phones:clickhouse" -> peerOnPhones(new ClickHouseTarget(folder, ClickHouseTarget.PHONES));
            case "phones:victoria" -> peerOnPhones(new VictoriaTarget(folder));
            case "mixed:headroom" -> onMixed(new HeadroomTarget(folder));
            case "mixed:clickhouse" -> onMixed(new ClickHouseTarget(folder, ClickHouseTarget.MIXED));
            case "mixed:victoria" -> onMixed(new VictoriaTarget(folder));
            case "mixed:jpa" -> onMixed(new JpaTarget(folder));
            default -> throw new IllegalArgumentException("The runs are " + RUNS + ", not " + name);
        }
    }

    private void headroomOnPhones() throws IOException {
        try (var near = new HeadroomTarget(folder)) {
            Load columns = Load.phones(near, true, folder);
            columns.run(2);
            multiplySessions(near.database().jdbc());
            measure(near, "Phones, columns", columns, seconds);
            measure(near, "Phones, rows", Load.phones(near, false, folder), seconds / 3);
            // A second replica, while the first lends it its database and is idle.
            try (var proxy = new DelayingProxy(near.database().url());
                    var far = new HeadroomTarget(
                            folder.resolve("far"), Map.of("SPRING_DATASOURCE_URL", proxy.jdbcUrl()))) {
                proxy.delayBy(CLOUD_ROUND_TRIP);
                measure(far, "Phones, columns, 2 ms to the database", Load.phones(far, true, folder), seconds);
            }
        }
    }

    /** Copies the stored sessions under new keys, installs and times, so that the indexes are as large as a fleet's. */
    private void multiplySessions(JdbcClient jdbc) {
        jdbc.sql("""
                insert into sessions
                select copy.* from generate_series(1, ? / 1000) n, (select s from sessions s limit 1000) models,
                    jsonb_populate_record(s, jsonb_build_object(
                        'key', gen_random_uuid(), 'id', gen_random_uuid(), 'install_id', md5((s).id || n / 3)::uuid,
                        'started_at', (s).started_at - interval '29 days' + n * interval '10 min')) copy""").param(storedSessions).update();
        jdbc.sql("vacuum analyze sessions").update();
        jdbc.sql("checkpoint").update();
    }

    private void peerOnPhones(Target peer) throws IOException {
        try (peer) {
            measure(peer, "Phones", Load.phones(peer, true, folder), seconds / 3);
        }
    }

    private void onMixed(Target target) throws IOException {
        try (target) {
            measure(target, "Mixed, 10 events", Load.mixed(target, 10, folder), seconds);
            measure(target, "Mixed, 100 events", Load.mixed(target, 100, folder), seconds / 3);
        }
    }

    private void measure(Target target, String batches, Load load, int warmUpSeconds) {
        load.run(warmUpSeconds);
        Load.Result result = load.run(seconds);
        System.out.printf(
                "| %s | %s | %,.0f | %.0f | %d |%n",
                target.name(), batches, result.eventsPerSecond(), result.p99Millis(), result.errors());
    }
}
