package dev.headroom.sdk;

import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.List;

/** Empties the spool, whichever process or launch filled it. */
final class Sender implements Worker.Job {
    private final Session session;
    private final Server server;

    // Apart, because a server that is too busy for dumps may well take batches.
    private final Backoff batches = new Backoff(2_000);
    private final Backoff dumps = new Backoff(30_000);

    private volatile boolean caughtUp;
    private volatile boolean stopped;

    Sender(Session session) {
        this.session = session;
        server = new Server(session.options);
    }

    /** Whether the last run left nothing to try again. */
    boolean caughtUp() {
        return caughtUp;
    }

    void stop() {
        stopped = true;
    }

    @Override
    public long run() {
        long wait = Math.min(drain(Spool.BATCH, batches), drain(Spool.DUMP, dumps));
        caughtUp = wait == Long.MAX_VALUE;
        return stopped ? Worker.DONE : wait;
    }

    /** Returns the milliseconds until it should try again. */
    private long drain(String suffix, Backoff backoff) {
        long wait = backoff.remainingMillis(session.now());
        if (wait > 0) {
            return wait;
        }
        try {
            List<File> files = session.spool.list(suffix);
            // Each retry starts at another file, so one that the server chokes on does not hold up the rest.
            Collections.rotate(files, -backoff.failures());
            for (File file : files) {
                if (!stopped) {
                    send(file);
                }
            }
            backoff.reset();
            return Long.MAX_VALUE;
        } catch (IOException | RuntimeException e) {
            if (backoff.failures() == 0) {
                Log.warn("Could not send, and will try again: " + e);
            }
            return backoff.fail(session.now(), e instanceof Server.NotNow ? ((Server.NotNow) e).retryAfterMillis : 0);
        }
    }

    private void send(File file) throws IOException {
        try (SpoolFile held = SpoolFile.claim(file)) {
            if (held == null) {
                return;
            }
            if (file.getName().endsWith(Spool.DUMP)) {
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
            long sentAt = batch.belongsTo(session.id()) ? session.now() : System.currentTimeMillis();
            server.postBatch(batch.toJson(Spool.idOf(file.path), sentAt));
        }
    }
}
