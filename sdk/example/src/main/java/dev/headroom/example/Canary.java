package dev.headroom.example;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.UUID;
import leakcanary.KeyedWeakReference;
import leakcanary.ObjectWatcher;

/** What LeakCanary does in a debug build. Without {@code --dump}, none of it is even loaded. */
final class Canary {
    // LeakCanary would wait five seconds before it calls an object retained.
    // A dump collects garbage first, so this watcher need not.
    private static final ObjectWatcher WATCHER = new ObjectWatcher(Canary::uptimeMillis, Runnable::run, () -> true);

    private Canary() {}

    static void watch(Gallery closed) {
        WATCHER.expectWeaklyReachable(closed, "The gallery was closed");
    }

    static File dumpHeap() throws IOException {
        // The JVM writes only a file that does not exist yet, and makes it private.
        File dump = new File(System.getProperty("java.io.tmpdir"), "headroom-" + UUID.randomUUID() + ".hprof");
        KeyedWeakReference.setHeapDumpUptimeMillis(uptimeMillis());
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(dump.getPath(), true);
        return dump;
    }

    private static long uptimeMillis() {
        return ManagementFactory.getRuntimeMXBean().getUptime();
    }
}
