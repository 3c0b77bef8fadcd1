package dev.headroom.benchmark;

import dev.headroom.apps.App;
import dev.headroom.art.OomMessages;
import dev.headroom.demo.SimulatedTexts;
import dev.headroom.ingest.Funnel;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.rollup.Sealer;
import dev.headroom.telemetry.Batch;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.Exit;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.telemetry.Oom;
import dev.headroom.telemetry.Session;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestServer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Simulated sessions as phones send them, stored through the ingest funnel as of their own time.
 *
 * <p>A fleet with hundreds of thousands of OOMs a month has too many healthy sessions to store in a benchmark. So far
 * more of these sessions die than of any real app's. Each has a leak analysis, and half of those find a leak.
 */
final class History {
    private static final double OOM_SHARE = 0.4;
    private static final double KILLED_SHARE = 0.04;

    private static final int INSTALLS = 300_000;
    private static final int BUGS = 60;
    private static final int IN_FLIGHT = 1000;
    private static final long SESSION_MILLIS = PhoneSessions.BATCHES * PhoneSessions.BATCH_MILLIS + 60_000;

    // ApplicationExitInfo's numbers.
    private static final int LOW_MEMORY = 3;
    private static final int CRASH = 4;
    private static final int USER_REQUESTED = 10;
    private static final int FOREGROUND = 100;
    private static final int CACHED = 400;

    private final TestServer server;
    private final App app;
    private final int sessions;
    private final long spanMillis;
    private final long end = System.currentTimeMillis() - SESSION_MILLIS;
    private final List<LeakTrace> traces = IntStream.range(0, BUGS)
            .mapToObj(i -> LeakCanaryText.parse(SimulatedTexts.Bug.CART_SINGLETON
                            .trace(1_000_000)
                            .replace("CartBadge", "Badge" + (char) ('A' + i / 26) + (char) ('a' + i % 26)))
                    .get(0))
            .toList();

    /** So many sessions, spread evenly over the span that ends now. */
    History(TestServer server, TestApp app, int sessions, Duration span) {
        this.server = server;
        this.app = server.stored(app);
        this.sessions = sessions;
        spanMillis = span.toMillis();
    }

    /** Stores the sessions whose numbers are chosen, and seals their rollups as a service would have by now. */
    void store(IntPredicate chosen) {
        Funnel funnel = server.bean(Funnel.class);
        Deque<CompletableFuture<Boolean>> posted = new ArrayDeque<>();
        IntStream.range(0, sessions).filter(chosen).mapToObj(this::batch).forEach(batch -> {
            posted.add(funnel.submit(app, batch, batch.session().startedAt() + SESSION_MILLIS));
            if (posted.size() > IN_FLIGHT) {
                posted.remove().join();
            }
        });
        posted.forEach(CompletableFuture::join);
        server.rollUp();
        server.bean(Sealer.class).sealAll(app);
    }

    /** A whole session in one batch, which is quicker to store than the phone's several. */
    private Batch batch(int number) {
        var random = new Random(number * 0x9E3779B97F4A7C15L);
        long start = end - spanMillis + spanMillis * number / sessions;
        long ended = start + SESSION_MILLIS;
        Session session =
                PhoneSessions.session(new UUID(random.nextLong(), number).toString(), start, INSTALLS, random);
        Events events = Events.collector();
        PhoneSessions.batches(session, random).forEach(events.heapSnapshots()::addAll);
        events.gcEvents().addAll(Workload.events(10, start, random).gcEvents());

        double fate = random.nextDouble();
        if (fate < OOM_SHARE) {
            String screen = events.heapSnapshots()
                    .get(events.heapSnapshots().size() - 1)
                    .screen();
            events.ooms().add(oom(ended, screen, random));
            events.exits().add(new Exit(ended, CRASH, 0, FOREGROUND, null));
        } else if (fate < OOM_SHARE + KILLED_SHARE) {
            events.exits().add(new Exit(ended, LOW_MEMORY, 0, FOREGROUND, null));
        } else {
            events.exits().add(new Exit(ended, random.nextBoolean() ? LOW_MEMORY : USER_REQUESTED, 0, CACHED, null));
        }

        LeakTrace trace = traces.get((int) (BUGS * Math.pow(random.nextDouble(), 3)));
        events.leakAnalyses().add(new LeakAnalysis(ended, random.nextBoolean() ? List.of() : List.of(trace)));
        return new Batch("whole", session, events);
    }

    private static Oom oom(long at, String screen, Random random) {
        String message = random.nextInt(5) == 0 ? "unable to create native thread" : "Java heap space";
        String frame = "\n\tat com.example.Worker.run" + (char) ('a' + random.nextInt(8)) + "(Worker.java:9)";
        return OomMessages.parse(
                at, message, "java.lang.OutOfMemoryError: " + message + frame.repeat(20), true, screen);
    }
}
