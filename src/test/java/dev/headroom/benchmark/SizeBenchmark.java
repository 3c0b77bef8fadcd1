package dev.headroom.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.Session;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * The disk that {@link PhoneSessions} take at 100,000 a day, beside ClickHouse. They are posted in the order of their
 * times, for the argument's number of whole days (3).
 */
public final class SizeBenchmark {
    private static final int SESSIONS_A_DAY = 100_000;
    private static final int INSTALLS = 100_000;

    /** The sessions that start between one's first batch and its second. */
    private static final int WAVE = (int)
            (SESSIONS_A_DAY * PhoneSessions.BATCH_MILLIS / Duration.ofDays(1).toMillis());

    private record Phone(Session session, List<List<HeapSnapshot>> batches) {}

    private SizeBenchmark() {}

    public static void main(String[] args) throws IOException {
        int days = args.length > 0 ? Integer.parseInt(args[0]) : 3;
        int waves = days * SESSIONS_A_DAY / WAVE;
        long sessions = (long) waves * WAVE;
        long start = Instant.now()
                .truncatedTo(ChronoUnit.DAYS)
                .minus(Duration.ofDays(days + 1))
                .toEpochMilli();
        var senders = new ForkJoinPool(16);
        try (var scratch = Scratch.create();
                var headroom = new HeadroomTarget(scratch.folder());
                var clickHouse = new ClickHouseTarget(scratch.folder().resolve("peer"), ClickHouseTarget.PHONES)) {
            JdbcClient jdbc = headroom.database().jdbc();
            Map<String, Long> empty = bytesByTable(jdbc);
            for (int wave = 0; wave < waves; wave++) {
                List<Phone> phones = phones(wave, start);
                for (int batch = 0; batch < PhoneSessions.BATCHES; batch++) {
                    int number = batch;
                    senders.submit(() -> phones.parallelStream().forEach(phone -> post(headroom, phone, number)))
                            .join();
                }
                clickHouse.server.api.send("POST", clickHouse.path(), null, flatRows(phones));
            }
            long snapshots = sessions * PhoneSessions.BATCHES * PhoneSessions.SNAPSHOTS_A_BATCH;
            await().atMost(Duration.ofMinutes(5))
                    .until(() -> headroom.visibleEvents().orElseThrow() == snapshots);
            assertThat(clickHouse.visibleEvents()).hasValue(snapshots);
            finishRollups(jdbc);
            System.out.println("| Store | Bytes a session |\n|---|--:|");
            bytesByTable(jdbc)
                    .forEach((table, bytes) -> System.out.printf(
                            "| Headroom's %s | %,d |%n", table, (bytes - empty.get(table)) / sessions));
            System.out.printf("| %s | %,d |%n", clickHouse.name(), clickHouse.storedBytes() / sessions);
        }
    }

    private static List<Phone> phones(int wave, long start) {
        return IntStream.range(wave * WAVE, (wave + 1) * WAVE)
                .mapToObj(number -> {
                    var random = new Random(number * 0x9E3779B97F4A7C15L);
                    String id = new UUID(random.nextLong(), random.nextLong()).toString();
                    long startedAt = start + Duration.ofDays(number).toMillis() / SESSIONS_A_DAY;
                    Session session = PhoneSessions.session(id, startedAt, INSTALLS, random);
                    return new Phone(session, PhoneSessions.batches(session, random));
                })
                .toList();
    }

    private static void post(HeadroomTarget headroom, Phone phone, int batch) {
        Session session = phone.session();
        headroom.app
                .post(PhoneJson.batch(
                        session,
                        session.id(),
                        session.device().installId(),
                        "b" + batch,
                        phone.batches().get(batch),
                        true))
                .ok();
    }

    private static String flatRows(List<Phone> phones) {
        return phones.stream()
                .flatMap(phone -> phone.batches().stream().map(batch -> PhoneJson.flatRows(phone.session(), batch)))
                .collect(Collectors.joining());
    }

    /**
     * Days have passed in minutes. So the last rows would still wait for their day to be sealed, and no vacuum has had
     * the time to give the room of one hour's open rows to the next.
     */
    private static void finishRollups(JdbcClient jdbc) {
        jdbc.sql("update open_periods set since = since - interval '1 day'").update();
        await().atMost(Duration.ofMinutes(5))
                .until(() -> jdbc.sql("select count(*) from open_periods")
                                .query(Long.class)
                                .single()
                        == 0);
        jdbc.sql("vacuum full rollups").update();
    }

    /** With indexes, after a routine vacuum. */
    private static Map<String, Long> bytesByTable(JdbcClient jdbc) {
        jdbc.sql("vacuum").update();
        Map<String, Long> bytes = new LinkedHashMap<>();
        for (String table : List.of("batches", "sessions", "rollups")) {
            bytes.put(
                    table,
                    jdbc.sql(
                                    "select sum(pg_total_relation_size(relid)) from pg_stat_user_tables where starts_with(relname, ?)")
                            .param(table)
                            .query(Long.class)
                            .single());
        }
        return bytes;
    }
}
