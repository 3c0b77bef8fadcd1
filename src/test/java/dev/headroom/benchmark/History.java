package dev.headroom.benchmark;

import dev.headroom.apps.App;
import dev.headroom.apps.Apps;
import dev.headroom.art.OomMessages;
import dev.headroom.demo.SimulatedTexts;
import dev.headroom.ingest.Funnel;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.telemetry.Batch;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.LeakTrace;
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

/** Simulated sessions, by default of thirty days, with 100 events each, stored through the ingest funnel as of their own time. */
final class History {
    private static final int EVENTS_A_SESSION = 100;
    private static final long SESSION_MILLIS = 660_000;
    private static final int IN_FLIGHT = 1000;
    private static final int BUGS = 60;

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

    History(TestServer server, TestApp app, int sessions) {
        this(server, app, sessions, Duration.ofDays(30).minusHours(1));
    }

    History(TestServer server, TestApp app, int sessions, Duration span) {
        spanMillis = span.toMillis();
        this.server = server;
        this.app = server.bean(Apps.class).get(app.id());
        this.sessions = sessions;
    }

    /** Stores the sessions whose numbers are chosen, each in so many batches. */
    void store(IntPredicate chosen, int batches) {
        Funnel funnel = server.bean(Funnel.class);
        Deque<CompletableFuture<Boolean>> posted = new ArrayDeque<>();
        IntStream.range(0, sessions).filter(chosen).forEach(number -> {
            var random = new Random(number * 0x9E3779B97F4A7C15L);
            long start = end - spanMillis + spanMillis * number / sessions;
            Session session = Workload.session(new UUID(random.nextLong(), number).toString(), start, random);
            for (int i = 0; i < batches; i++) {
                Events events =
                        Workload.events(EVENTS_A_SESSION / batches, start + SESSION_MILLIS * i / batches, random);
                if (i == batches - 1) {
                    addReports(events, start + SESSION_MILLIS, random);
                }
                posted.add(funnel.submit(app, new Batch("b" + i, session, events), start + SESSION_MILLIS));
                if (posted.size() > IN_FLIGHT) {
                    posted.remove().join();
                }
            }
        });
        posted.forEach(CompletableFuture::join);
        server.rollUp();
    }

    /** Two sessions in a hundred die. Five have a leak analysis, half of them clean. */
    private void addReports(Events events, long at, Random random) {
        if (random.nextInt(50) == 0) {
            String message = random.nextInt(5) == 0 ? "unable to create native thread" : "Java heap space";
            String stack = "java.lang.OutOfMemoryError: " + message
                    + ("\n\tat com.example.Worker.run" + (char) ('a' + random.nextInt(8)) + "(Worker.java:9)")
                            .repeat(20);
            events.ooms()
                    .add(OomMessages.parse(
                            at,
                            message,
                            stack,
                            true,
                            events.heapSnapshots().get(0).screen()));
        }
        if (random.nextInt(20) == 0) {
            events.leakAnalyses()
                    .add(new LeakAnalysis(
                            at,
                            random.nextBoolean()
                                    ? List.of()
                                    : List.of(traces.get((int) (BUGS * Math.pow(random.nextDouble(), 3))))));
        }
    }
}
