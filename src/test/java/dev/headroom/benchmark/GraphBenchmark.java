package dev.headroom.benchmark;

import dev.headroom.heap.DumpAnalysis;
import dev.headroom.heap.HeapRoot;
import dev.headroom.perfetto.GraphWriter;
import dev.headroom.perfetto.Traces;
import dev.headroom.testing.JarServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import tools.jackson.databind.json.JsonMapper;

/**
 * Times {@code analyze --json} as a whole process on simulated Perfetto graphs of five million objects. Argument: the
 * number of runs (3).
 */
public final class GraphBenchmark {
    private static final String OBJECT = "java.lang.Object";
    private static final String ARRAY = "java.lang.Object[]";
    private static final String THREAD = "android.app.ActivityThread";
    private static final int CLASSES = 20_000;
    private static final int PAGES = 2_480;
    private static final int ITEMS_PER_PAGE = 500;

    private final GraphWriter graph = new GraphWriter(GraphWriter.Form.LATEST, 1, 1, 400_000);
    private final SplittableRandom random = new SplittableRandom(1);
    private long nextId = 0x2580000;

    private GraphBenchmark() {}

    public static void main(String[] args) throws Exception {
        int runs = args.length == 0 ? 3 : Integer.parseInt(args[0]);
        System.out.printf(
                "Median of %d runs, %d cores, Java %s, -Xmx1g.%n%n| Simulated graph | Size | Objects | Time |%n|---|--:|--:|--:|%n",
                runs, Runtime.getRuntime().availableProcessors(), Runtime.version());
        List<byte[]> packets = new GraphBenchmark().write(false);
        time("Few objects lead to a leak", packets, runs);
        time(
                "The same, in zlib packets",
                packets.stream().map(packet -> Traces.compressed(packet, false)).toList(),
                runs);
        time("Every item leads to a leak", new GraphBenchmark().write(true), runs);
    }

    private static void time(String name, List<byte[]> packets, int runs) throws Exception {
        try (var scratch = Scratch.create()) {
            Path trace = Files.write(scratch.folder().resolve("graph.pftrace"), Traces.of(packets));
            Path output = scratch.folder().resolve("output.json");
            double[] seconds = new double[runs];
            for (int run = 0; run < runs; run++) {
                seconds[run] = DumpBenchmark.seconds(
                        output,
                        JarServer.JAVA,
                        "-Xmx1g",
                        "-jar",
                        JarServer.JAR.toString(),
                        "analyze",
                        trace.toString(),
                        "--json");
            }
            DumpAnalysis analysis = JsonMapper.shared().readValue(output, DumpAnalysis.class);
            if (analysis.leaks().size() != 1) {
                throw new IllegalStateException("The planted leak was not found in: " + name);
            }
            Arrays.sort(seconds);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %d MB | %.1f million | %.1f s |%n",
                    name,
                    Files.size(trace) / 1_000_000,
                    analysis.objects() / 1e6,
                    seconds[runs / 2]);
        }
    }

    /** A feed of items in maps, which share authors, and a destroyed Activity that is deeper than any item. */
    private List<byte[]> write(boolean entangled) {
        declareTypes();
        for (int i = 0; i < CLASSES; i++) {
            graph.type("com.example.feature.Class" + i, OBJECT, 16, "first", "second");
            statics("com.example.feature.Class" + i, Map.of("TAG", string()));
        }
        long thread = object(THREAD, 16, object("android.util.ArrayMap", 12, 0), 0);
        statics(THREAD, Map.of("sCurrentActivityThread", thread));
        long listener = object("android.app.Activity", 300);
        for (int depth = 0; depth < 12; depth++) {
            listener = object("com.example.Listener", 12, listener);
        }
        long[] authors = LongStream.range(0, 20_000).map(i -> string()).toArray();
        long[] pages = new long[PAGES];
        for (int page = 0; page < PAGES; page++) {
            long[] table = new long[ITEMS_PER_PAGE];
            for (int i = 0; i < ITEMS_PER_PAGE; i++) {
                long author = authors[random.nextInt(authors.length)];
                long item = object("com.example.Item", 40, string(), author, entangled ? listener : 0);
                int bucket = random.nextInt(table.length);
                table[bucket] = object("java.util.HashMap$Node", 24, string(), item, table[bucket]);
            }
            pages[page] = object("java.util.HashMap", 40, object(ARRAY, 12 + 4 * table.length, table));
        }
        long feed = object(ARRAY, 12 + 4 * PAGES, pages);
        statics("com.example.App", Map.of("feed", feed, "listener", entangled ? 0 : listener));
        return graph.packets();
    }

    private void declareTypes() {
        graph.type(OBJECT, null, 8);
        graph.type(ARRAY, OBJECT, 0);
        graph.type("java.lang.String", OBJECT, 0);
        graph.type("java.util.HashMap", OBJECT, 40, "table");
        graph.type("java.util.HashMap$Node", OBJECT, 24, "key", "value", "next");
        graph.type("android.util.ArrayMap", OBJECT, 12, "mArray");
        graph.type("android.app.Activity", OBJECT, 300);
        graph.type(THREAD, OBJECT, 16, "mActivities", "mServices");
        graph.type("com.example.Listener", OBJECT, 12, "delegate");
        graph.type("com.example.Item", OBJECT, 40, "title", "author", "listener");
    }

    private void statics(String className, Map<String, Long> fields) {
        graph.root(HeapRoot.Kind.STICKY_CLASS, graph.classObject(allocate(200), className, 200, fields));
    }

    private long string() {
        return object("java.lang.String", random.nextInt(24, 200));
    }

    private long object(String className, int bytes, long... references) {
        return graph.object(allocate(bytes), className, bytes, references);
    }

    /** ART's id for an object is its address divided by eight. */
    private long allocate(int bytes) {
        long id = nextId;
        nextId += (bytes + 7) / 8;
        return id;
    }
}
