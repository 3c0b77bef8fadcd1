package dev.headroom.benchmark;

import static org.awaitility.Awaitility.await;

import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.Session;
import dev.headroom.testing.Programs;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;

/** Drives a target with wrk over 64 loopback connections, for a set time. */
final class Load {
    private static final int HEADS = 20_011;
    private static final int BLOCKS = 500;
    private static final int PHONES = 5_003;

    /** {@code seconds} runs until the last acknowledged event showed in the target's queries. */
    record Result(long events, double seconds, double p99Millis, long errors) {
        double eventsPerSecond() {
            return events / seconds;
        }
    }

    private final Target target;
    private final int batchSize;
    private final String script;
    private final Path pieces;

    private Load(Target target, int batchSize, String script, Path pieces) {
        this.target = target;
        this.batchSize = batchSize;
        this.script = script;
        this.pieces = pieces;
    }

    /** Plain batches of snapshots and GC events. The same seed gives every target the same ones. */
    static Load mixed(Target target, int batchSize, Path folder) throws IOException {
        var random = new Random(batchSize);
        long start = System.currentTimeMillis() - 600_000;
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < HEADS; i++) {
            lines.add("H" + target.head(Workload.session("", start, random)));
        }
        for (int i = 0; i < BLOCKS; i++) {
            lines.add("B" + target.block(Workload.events(batchSize, start + random.nextInt(60_000), random)));
        }
        return new Load(target, batchSize, "mixed.lua", Files.write(folder.resolve("pieces-" + batchSize), lines));
    }

    /** Gzipped batches of {@link PhoneSessions}. Each is compressed up to its first gap, and phones.lua ends it. */
    static Load phones(Target target, boolean inColumns, Path folder) throws IOException {
        var random = new Random(1);
        long start = System.currentTimeMillis() - 900_000;
        Path pieces = folder.resolve("phones-" + inColumns);
        try (var out = new BufferedOutputStream(Files.newOutputStream(pieces))) {
            for (int i = 0; i < PHONES; i++) {
                String id = new UUID(random.nextLong(), random.nextLong()).toString();
                Session session = PhoneSessions.session(id, start + random.nextInt(60_000), PHONES, random);
                for (List<HeapSnapshot> batch : PhoneSessions.batches(session, random)) {
                    writeUnfinished(target.phoneBatch(session, batch, inColumns), out);
                }
            }
        }
        return new Load(target, PhoneSessions.SNAPSHOTS_A_BATCH, "phones.lua", pieces);
    }

    /** A line with the sizes, the checksum so far and the rest of the text, and then the start of a gzip file. */
    private static void writeUnfinished(String body, OutputStream out) throws IOException {
        int gap = body.contains("<") ? body.indexOf('<') : body.length();
        byte[] start = body.substring(0, gap).getBytes(StandardCharsets.UTF_8);
        var checksum = new CRC32();
        checksum.update(start);
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed, true)) {
            gzip.write(start);
            gzip.flush();
            out.write("%d %d %d %s\n"
                    .formatted(packed.size(), start.length, checksum.getValue(), body.substring(gap))
                    .getBytes(StandardCharsets.UTF_8));
            packed.writeTo(out);
        }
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
                "src/test/resources/benchmark/" + script,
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
