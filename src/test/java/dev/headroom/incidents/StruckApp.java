package dev.headroom.incidents;

import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A small simulated app with one plain incident: for five hours, every session of one maker on API 34 has died. */
public final class StruckApp {
    public static final String MAKER = "<b>Acme & Co";
    public static final int DEATHS = 30;

    private static TestApp shared;
    private static Instant since;

    private StruckApp() {}

    public static synchronized TestApp shared() {
        if (shared == null) {
            since = Instant.now().truncatedTo(ChronoUnit.HOURS).minus(Duration.ofHours(5));
            shared = create(List.of());
        }
        return shared;
    }

    /** Another such app, in whose slice one phone also died 40 times in an hour of the day before. */
    public static TestApp withACrashLoop() {
        shared();
        return create(IntStream.range(0, 40)
                .mapToObj(i -> session(-20, 1000 + 4 * i)
                        .set("device.installId", "looping")
                        .oom())
                .toList());
    }

    private static TestApp create(List<TestBatch> more) {
        TestApp app = TestServer.shared().newApp();
        List<TestBatch> batches = new ArrayList<>(more);
        for (int hour = -48; hour < 5; hour++) {
            for (int i = 0; i < (hour < 0 ? 12 : 24); i++) {
                batches.add(session(hour, i));
            }
        }
        // Neither a debug build nor an earlier death belongs to it.
        batches.add(session(1, 100).set("app.environment", "debug"));
        batches.add(session(-30, 100).oom());
        app.storeAll(batches);
        TestServer.shared().rollUp();
        return app;
    }

    static synchronized Instant since() {
        shared();
        return since;
    }

    private static TestBatch session(int hour, int number) {
        boolean struck = hour >= 0 && number % 4 == 0;
        var batch = new TestBatch((struck ? "struck" : "s") + hour + "." + number)
                .startedAt(since.plus(Duration.ofHours(hour)).toEpochMilli() + number)
                .set("device.manufacturer", number % 2 == 0 ? MAKER : "Bolt")
                .set("device.apiLevel", number % 4 < 2 ? 34 : 33);
        if (!struck) {
            return batch;
        }
        return number % 8 == 0 ? batch.oom() : batch.killed();
    }
}
