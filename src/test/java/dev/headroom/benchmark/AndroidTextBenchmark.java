package dev.headroom.benchmark;

import dev.headroom.android.LogProcess;
import dev.headroom.android.LogTimes;
import dev.headroom.android.LogcatListener;
import dev.headroom.android.LogcatReader;
import dev.headroom.android.MappingSplitter;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.Oom;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.IntFunction;

/** Reads simulated logs and mappings of 200 MB each, and prints the reading thread's CPU time. */
public final class AndroidTextBenchmark implements LogcatListener {
    private static final long BYTES = 200_000_000;
    private static final String GC =
            "Background young concurrent copying GC freed 528863(22MB) AllocSpace objects, 2(104KB) LOS"
                    + " objects, 3% free, 185MB/203MB, paused 412us,1.250ms total 102.692ms";
    private static final String NOISE = "Displayed the feed for request 4711 after 312 ms, 24 items from the cache";

    private static final String CRASH = "FATAL EXCEPTION: main\njava.lang.OutOfMemoryError: Java heap space"
            + "\n\tat com.example.shop.FeedAdapter.onBindViewHolder(FeedAdapter.java:120)".repeat(30);

    private long events;

    private AndroidTextBenchmark() {}

    public static void main(String[] args) throws Exception {
        Path file = Files.createTempFile("headroom-benchmark", ".txt");
        try {
            String threadtime = "03-22 14:09:12.173  4711  4720 I m.example.shop: ";
            String studio =
                    "2025-03-22 14:09:12.173  4711-4720  m.example.shop          com.example.shop                     I  ";
            String json =
                    "{\"header\": {\"logLevel\": \"INFO\", \"pid\": 4711, \"tid\": 4720, \"processName\": \"com.example.shop\","
                            + " \"tag\": \"shop\", \"timestamp\": {\"seconds\": 1742652552, \"nanos\": 0}}, \"message\": \"";
            log(file, "threadtime, 1% GC lines", "", i -> threadtime + (i % 100 == 0 ? GC : NOISE), "");
            log(file, "threadtime, only GC lines", "", i -> threadtime + GC, "");
            log(file, "brief, 1% GC lines", "", i -> "I/m.example.shop( 4711): " + (i % 100 == 0 ? GC : NOISE), "");
            log(file, "Android Studio, 1% GC lines", "", i -> studio + (i % 100 == 0 ? GC : NOISE), "");
            log(file, "no prefix, 1% GC lines", "", i -> i % 100 == 0 ? GC : NOISE, "");
            log(
                    file,
                    ".logcat export, 1% GC lines",
                    "{\"logcatMessages\": [",
                    i -> json + (i % 100 == 0 ? GC : NOISE) + "\"},",
                    "{}]}");
            log(
                    file,
                    "threadtime, only crashes",
                    "",
                    i -> CRASH.replaceAll("(?m)^", threadtime.replace("4711", "" + i % 30_000)),
                    "");
            write(file, "", AndroidTextBenchmark::mappedClass, "");
            time("mapping", file, in -> MappingSplitter.split(in, section -> {}) + " classes");
        } finally {
            Files.delete(file);
        }
    }

    static String mappedClass(int i) {
        return "com.example.shop.feature.Screen" + i + " -> p" + i / 26 + "." + (char) ('a' + i % 26) + ":\n"
                + "    android.content.Context context -> a"
                + "\n    10:12:void com.example.shop.Binder.bind(android.view.View,int):100:102 -> b".repeat(15);
    }

    private static void log(Path file, String name, String head, IntFunction<String> line, String tail)
            throws IOException {
        write(file, head, line, tail);
        var listener = new AndroidTextBenchmark();
        time(
                name,
                file,
                in -> LogcatReader.read(in, LogTimes.defaults(Instant.now()), listener)
                                .linesSkipped() + " lines skipped, " + listener.events + " events");
    }

    private static void write(Path file, String head, IntFunction<String> line, String tail) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(head);
            long written = 0;
            for (int i = 0; written < BYTES; i++) {
                String text = line.apply(i) + "\n";
                out.write(text);
                written += text.length();
            }
            out.write(tail);
        }
    }

    private interface Job {
        String read(InputStream in) throws IOException;
    }

    private static void time(String name, Path file, Job job) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            String result = job.read(in);
            long nanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start;
            System.out.printf("%-30s %4d MB/s  %s%n", name, Files.size(file) * 1000 / nanos, result);
        }
    }

    @Override
    public void gc(int process, GcEvent event) {
        events++;
    }

    @Override
    public void oom(int process, Oom oom) {
        events++;
    }

    @Override
    public void leaks(int process, LeakAnalysis analysis) {
        events++;
    }

    @Override
    public void ended(LogProcess process) {}
}
