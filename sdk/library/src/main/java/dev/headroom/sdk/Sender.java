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

    /** What is done with the files of one kind. */
    interface Delivery {
        /** Runs before the files are sent, and also while none may be. */
        void prepare(Server server) throws IOException;

        /**
         * Returns true once the file is settled, one way or the other, and false if it has to wait. Throws to back off.
         */
        boolean send(SpoolFile file, Server server) throws IOException;
    }

    final Worker worker;

    private final Session session;
    private final Server server;
    private final String suffix;
    private final Delivery delivery;
    private final Backoff backoff;

    /** In the order of their last failure. They go last, so that one which is never taken holds up no other. */
    private final Set<File> failed = new LinkedHashSet<>();

    private final AtomicBoolean forgetWanted = new AtomicBoolean();
    private final AtomicBoolean hurryWanted = new AtomicBoolean();
    private boolean anyWaits;
    private volatile boolean caughtUp;
    private volatile boolean stopped;

    private Sender(Session session, String suffix, Delivery delivery, String threadName, long firstWaitMillis) {
        this.session = session;
        this.suffix = suffix;
        this.delivery = delivery;
        server = new Server(session.options);
        backoff = new Backoff(firstWaitMillis);
        worker = new Worker(threadName, this);
    }

    static Sender ofBatches(Session session, Runnable onInstructions) {
        return new Sender(session, Spool.BATCH, new BatchDelivery(session, onInstructions), "headroom-sender", 2_000);
    }

    static Sender ofDumps(Session session) {
        return new Sender(session, Spool.DUMP, new DumpDelivery(session), "headroom-uploader", 30_000);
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
        session.platform.tagSocketsOfThisThread();
        try {
            delivery.prepare(server);
        } catch (IOException e) {
            Log.failed(e);
        }
        anyWaits = false;
        long wait = backoff.remainingMillis(session.now());
        if (wait <= 0) {
            wait = drain(newestFirst);
        }
        caughtUp = wait == UNTIL_WOKEN && !anyWaits;
        return session.state == ProcessState.CACHED ? UNTIL_WOKEN : wait;
    }

    /** Returns the milliseconds until it should try again. */
    private long drain(boolean newestFirst) {
        try {
            for (File file : waitingFiles(newestFirst)) {
                if (stopped || hurryWanted.get()) {
                    return 0;
                }
                if (!session.instructions.enabled()) {
                    break;
                }
                failed.remove(file);
                failed.add(file);
                anyWaits |= !send(file);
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

    /** Returns whether the file is off this sender's hands. */
    private boolean send(File file) throws IOException {
        try (SpoolFile held = SpoolFile.claim(file)) {
            if (held == null) {
                return true;
            }
            boolean settled = delivery.send(held, server);
            if (settled) {
                held.discard();
            }
            return settled;
        }
    }
}
