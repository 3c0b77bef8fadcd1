package dev.headroom.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Ingest beside the peers, one server at a time. Arguments: the seconds of each run (default 30), and which targets to
 * run (default: all of headroom, clickhouse, victoria and jpa).
 */
public final class IngestBenchmark {
    private static final int[] BATCH_SIZES = {10, 100};

    private IngestBenchmark() {}

    public static void main(String[] args) throws IOException {
        int seconds = args.length > 0 ? Integer.parseInt(args[0]) : 30;
        List<String> names = args.length > 1
                ? List.of(args).subList(1, args.length)
                : List.of("headroom", "clickhouse", "victoria", "jpa");
        System.out.println("| Server | Events a batch | Events a second | p99, ms | Errors |\n|---|---|---|---|---|");
        for (String name : names) {
            try (var scratch = Scratch.create();
                    Target target = start(name, scratch.folder())) {
                for (int size : BATCH_SIZES) {
                    var load = new Load(target, size, scratch.folder());
                    // Every server gets the same warm-up, which only the JVMs need.
                    load.run(size == BATCH_SIZES[0] ? seconds : seconds / 3);
                    Load.Result result = load.run(seconds);
                    System.out.printf(
                            "| %s | %d | %,.0f | %.0f | %d |%n",
                            target.name(), size, result.eventsPerSecond(), result.p99Millis(), result.errors());
                }
            }
        }
    }

    private static Target start(String name, Path folder) throws IOException {
        return switch (name) {
            case "headroom" -> new HeadroomTarget(folder);
            case "clickhouse" -> new ClickHouseTarget(folder);
            case "victoria" -> new VictoriaTarget(folder);
            case "jpa" -> new JpaTarget(folder);
            default -> throw new IllegalArgumentException("There is no target " + name);
        };
    }
}
