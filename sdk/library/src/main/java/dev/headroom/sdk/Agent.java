package dev.headroom.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The running SDK. One thread samples and writes to the spool, a second sends batches from it, and a third strips and
 * uploads heap dumps. So a slow network delays neither a reading nor the pressure listener, and a dump delays no batch.
 * The app's threads only leave requests.
 */
final class Agent {
    static final long FLUSH_BEFORE_END_MILLIS = 2_000;

    private static final int MAX_WAITING_TASKS = 64;
    private static final int MAX_LEAK_CHARS = 1 << 20;

    /** The server takes 4 MiB, the head included. */
    private static final int MAX_LEAK_BYTES = 4_000_000;

    private interface Task {
        void run() throws IOException;
    }

    final Session session;
    final Journal journal;
    final Worker sampling = new Worker("headroom-sampler", this::step);
    final Sender batches;
    final Sender dumps;
    private final CrashHandler crashHandler;
    private final Sampler sampler;
    private final Capture capture;
    private final Queue<Task> tasks = new ArrayBlockingQueue<>(MAX_WAITING_TASKS);
    private final AtomicBoolean sendWanted = new AtomicBoolean(true);
    private volatile boolean stopped;
    private @Nullable ProcessState lastState;
    private long nextSend;

    Agent(HeadroomOptions options, Platform platform, Attributes attributes) {
        Log.load();
        session = new Session(options, platform, attributes);
        journal = new Journal(session);
        dumps = Sender.ofDumps(session);
        batches = Sender.ofBatches(session, this::followWish);
        capture = Capture.of(session, sampling::wake);
        crashHandler = new CrashHandler(session, journal, this::sendOom, capture);
        sampler = new Sampler(session, journal, crashHandler);
    }

    /** No thread of this agent touches the spool while an earlier agent's {@link #erase} is at work. */
    void start(@Nullable Thread eraser) {
        tasks.add(session.spool::installId);
        tasks.add(() -> session.platform.begin(this));
        session.platform.attach(this);
        if (session.mayBeSampled()) {
            crashHandler.install();
        }
        batches.worker.startAfter(eraser);
        dumps.worker.startAfter(eraser);
        sampling.startAfter(eraser);
    }

    void stop() {
        crashHandler.uninstall();
        batches.stop();
        dumps.stop();
        stopped = true;
        sampling.wake();
    }

    /** Empties the spool of this stopped agent, once its last write is done. */
    void erase() {
        try {
            sampling.awaitEnd();
            session.spool.erase();
            capture.erase();
        } catch (Throwable e) {
            Log.failed(e);
        }
    }

    void shown(Object activity) {
        try {
            if (session.visibility.shown(activity)) {
                sampler.appeared();
            }
            sampling.wake();
        } catch (Throwable e) {
            Log.failed(e);
        }
    }

    /** A process in the background may be frozen or killed at any time, so it sends what it has. */
    void hidden(Object activity, boolean returning) {
        try {
            if (session.visibility.hidden(activity, returning)) {
                sampler.disappeared();
                sendWanted.set(true);
                sampling.wake();
            }
        } catch (Throwable e) {
            Log.failed(e);
        }
    }

    void nameScreen(@Nullable String name) {
        if (session.visibility.nameScreen(name)) {
            sampling.wake();
        }
    }

    void reportLeak(String text) {
        try {
            HeadroomOptions.require(text != null, "The leak text is null");
            long at = session.now();
            submit(() -> spoolLeak(at, text));
        } catch (Throwable e) {
            Log.failed(e);
        }
    }

    void uploadHeapDump(File dump, boolean delete) {
        try {
            HeadroomOptions.require(dump != null, "The heap dump is null");
            submit(() -> DumpRequest.spool(session, dump, delete));
        } catch (Throwable e) {
            Log.failed(e);
        }
    }

    boolean flush(long timeoutMillis) {
        long deadline = Worker.deadlineIn(timeoutMillis);
        return flushBatches(deadline) && dumps.catchUpBy(deadline);
    }

    /** A user whose app has died may never launch it again, so the OOM gets a moment to leave, before all else. */
    private void sendOom() {
        try {
            journal.release();
        } catch (IOException e) {
            Log.failed(e);
        }
        batches.hurry();
        flushBatches(Worker.deadlineIn(FLUSH_BEFORE_END_MILLIS));
    }

    private boolean flushBatches(long deadline) {
        sendWanted.set(true);
        return sampling.runBy(deadline) && batches.catchUpBy(deadline);
    }

    private void submit(Task task) {
        if (!tasks.offer(task)) {
            Log.warn("Reports come faster than they can be written. One is dropped.");
        }
        sampling.wake();
    }

    /** Each part is rescheduled before it runs, so that one which keeps failing does not starve the others. */
    long step() throws IOException {
        if (stopped) {
            journal.close();
            capture.stop();
            session.platform.detach();
            return Worker.DONE;
        }
        // Read first: whatever was asked for before this send is then part of it.
        boolean send = sendWanted.getAndSet(false);
        long now = session.platform.awakeMillis();
        if (send) {
            nextSend = now;
        }
        sampler.run(now);
        journal.noteAttributes();
        for (Task task = tasks.poll(); task != null; task = tasks.poll()) {
            task.run();
            wakeSenders();
        }
        if (session.state != lastState) {
            lastState = session.state;
            enterState(now);
        }
        boolean cached = session.state == ProcessState.CACHED;
        if (cached) {
            // Android 11 and 12 do not freeze a process that holds a file lock.
            journal.release();
        }
        if (now >= nextSend) {
            nextSend = cached ? Long.MAX_VALUE : now + session.options.sendIntervalMillis;
            try {
                journal.seal();
            } finally {
                wakeSenders();
            }
        }
        if (capture.run(now)) {
            dumps.worker.wake();
        }
        return Math.min(sampler.nextRun(), nextSend) - session.platform.awakeMillis();
    }

    /** A process sends once more as it becomes cached, and then not until it has work again. */
    private void enterState(long now) {
        if (session.state == ProcessState.CACHED) {
            nextSend = now;
            return;
        }
        nextSend = Math.min(nextSend, now + session.options.sendIntervalMillis);
        if (session.state != ProcessState.BACKGROUND) {
            // Doze and Data Saver cut off only apps that the user does not perceive, so earlier failures say nothing.
            batches.forgetFailures();
            dumps.forgetFailures();
        }
        wakeSenders();
    }

    private void followWish() {
        sampling.wake();
        dumps.worker.wake();
    }

    private void wakeSenders() {
        batches.worker.wake();
        dumps.worker.wake();
    }

    private void spoolLeak(long at, String text) throws IOException {
        if (!session.isSampled()) {
            return;
        }
        Line leak = Line.of(Line.LEAK)
                .number("at", at)
                .text("text", text, MAX_LEAK_CHARS)
                .end();
        if (text.length() > MAX_LEAK_CHARS || leak.size() > MAX_LEAK_BYTES) {
            Log.warn("A leak text of " + text.length() + " characters is too long. Report its traces one by one.");
        } else {
            session.spool.add(UUID.randomUUID(), Spool.BATCH, (session.head().toString() + leak).getBytes(UTF_8));
        }
    }
}
