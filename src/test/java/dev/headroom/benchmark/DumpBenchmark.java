package dev.headroom.benchmark;

import static dev.headroom.hprof.AndroidDump.OBJECT;
import static org.awaitility.Awaitility.await;

import dev.headroom.benchmark.DumpedProgram.Filling;
import dev.headroom.dumps.TestDumps;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.hprof.AndroidDump;
import dev.headroom.shark.StockShark;
import dev.headroom.testing.Api;
import dev.headroom.testing.JarServer;
import dev.headroom.testing.TestApp;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Times {@code analyze --json} beside stock Shark with retained sizes, each as a whole process, and then one of the
 * service's workers on a queue of dumps. Arguments: the number of runs (3), then any of the dumps' names, or "queue".
 */
public final class DumpBenchmark {
    static final String FROM_512M = "appVersion=1.0&growthLimitBytes=536870912";

    private static final int CLASSES = 5_000;
    private static final int ITEMS_PER_PAGE = 500;

    private static final int QUEUED_DUMPS = 12;

    private interface Writer {
        void write(Path file) throws Exception;
    }

    private record Sample(String name, String description, Writer writer) {}

    private static final Sample SMALL = program("xml", "XML documents", Filling.XML, 180);
    private static final List<Sample> SAMPLES = List.of(
            SMALL,
            program("yaml", "Maps and lists from YAML", Filling.YAML, 160),
            program("large-xml", "XML documents", Filling.XML, 1_500),
            program("large-yaml", "Maps and lists from YAML", Filling.YAML, 1_350),
            program("entangled", "XML documents, where every node leads to a leak", Filling.LEAKED_XML, 750),
            new Sample("android", "Simulated Android", file -> write(file, 290)));

    private DumpBenchmark() {}

    public static void main(String[] args) throws Exception {
        int runs = args.length == 0 ? 3 : Integer.parseInt(args[0]);
        System.out.printf(
                "Median of %d runs, %d cores, Java %s. Headroom has -Xmx1g, Shark -Xmx4g.%n%n",
                runs, Runtime.getRuntime().availableProcessors(), Runtime.version());
        System.out.println("| Dump | Size | Objects | Shark 2.14 | Headroom | Speed-up |\n|---|--:|--:|--:|--:|--:|");
        List<String> chosen = Arrays.stream(args).skip(1).toList();
        try (var scratch = Scratch.create()) {
            Path dump = scratch.folder().resolve("dump.hprof");
            for (Sample sample : SAMPLES) {
                if (chosen.isEmpty() || chosen.contains(sample.name())) {
                    sample.writer().write(dump);
                    compare(sample, dump, scratch.folder().resolve("output.txt"), runs);
                    Files.delete(dump);
                }
            }
            if (chosen.isEmpty() || chosen.contains("queue")) {
                SMALL.writer().write(dump);
                timeQueue(Files.readAllBytes(dump), scratch.folder());
            }
        }
    }

    private static Sample program(String name, String description, Filling filling, int feeds) {
        return new Sample(
                name,
                description,
                file -> seconds(
                        file.resolveSibling("output.txt"),
                        JarServer.JAVA,
                        "-cp",
                        classPath("snakeyaml"),
                        DumpedProgram.class.getName(),
                        file.toString(),
                        filling.name(),
                        String.valueOf(feeds)));
    }

    /** The uploads outrun the worker, so the time between two results is what it takes for one dump. */
    private static void timeQueue(byte[] dump, Path folder) throws IOException {
        try (var headroom = new HeadroomTarget(folder)) {
            Api api = headroom.app.api();
            // Each goes to an app of its own, since an app's repeated dump is not analysed again.
            Map<TestApp, String> uploads = new LinkedHashMap<>();
            for (int i = 0; i < QUEUED_DUMPS; i++) {
                TestApp app = api.newApp();
                uploads.put(app, TestDumps.upload(app, FROM_512M, dump));
            }
            List<Instant> ends = new ArrayList<>();
            uploads.forEach((app, id) -> ends.add(finishedAt(app, id)));
            double each = Duration.between(Collections.min(ends), Collections.max(ends))
                            .toMillis()
                    / 1e3
                    / (QUEUED_DUMPS - 1);
            System.out.printf(
                    Locale.ROOT,
                    "%nOne worker: %.2f s for a dump of %d MB, or %,.0f an hour%n",
                    each,
                    dump.length / 1_000_000,
                    3600 / each);
        }
    }

