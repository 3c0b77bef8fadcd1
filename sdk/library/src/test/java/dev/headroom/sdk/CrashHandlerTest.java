package dev.headroom.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CrashHandlerTest extends SdkFixture {
    private final List<Throwable> passedOn = new CopyOnWriteArrayList<>();

    @SuppressWarnings("UnnecessaryLambda") // Its identity is checked.
    private final Thread.UncaughtExceptionHandler previous = (thread, error) -> passedOn.add(error);

    @BeforeEach
    void installAHandler() {
        Thread.setDefaultUncaughtExceptionHandler(previous);
    }

    @AfterEach
    void removeIt() {
        Headroom.stop();
        assertThat(Thread.getDefaultUncaughtExceptionHandler()).isSameAs(previous);
        Thread.setDefaultUncaughtExceptionHandler(null);
    }

    @Test
    void recordsOneDeathWithinTheServersLimits() {
        start();
        Throwable first = new OutOfMemoryError("é".repeat(70_000));
        Throwable second = new OutOfMemoryError("second");
        crash(first);
        crash(second);
        flush();

        assertThat(server.events("ooms")).singleElement().satisfies(oom -> {
            assertThat(oom.get("message").asString()).isEqualTo("é".repeat(4_096));
            assertThat(oom.get("stackTrace").asString()).hasSize(65_536);
        });
        assertThat(passedOn).containsExactly(first, second);
    }

    @Test
    void anOomLeavesBeforeABacklogDespiteABackOffAndAHangingUpload() throws IOException {
        server.down = true;
        server.dumpGate = new CountDownLatch(1);
        start();
        Headroom.uploadHeapDump(
                TestHprof.withASecret().writeTo(folder.resolve("dump.hprof")).toFile());
        for (int failures = 0; failures < 3; failures++) {
            platform.clock.addAndGet(Backoff.MAX_MILLIS);
            assertThat(Headroom.flush(20_000)).isFalse();
        }
        server.down = false;
        Headroom.attribute("checkout", "B");
        crash(new OutOfMemoryError("full"));

        // The clock stands still, so the back-off would never end by itself.
        await().until(() -> !server.events("ooms").isEmpty());
        await().until(() -> server.batches().toString().contains("checkout"));
        assertThat(server.batches().subList(0, 2)).anyMatch(batch -> batch.has("ooms"));
    }

    @Test
    void onlyPassesOnOtherErrorsEvenWithACycleOfCauses() {
        start();
        Throwable inner = new IllegalStateException();
        Throwable outer = new IllegalArgumentException(inner);
        inner.initCause(outer);
        crash(outer);
        flush();

        assertThat(server.events("ooms")).isEmpty();
        assertThat(passedOn).containsExactly(outer);
    }

    @Test
    void countsASessionThatCrashesBeforeItsFirstSnapshot() throws IOException {
        for (Throwable error : List.of(new OutOfMemoryError("early"), new IllegalStateException())) {
            Session session = session();
            Journal journal = new Journal(session);
            CrashHandler handler = new CrashHandler(session, journal, () -> {}, new PlainCapture(session));
            handler.install();
            crash(error);
            handler.uninstall();
            journal.close();
        }
        send(session());

        assertThat(server.batches()).hasSize(2);
        assertThat(server.events("ooms")).hasSize(1);
    }

    @Test
    void needsNoMemoryButForTheStackTrace() throws IOException {
        OutOfMemoryError noRoom = new OutOfMemoryError("é".repeat(5_000));
        Throwable unprintable = new RuntimeException(noRoom) {
            @Override
            public void printStackTrace(PrintWriter out) {
                throw noRoom;
            }
        };
        Session session = session();
        session.state = ProcessState.FOREGROUND;
        session.visibility.nameScreen("é".repeat(200));
        Journal journal = new Journal(session);
        journal.open();
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {});
        CrashHandler handler = new CrashHandler(session, journal, () -> {}, new PlainCapture(session));
        handler.install();
        handler.prepare();
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();

        long before = threads.getCurrentThreadAllocatedBytes();
        crash(unprintable);
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;

        Thread.setDefaultUncaughtExceptionHandler(previous);
        journal.close();
        send(session);
        assertThat(allocated).as("bytes, for the two empty writers").isLessThan(1_000);
        assertThat(server.events("ooms").get(0).propertyNames()).containsExactly("at", "fatal", "screen", "message");
    }

    private static void crash(Throwable error) {
        Thread.getDefaultUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), error);
    }
}
