package dev.headroom.benchmark;

import static dev.headroom.hprof.AndroidDump.OBJECT;

import dev.headroom.heap.DumpAnalysis;
import dev.headroom.hprof.AndroidDump;
import dev.headroom.shark.StockShark;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import tools.jackson.databind.json.JsonMapper;

/**
 * Times {@code analyze --json} beside stock Shark with retained sizes, each as a whole process, on simulated dumps.
 * Arguments: the number of runs (3), then any of the dumps' names.
 */
public final class DumpBenchmark {
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    private static final int CLASSES = 5_000;
    private static final int ITEMS_PER_PAGE = 500;

    /** In an entangled heap the only way to the leak is through the items, so nothing can be pruned. */
    private record Shape(String name, int pages, boolean entangled) {}

    private static final List<Shape> SHAPES = List.of(
            new Shape("small", 290, false), new Shape("large", 2_400, false), new Shape("entangled", 1_600, true));

    private DumpBenchmark() {}

    public static void main(String[] args) throws Exception {
        int runs = args.length == 0 ? 3 : Integer.parseInt(args[0]);
        System.out.printf(
                "Median of %d runs, %d cores, Java %s. Headroom has -Xmx1g, Shark -Xmx4g.%n%n",
                runs, Runtime.getRuntime().availableProcessors(), Runtime.version());
        System.out.println(
                "| Simulated dump | Size | Objects | Shark 2.14 | Headroom | Speed-up |\n|---|--:|--:|--:|--:|--:|");
        Path dump = Files.createTempFile("benchmark-", ".hprof");
        Path output = Files.createTempFile("benchmark-", ".txt");
        try {
            for (Shape shape : SHAPES) {
                if (args.length < 2 || List.of(args).contains(shape.name())) {
                    write(dump, shape);
                    compare(shape, dump, output, runs);
                }
            }
        } finally {
            Files.delete(dump);
            Files.delete(output);
        }
    }

    private static void compare(Shape shape, Path dump, Path output, int runs) throws Exception {
        double[] ours = new double[runs];
        double[] sharks = new double[runs];
        int objects = 0;
        for (int run = 0; run < runs; run++) {
            ours[run] = seconds(
                    output, JAVA, "-Xmx1g", "-jar", "target/headroom.jar", "analyze", dump.toString(), "--json");
            DumpAnalysis analysis = JsonMapper.shared().readValue(output, DumpAnalysis.class);
            objects = analysis.objects();
            sharks[run] = seconds(
                    output, JAVA, "-Xmx4g", "-cp", sharkClassPath(), StockShark.class.getName(), dump.toString(), "true");
            Set<String> signatures = analysis.leaks().stream()
                    .map(DumpAnalysis.TracedLeak::leakCanarySignature)
                    .collect(Collectors.toSet());
            if (signatures.isEmpty() || !signatures.equals(Set.copyOf(Files.readAllLines(output)))) {
                throw new IllegalStateException("The two disagree on the leaks of " + shape.name());
            }
        }
        Arrays.sort(ours);
        Arrays.sort(sharks);
        System.out.printf(
                Locale.ROOT,
                "| %s | %d MB | %.1f million | %.1f s | %.1f s | %.1fx |%n",
                shape.entangled() ? "Most objects lead to a leak" : "Few objects lead to a leak",
                Files.size(dump) / 1_000_000,
                objects / 1e6,
                sharks[runs / 2],
                ours[runs / 2],
                sharks[runs / 2] / ours[runs / 2]);
    }

    /** Only what Shark needs, so that it starts as fast as it can. */
    private static String sharkClassPath() {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(entry -> entry.matches(".*(shark|okio|kotlin-stdlib|classes).*"))
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static double seconds(Path output, String... command) throws Exception {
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
        write(file, new Shape("", megabytes * 6, false));
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A feed of items in maps, which share authors; a cache of bitmaps; a listener and a message that leak. */
    private static void write(Path file, Shape shape) {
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
            long[] pages = new long[shape.pages()];
            for (int page = 0; page < pages.length; page++) {
                long[] entries = new long[2 * ITEMS_PER_PAGE];
                for (int i = 0; i < entries.length; i += 2) {
                    entries[i] = shape.entangled() ? dump.chain(2, listener) : dump.string("item-" + page + "-" + i);
                    entries[i + 1] = dump.object(
                            "com.example.Item",
                            "title",
                            shape.entangled()
                                    ? dump.chain(2, listener)
                                    : dump.string("x".repeat(random.nextInt(20, 200))),
                            "author",
                            authors[random.nextInt(authors.length)],
                            "thumbnail",
                            random.nextInt(100) == 0 ? dump.bytes(2_000) : 0);
                }
                pages[page] = dump.map(entries);
            }
            long feed = dump.object(
                    "com.example.Feed", "pages", dump.list(pages), "listener", shape.entangled() ? 0 : listener);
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
