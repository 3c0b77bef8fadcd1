package dev.headroom.sdk;

import java.io.File;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * What an app tells the SDK, once {@link HeadroomAndroid} or {@link HeadroomDesktop} has started it. Any thread may
 * call these methods. None throws or does I/O, and before the start they do nothing.
 */
public final class Headroom {
    private static volatile @Nullable Agent agent;

    private Headroom() {}

    /** Names what the user sees from now on. After the first call, the SDK no longer takes activities' names. */
    public static void screen(@Nullable String name) {
        Agent running = agent;
        if (running != null) {
            running.session.visibility.nameScreen(name);
        }
    }

    /** Sends LeakCanary's text: one leak trace, or a whole analysis. */
    public static void reportLeak(String text) {
        Agent running = agent;
        if (running != null) {
            running.reportLeak(text);
        }
    }

    /** Uploads a heap dump from where it lies, at a later launch if need be. The file stays the app's. */
    public static void uploadHeapDump(File dump) {
        upload(dump, false);
    }

    /** Like {@link #uploadHeapDump}, and deletes the file once the SDK has sent it or given up on it. */
    public static void uploadAndDeleteHeapDump(File dump) {
        upload(dump, true);
    }

    /** This session's id. Null until the SDK's own thread has drawn it, and in a session that sampling dropped. */
    public static @Nullable String sessionId() {
        Agent running = agent;
        return running == null ? null : running.session.id();
    }

    /**
     * Sends what has been recorded, unless the SDK is backing off, and waits for the answers.
     *
     * @return whether everything was answered in time. The rest stays in the spool
     */
    public static boolean flush(long timeoutMillis) {
        Agent running = agent;
        return running != null && running.flush(timeoutMillis);
    }

    /** Stops recording and sending, as when a user withdraws consent. What is unsent stays in the spool. */
    public static synchronized void stop() {
        Agent running = agent;
        agent = null;
        if (running != null) {
            running.stop();
        }
    }

    static synchronized void start(HeadroomOptions options, Callable<Platform> platform) {
        try {
            if (agent != null) {
                Log.warn("Already started. The second start is ignored.");
                return;
            }
            Agent started = new Agent(options.checkedCopy(), platform.call());
            started.start();
            agent = started;
        } catch (Throwable e) {
            Log.notStarted(e);
        }
    }

    private static void upload(File dump, boolean delete) {
        Agent running = agent;
        if (running != null) {
            running.uploadHeapDump(dump, delete);
        }
    }
}
