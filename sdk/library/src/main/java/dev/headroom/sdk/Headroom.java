package dev.headroom.sdk;

import java.io.File;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * What an app tells the SDK, once {@link HeadroomAndroid} or {@link HeadroomDesktop} has started it. Any thread may
 * call these methods. None throws or does I/O, and before the start only {@link #attribute} has an effect.
 */
public final class Headroom {
    private static volatile @Nullable Agent agent;

    /** The running agent, or else the one that ran last. */
    private static volatile @Nullable Agent lastAgent;

    /** Those of the running session, or else of the next. */
    private static volatile Attributes attributes = new Attributes();

    private static @Nullable Thread eraser;

    private Headroom() {}

    /** Names what the user sees from now on. After the first call, the SDK no longer takes activities' names. */
    public static void screen(@Nullable String name) {
        Agent running = agent;
        if (running != null) {
            running.nameScreen(name);
        }
    }

    /**
     * Gives the session a fact of the app's own, such as its arm of an experiment, before or after the start. A session
     * has up to 16 keys, and a key keeps its first value. What breaks a limit is ignored with a warning.
     *
     * @param key 1 to 40 of the characters {@code A-Z a-z 0-9 _ . -}
     * @param value 1 to 64 characters
     */
    public static void attribute(String key, String value) {
        try {
            boolean added = attributes.add(key, value);
            Agent running = agent;
            if (added && running != null) {
                running.sampling.wake();
            }
        } catch (Throwable e) {
            Log.failed(e);
        }
    }

    /** Sends LeakCanary's text: one leak trace, or a whole analysis. */
    public static void reportLeak(String text) {
        Agent running = agent;
        if (running != null) {
            running.reportLeak(text);
        }
    }

    /**
     * Uploads a copy of a heap dump that is stripped of the app's data, over an unmetered network and at a later launch
     * if need be. On Android it needs the permission {@code ACCESS_NETWORK_STATE}. The file stays the app's.
     */
    public static void uploadHeapDump(File dump) {
        upload(dump, false);
    }

    /** Like {@link #uploadHeapDump}, and deletes the file once the SDK has stripped it or given up on it. */
    public static void uploadAndDeleteHeapDump(File dump) {
        upload(dump, true);
    }

    /** This session's id. Null until the SDK's own thread has drawn it, and in a session that sampling dropped. */
    public static @Nullable String sessionId() {
        Agent running = agent;
        return running == null ? null : running.session.id();
    }

    /**
     * The id under which the server keeps this install's data, and can delete it. Null until the SDK's own thread has
     * read it, in the first moments after the start. It stays known after {@link #stop} and {@link #stopAndErase}.
     */
    public static @Nullable String installId() {
        Agent last = lastAgent;
        return last == null ? null : last.session.spool.knownInstallId();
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

    /** Ends this process's session, and forgets its attributes. What is unsent stays in the spool. */
    public static synchronized void stop() {
        Agent running = agent;
        agent = null;
        if (running != null) {
            attributes = new Attributes();
            running.stop();
        }
    }

    /**
     * For a user who withdraws consent: stops, and deletes what is unsent, captured heaps and the install id, on a
     * thread of its own. The app's other processes that are running send nothing more. The SDK must have been started
     * in this process, or it does not know its folder.
     */
    public static synchronized void stopAndErase() {
        try {
            stop();
            Agent last = lastAgent;
            if (last == null) {
                Log.warn("Nothing is erased, because the SDK was never started.");
                return;
            }
            eraser = new Thread(last::erase, "headroom-eraser");
            eraser.start();
        } catch (Throwable e) {
            Log.failed(e);
        }
    }

    static synchronized void start(HeadroomOptions options, Callable<Platform> platform) {
        try {
            if (agent != null) {
                Log.warn("Already started. The second start is ignored.");
                return;
            }
            Agent started = new Agent(options.checkedCopy(), platform.call(), attributes);
            started.start(eraser);
            agent = started;
            lastAgent = started;
            // For an attribute that came in between, and found no agent to wake.
            started.sampling.wake();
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
