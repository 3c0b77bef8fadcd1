package dev.headroom.benchmark;

import static org.awaitility.Awaitility.await;

import dev.headroom.testing.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

/** Drives a target with wrk over 64 loopback connections, for a set time. */
final class Load {
    private static final int HEADS = 20_011;
    private static final int BLOCKS = 500;

    /** {@code seconds} runs until the last acknowledged event showed in the target's queries. */
    record Result(long events, double seconds, double p99Millis, long errors) {
        double eventsPerSecond() {
            return events / seconds;
        }
    }

    private final Target target;
    private final int batchSize;
    private final Path pieces;

    Load(Target target, int batchSize, Path folder) throws IOException {
        this.target = target;
        this.batchSize = batchSize;
        // The same seed gives every target the same sessions and events.
        var random = new Random(batchSize);
        long start = System.currentTimeMillis() - 600_000;
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < HEADS; i++) {
            lines.add("H" + target.head(Workload.session("", start, random)));
        }
        for (int i = 0; i < BLOCKS; i++) {
            lines.add("B" + target.block(Workload.events(batchSize, start + random.nextInt(60_000), random)));
        }
        pieces = Files.write(folder.resolve("pieces-" + batchSize), lines);
    }

    Result run(int seconds) {
        long before = target.visibleEvents().orElse(0);
        List<String> command = new ArrayList<>(List.of(
                Programs.find("wrk"),
                "-t1",
                "-c64",
                "-d" + seconds + "s",
                "--timeout",
                "30s",
                "-s",
                "src/test/resources/benchmark/load.lua",
                target.url(),
                "--",
                pieces.toString(),
                UUID.randomUUID().toString().substring(0, 23),
                target.path()));
        Optional.ofNullable(target.authorization()).ifPresent(command::add);
        String output;
        try {
            output = Programs.run("", command.toArray(String[]::new));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        long ended = System.nanoTime();
        long[] result = Stream.of(
                        output.substring(output.indexOf("RESULT") + 7).strip().split(" ", -1))
                .mapToLong(Long::parseLong)
                .toArray();
        long events = result[0] * batchSize;
        await().atMost(Duration.ofMinutes(5))
                .pollDelay(Duration.ZERO)
                .until(() -> target.visibleEvents().orElse(Long.MAX_VALUE) - before >= events);
        return new Result(events, result[2] / 1e6 + (System.nanoTime() - ended) / 1e9, result[3] / 1e3, result[1]);
    }
}
