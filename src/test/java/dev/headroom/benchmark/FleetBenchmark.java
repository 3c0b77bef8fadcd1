package dev.headroom.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.Api;
import dev.headroom.testing.JarServer;
import dev.headroom.testing.TestDatabase;
import dev.headroom.testing.TestServer;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/**
 * Scrapes of many apps, with the database near and 5 ms away. Arguments: the apps (200), and each one's sessions (300).
 */
public final class FleetBenchmark {
    private FleetBenchmark() {}

    public static void main(String[] args) throws IOException {
        int apps = args.length > 0 ? Integer.parseInt(args[0]) : 200;
        int sessions = args.length > 1 ? Integer.parseInt(args[1]) : 300;
        // The test database keeps the JVM alive, and stops only with it.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        run(apps, sessions);
        System.exit(0);
    }

    private static void run(int apps, int sessions) throws IOException {
        TestDatabase database = TestDatabase.create();
        try (var loader = new TestServer(database)) {
            for (int i = 0; i < apps; i++) {
                new History(loader, loader.newApp(), sessions, Duration.ofDays(2)).store(number -> true);
            }
            loader.jdbc().sql("analyze").update();
        }
        try (var scratch = Scratch.create();
                var proxy = new DelayingProxy(database.url());
                var server = new JarServer(
                        scratch.folder(), Map.of("SPRING_DATASOURCE_URL", proxy.jdbcUrl()), JarServer.IMAGE_OPTIONS)) {
            Api api = server.api();
            System.out.println(
                    "| Round trip, ms | Seconds | Series | MB | Apps from an earlier scrape |\n|--:|--:|--:|--:|--:|");
            for (int millis : new int[] {5, 5, 5, 0, 0}) {
                proxy.delayBy(Duration.ofMillis(millis));
                long start = System.nanoTime();
                Api.Response scrape = api.get("/metrics/fleet");
                double seconds = (System.nanoTime() - start) / 1e9;
                assertThat(scrape.status()).isEqualTo(200);
                System.out.printf(
                        "| %d | %.1f | %,d | %d | %d |%n",
                        millis,
                        seconds,
                        scrape.body()
                                .lines()
                                .filter(line -> !line.startsWith("#"))
                                .count(),
                        scrape.body().length() / 1_000_000,
                        scrape.body()
                                .lines()
                                .filter(line -> line.matches("headroom_gauges_stale.* 1.0"))
                                .count());
            }
        }
    }
}
