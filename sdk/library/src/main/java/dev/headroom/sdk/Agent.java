package dev.headroom.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The running SDK. One thread samples and writes to the spool; a second sends from it, so that a slow network delays
 * neither a reading nor the pressure listener. The app's threads only leave requests.
 */
final class Agent {
    private static final int MAX_WAITING_TASKS = 64;
    private static final int MAX_LEAK_CHARS = 1 << 20;

    /** The server takes 4 MiB, the head included. */
    private static final int MAX_LEAK_BYTES = 4_000_000;

    private static final long FLUSH_BEFORE_END_MILLIS = 2_000;

    private interface Task {
        void run() throws IOException;
    }

    final Session session;
    final Journal journal;
    final Worker sampling = new Worker("headroom-sampler", this::step);
    private final CrashHandler crashHandler;
    private final Sender sender;
    private final Worker sending;
    private final PressureMark pressure;
    private final Line snapshot = new Line(1024);
    private final Queue<Task> tasks = new ArrayBlockingQueue<>(MAX_WAITING_TASKS);
    private final AtomicBoolean snapshotWanted = new AtomicBoolean(true);
    private final AtomicBoolean sendWanted = new AtomicBoolean(true);
    private volatile boolean stopped;
    private long nextSnapshot;
    private long nextSend;

    Agent(HeadroomOptions options, Platform platform) {
        Log.load();
        session = new Session(options, platform);
        journal = new Journal(session);
        sender = new Sender(session);
        sending = new Worker("headroom-sender", sender);
        pressure = new PressureMark(options.pressureMark, session.growthLimitBytes);
        crashHandler = new CrashHandler(session, journal, this::flushBeforeEnd);
    }

    void start() {
        tasks.add(() -> session.platform.begin(this));
        session.platform.attach(this);
        if (session.sampled) {
            crashHandler.install();
        }
        sending.start();
        sampling.start();
    }

    void stop() {
        crashHandler.uninstall();
        sender.stop();
        stopped = true;
        sampling.wake();
        sending.wake();
    }

    /** Takes a snapshot on reaching the foreground, so that even a short visit marks the session. */
    void shown(Object activity) {
        try {
            if (session.visibility.shown(activity)) {
                snapshotWanted.set(true);
                sampling.wake();
            }
        } catch (Throwable e) {
            Log.failed(e);
        }
    }

    /** A process in the background may be frozen or killed at any time, so it sends what it has. */
    void hidden(Object activity, boolean returning) {
        try {
            if (session.visibility.hidden(activity, returning)) {
                snapshotWanted.set(true);
                sendWanted.set(true);
                sampling.wake();
            }
        } catch (Throwable e) {
            Log.failed(e);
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
            submit(() -> DumpUpload.spool(session, dump, delete));
        } catch (Throwable e) {
            Log.failed(e);
        }
    }

    boolean flush(long timeoutMillis) {
        try {
            long deadline = Worker.deadlineIn(timeoutMillis);
            sendWanted.set(true);
            return sampling.runBy(deadline) && sending.runBy(deadline) && sender.caughtUp();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** A user whose app has died may never launch it again, so the last batch gets a moment to leave. */
    void flushBeforeEnd() {
        flush(FLUSH_BEFORE_END_MILLIS);
    }

    private void submit(Task task) {
        if (!tasks.offer(task)) {
            Log.warn("Reports come faster than they can be written. One is dropped.");
        }
        sampling.wake();
    }

    /** Each part is rescheduled before it runs, so that one which keeps failing does not starve the others. */
    private long step() throws IOException {
        if (stopped) {
            session.platform.detach();
            journal.close();
            return Worker.DONE;
        }
        // Read first: whatever was asked for before this send is then part of it.
        boolean send = sendWanted.getAndSet(false);
        long now = session.now();
        if (send) {
            nextSend = now;
        }
        if (snapshotWanted.getAndSet(false) || now >= nextSnapshot) {
            nextSnapshot = now + session.options.snapshotIntervalMillis;
            sample();
        }
        for (Task task = tasks.poll(); task != null; task = tasks.poll()) {
            task.run();
            sending.wake();
        }
        if (now >= nextSend) {
            nextSend = now + session.options.sendIntervalMillis;
            try {
                journal.seal();
            } finally {
                sending.wake();
            }
        }
        return Math.min(nextSnapshot, nextSend) - session.now();
    }

    /** The listener is called in every session and even on a full disk: the app's behaviour depends on it. */
    private void sample() throws IOException {
        long usedBytes = session.platform.usedBytes();
        try {
            if (session.sampled) {
                crashHandler.prepare();
                session.platform.addReadings(session.beginSnapshot(snapshot, usedBytes));
                journal.append(snapshot.end());
            }
        } finally {
            HeadroomOptions.PressureListener listener = session.options.pressureListener;
            if (listener != null && pressure.crossedBy(usedBytes)) {
                listener.onPressure(usedBytes, session.growthLimitBytes);
            }
        }
    }

    private void spoolLeak(long at, String text) throws IOException {
        if (!session.sampled) {
            return;
        }
        Line leak = Line.of(Line.LEAK)
                .number("at", at)
                .text("text", text, MAX_LEAK_CHARS)
                .end();
        if (text.length() > MAX_LEAK_CHARS || leak.size() > MAX_LEAK_BYTES) {
            Log.warn("A leak text of " + text.length() + " characters is too long. Report its traces one by one.");
        } else {
            session.spool.add(UUID.randomUUID(), Spool.BATCH, (session.head() + leak).getBytes(UTF_8));
        }
    }
}
