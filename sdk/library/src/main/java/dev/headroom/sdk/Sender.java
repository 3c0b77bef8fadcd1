package dev.headroom.sdk;

import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** Empties the spool of one kind of file, whichever process or launch filled it. */
final class Sender implements Worker.Job {
    /** The wait of a sender that runs only when it is woken. */
    static final long UNTIL_WOKEN = Long.MAX_VALUE;

    final Worker worker;

    private final Session session;
    private final Server server;
    private final String suffix;
    private final Backoff backoff;

    /** In the order of their last failure. They go last, so that one which is never taken holds up no other. */
    private final Set<File> failed = new LinkedHashSet<>();

    private final AtomicBoolean forgetWanted = new AtomicBoolean();
    private final AtomicBoolean hurryWanted = new AtomicBoolean();
    private volatile boolean caughtUp;
    private volatile boolean stopped;

    private Sender(Session session, String suffix, String threadName, long firstWaitMillis) {
        this.session = session;
        this.suffix = suffix;
        server = new Server(session.options);
        backoff = new Backoff(firstWaitMillis);
        worker = new Worker(threadName, this);
    }

    static Sender ofBatches(Session session) {
        return new Sender(session, Spool.BATCH, "headroom-sender", 2_000);
    }

    static Sender ofDumps(Session session) {
        return new Sender(session, Spool.DUMP, "headroom-uploader", 30_000);
    }

    /** Whether the last run left nothing to try again. */
    boolean caughtUp() {
        return caughtUp;
    }

    /** Sends now, unless it is backing off, and tells whether all was answered by a {@code nanoTime} deadline. */
    boolean catchUpBy(long deadline) {
        return worker.runBy(deadline) && caughtUp;
    }

    /** The next run does not back off, unless the server has asked for that. */
    void forgetFailures() {
        forgetWanted.set(true);
    }

    /** Turns to the newest files as soon as the request under way has ended. */
    void hurry() {
        forgetFailures();
        hurryWanted.set(true);
        worker.wake();
    }

    void stop() {
        stopped = true;
        server.cancel();
        worker.wake();
    }

    /** A cached process sets no timer for another attempt, which would wake the radio for an app that nobody uses. */
    @Override
    public long run() {
        if (stopped) {
            return Worker.DONE;
        }
        boolean newestFirst = hurryWanted.getAndSet(false);
        if (forgetWanted.getAndSet(false)) {
            backoff.forgetFailures();
        }
        long wait = backoff.remainingMillis(session.now());
        if (wait <= 0) {
            wait = drain(newestFirst);
        }
        caughtUp = wait == UNTIL_WOKEN;
        return session.state == ProcessState.CACHED ? UNTIL_WOKEN : wait;
    }

    /** Returns the milliseconds until it should try again. */
    private long drain(boolean newestFirst) {
        try {
            session.platform.tagSocketsOfThisThread();
            for (File file : waitingFiles(newestFirst)) {
                if (stopped || hurryWanted.get()) {
                    return 0;
                }
                failed.remove(file);
                failed.add(file);
                send(file);
                failed.remove(file);
            }
            backoff.forgetFailures();
            return UNTIL_WOKEN;
        } catch (IOException | RuntimeException e) {
            if (backoff.failures() == 0 && !stopped) {
                Log.warn("Could not send, and will try again: " + e);
            }
            return backoff.fail(session.now(), e instanceof Server.NotNow ? ((Server.NotNow) e).retryAfterMillis : 0);
        }
    }

    private List<File> waitingFiles(boolean newestFirst) throws IOException {
        List<File> files = session.spool.list(suffix);
        failed.retainAll(files);
        if (newestFirst) {
            Collections.reverse(files);
        } else {
            files.removeAll(failed);
            files.addAll(failed);
        }
        return files;
    }

    private void send(File file) throws IOException {
        try (SpoolFile held = SpoolFile.claim(file)) {
            if (held == null) {
                return;
            }
            if (suffix.equals(Spool.DUMP)) {
                DumpUpload.send(held, server);
            } else {
                sendBatch(held);
            }
            held.discard();
        }
    }

    private void sendBatch(SpoolFile file) throws IOException {
        Batch batch = new Batch(file.read());
        if (batch.isWorthSending()) {
            // The server corrects a batch's times by sentAt, which therefore comes from the same clock where it can.
            long sentAt = batch.belongsTo(session.id()) ? session.now() : session.platform.wallMillis();
            server.postBatch(batch.toJson(Spool.idOf(file.path), sentAt));
        }
    }
}