    /** Asks seldom, so that asking takes no time from the worker. */
    private static Instant finishedAt(TestApp app, String id) {
        JsonNode done = await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> app.get("heap-dumps/" + id), dump -> dump.hasNonNull("finishedAt"));
        if (done.hasNonNull("error")) {
            throw new IllegalStateException(done.get("error").asString());
        }
        return Instant.parse(done.get("finishedAt").asString());
    }

    private static void compare(Sample sample, Path dump, Path output, int runs) throws Exception {
        double[] ours = new double[runs];
        double[] sharks = new double[runs];
        int objects = 0;
        for (int run = 0; run < runs; run++) {
            ours[run] = seconds(
                    output,
                    JarServer.JAVA,
                    "-Xmx1g",
                    "-jar",
                    JarServer.JAR.toString(),
                    "analyze",
                    dump.toString(),
                    "--json");
            DumpAnalysis analysis = JsonMapper.shared().readValue(output, DumpAnalysis.class);
            objects = analysis.objects();
            sharks[run] = seconds(
                    output,
                    JarServer.JAVA,
                    "-Xmx4g",
                    "-cp",
                    classPath("shark|okio|kotlin-stdlib"),
                    StockShark.class.getName(),
                    dump.toString(),
                    String.valueOf(analysis.apiLevel() != null));
            Set<String> signatures = analysis.leaks().stream()
                    .map(DumpAnalysis.TracedLeak::leakCanarySignature)
                    .collect(Collectors.toSet());
            if (signatures.isEmpty() || !signatures.equals(Set.copyOf(Files.readAllLines(output)))) {
                throw new IllegalStateException("The two disagree on the leaks of " + sample.name());
            }
        }
        Arrays.sort(ours);
        Arrays.sort(sharks);
        System.out.printf(
                Locale.ROOT,
                "| %s | %d MB | %.1f million | %.1f s | %.2f s | %.1fx |%n",
                sample.description(),
                Files.size(dump) / 1_000_000,
                objects / 1e6,
                sharks[runs / 2],
                ours[runs / 2],
                sharks[runs / 2] / ours[runs / 2]);
    }

    /** Only the project's classes and these libraries, so that a program starts as fast as it can. */
    private static String classPath(String libraries) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(entry -> entry.matches(".*(" + libraries + "|classes).*"))
                .collect(Collectors.joining(File.pathSeparator));
    }

    static double seconds(Path output, String... command) throws Exception {
        long start = System.nanoTime();
        Process process = new ProcessBuilder(command)
                .redirectOutput(output.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        if (!process.waitFor(20, TimeUnit.MINUTES) || process.exitValue() != 0) {
            process.destroyForcibly();
            throw new IllegalStateException("Failed: " + String.join(" ", command));
        }
        return (System.nanoTime() - start) / 1e9;
    }

    /** A dump of about so many megabytes. */
    static byte[] simulated(Path file, int megabytes) {
        write(file, megabytes * 6);
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A feed of items in maps, which share authors; a cache of bitmaps; a listener and a message that leak. */
    private static void write(Path file, int pageCount) {
        var random = new SplittableRandom(1);
        try (var dump = new AndroidDump(file, 34)) {
            for (int i = 0; i < CLASSES; i++) {
                dump.statics("com.example.feature.Class" + i, Map.of("TAG", dump.string("Class" + i)));
            }
            dump.type("com.example.Item", OBJECT, "title", "author", "thumbnail", "long id", "long createdAt");
            dump.type("com.example.Feed", OBJECT, "pages", "listener");
            dump.space("app");
            // Deeper than any item, so that a search from the roots comes to the leak last.
            long listener = dump.chain(12, dump.watch(dump.destroyedActivity(dump.bytes(500_000)), "it was destroyed"));
            long[] authors = LongStream.range(0, 20_000)
                    .map(i -> dump.string("Author " + i))
                    .toArray();
            long[] pages = new long[pageCount];
            for (int page = 0; page < pages.length; page++) {
                long[] entries = new long[2 * ITEMS_PER_PAGE];
                for (int i = 0; i < entries.length; i += 2) {
                    entries[i] = dump.string("item-" + page + "-" + i);
                    entries[i + 1] = dump.object(
                            "com.example.Item",
                            "title",
                            dump.string("x".repeat(random.nextInt(20, 200))),
                            "author",
                            authors[random.nextInt(authors.length)],
                            "thumbnail",
                            random.nextInt(100) == 0 ? dump.bytes(2_000) : 0);
                }
                pages[page] = dump.map(entries);
            }
            long feed = dump.object("com.example.Feed", "pages", dump.list(pages), "listener", listener);
            long[] images = LongStream.range(0, 400)
                    .map(i -> i % 2 == 0 ? dump.string("image-" + i) : dump.bitmap(256, 256, 0))
                    .toArray();
            long message = dump.object("android.os.Message", "obj", dump.destroyedActivity(0));
            dump.statics(
                    "com.example.App",
                    Map.of(
                            "feed",
                            feed,
                            "images",
                            dump.object("android.util.LruCache", "map", dump.map(images)),
                            "queue",
                            dump.object("android.os.MessageQueue", "mMessages", message)));
            dump.thread("main");
        }
    }
}
