package dev.headroom.example;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.headroom.sdk.Headroom;
import dev.headroom.sdk.HeadroomDesktop;
import dev.headroom.sdk.HeadroomOptions;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.UUID;
import leakcanary.KeyedWeakReference;
import leakcanary.ObjectWatcher;

/** Opens and closes a gallery again and again. In {@code leak} mode each gallery forgets to unsubscribe. */
public final class ExampleApp {
    /** Each gallery takes this part of the heap, so a leak lasts about as long at any {@code -Xmx}. */
    private static final int GALLERIES_PER_HEAP = 100;

    /** Dumping early keeps the file small: a tenth of the heap. */
    private static final int GALLERIES_BEFORE_DUMP = 10;

    private static final long FLUSH_MILLIS = 30_000;

    // LeakCanary would wait five seconds before it calls an object retained. A dump collects garbage first, so this
    // watcher need not.
    private static final ObjectWatcher WATCHER = new ObjectWatcher(ExampleApp::uptimeMillis, Runnable::run, () -> true);

    private ExampleApp() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Arguments arguments;
        try {
            arguments = Arguments.parse(args);
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n\n" + Arguments.USAGE);
            System.exit(2);
            return;
        }

        HeadroomOptions options = new HeadroomOptions(arguments.url(), arguments.key())
                .appVersion(arguments.version())
                .snapshotIntervalMillis(Math.max(10, arguments.millis() / 50))
                .sendIntervalMillis(1_000)
                .onPressure((used, limit) -> System.out.println("pressure " + 100 * used / limit + "%"));
        if (arguments.folder() != null) {
            options.folder(arguments.folder());
        }
        HeadroomDesktop.start(options);
        Headroom.screen("Gallery");
        // A real app would not wait for this.
        Headroom.flush(FLUSH_MILLIS);
        if (Headroom.sessionId() == null) {
            System.exit(2); // The SDK has logged why.
        }
        System.out.println("session " + Headroom.sessionId());

        for (int opened = 1; arguments.leak() || opened <= GALLERIES_PER_HEAP; opened++) {
            visitGallery(arguments.leak());
            if (arguments.dump() && opened == GALLERIES_BEFORE_DUMP) {
                Headroom.uploadAndDeleteHeapDump(dumpHeap());
                System.out.println(Headroom.flush(FLUSH_MILLIS) ? "dump sent" : "dump spooled");
            }
            Thread.sleep(arguments.millis() / GALLERIES_PER_HEAP);
        }
        System.out.println(Headroom.flush(FLUSH_MILLIS) ? "sent" : "spooled");
    }

    private static void visitGallery(boolean leak) {
        Gallery gallery = new Gallery(Runtime.getRuntime().maxMemory() / GALLERIES_PER_HEAP);
        Themes.subscribe(gallery);
        if (!leak) {
            Themes.unsubscribe(gallery);
        }
        WATCHER.expectWeaklyReachable(gallery, "The gallery was closed");
    }

    private static File dumpHeap() throws IOException {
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
