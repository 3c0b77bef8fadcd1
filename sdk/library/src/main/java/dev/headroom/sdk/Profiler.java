package dev.headroom.sdk;

import java.io.File;
import org.jspecify.annotations.Nullable;

/** The shape of Android's {@code ProfilingManager}, which writes a heap graph from a fork of the process. */
interface Profiler {
    interface Listener {
        /** Any thread may call it, for any SDK's profile. A failure can leave a file, which this then names. */
        void onResult(@Nullable File failed);
    }

    /** Where the system puts the profiles of all the app's SDKs. */
    File folder();

    /** Whether the system can take a graph by itself, at an OOM and before its memory limiter kills. */
    boolean hasTriggers();

    /** They outlast the process. They are never removed, because an app has one set of them for all its SDKs. */
    void addTriggers();

    /** Also has the system deliver what is waiting for the app, to every listener that it has by now. */
    void listen(Listener listener);

    /** The tag becomes part of the file's name. It needs a listener. */
    void requestGraph(String tag);

    /** Stops listening, and cancels a request. */
    void close();
}
