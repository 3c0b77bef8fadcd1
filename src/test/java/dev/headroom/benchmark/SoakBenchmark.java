package dev.headroom.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.Api;
import java.util.concurrent.CompletableFuture;

/**
 * Full ingest for twenty minutes, or the argument's, with a scrape every five seconds. Prints each tenth of the run.
 */
public final class SoakBenchmark {
    private SoakBenchmark() {}

    public static void main(String[] args) throws Exception {
        int seconds = 60 * (args.length > 0 ? Integer.parseInt(args[0]) : 20);
        try (var scratch = Scratch.create();
                var headroom = new HeadroomTarget(scratch.folder())) {
            Api api = headroom.app.api();
            var load = Load.mixed(headroom, 10, scratch.folder());
            var ingest = CompletableFuture.supplyAsync(() -> load.run(seconds));
            System.out.println(
                    "| Minute | Events a second | Least old heap, MiB | Most connections | Longest rollup lag, s |\n|--:|--:|--:|--:|--:|");
            double stored = 0;
            long start = System.nanoTime();
            for (int tenth = 1; tenth <= 10; tenth++) {
                long began = System.nanoTime();
                double heap = Double.MAX_VALUE, connections = 0, lag = 0, total = 0;
                while (System.nanoTime() - start < seconds * 100_000_000L * tenth) {
                    Thread.sleep(5000);
                    assertThat(api.get("/metrics/fleet").status()).isEqualTo(200);
                    String metrics = api.get("/actuator/prometheus").body();
                    heap = Math.min(heap, sum(metrics, "jvm_memory_used_bytes{area=\"heap\",id=\"PS Old") / (1 << 20));
                    connections = Math.max(connections, sum(metrics, "hikaricp_connections{"));
                    lag = Math.max(lag, sum(metrics, "headroom_rollup_lag_seconds"));
                    total = sum(metrics, "headroom_events_stored_total");
                }
                System.out.printf(
                        "| %d | %,.0f | %.0f | %.0f | %.1f |%n",
                        seconds * tenth / 600,
                        (total - stored) * 1e9 / (System.nanoTime() - began),
                        heap,
                        connections,
                        lag);
                stored = total;
            }
            Load.Result result = ingest.join();
            // A batch on each connection may have been stored after wrk stopped listening.
            assertThat(headroom.visibleEvents().orElseThrow() - result.events()).isBetween(0L, 640L);
            System.out.printf(
                    "%,d events acknowledged, %,d in reports, %d errors, p99 %.0f ms, %.1f bytes an event%n",
                    result.events(),
                    headroom.visibleEvents().orElseThrow(),
                    result.errors(),
                    result.p99Millis(),
                    (double) headroom.storedBytes() / result.events());
        }
    }

    private static double sum(String metrics, String prefix) {
        return metrics.lines()
                .filter(line -> line.startsWith(prefix))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }
}
