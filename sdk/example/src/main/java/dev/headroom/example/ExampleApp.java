package dev.headroom.example;

import dev.headroom.example.Arguments.Mode;
import dev.headroom.sdk.Headroom;
import dev.headroom.sdk.HeadroomDesktop;
import dev.headroom.sdk.HeadroomOptions;
import java.io.IOException;

/**
 * Opens and closes a gallery again and again. In {@code leak} mode each gallery forgets to unsubscribe, and in {@code
 * hoard} mode each stays in the history. Both die on the same line.
 */
public final class ExampleApp {
    /** Each gallery takes this part of the heap, so a leak lasts about as long at any {@code -Xmx}. */
    private static final int GALLERIES_PER_HEAP = 100;

    /** Dumping early keeps the file small: a tenth of the heap. */
    private static final int GALLERIES_BEFORE_DUMP = 10;

    private static final long FLUSH_MILLIS = 30_000;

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
                .captureHeaps(arguments.capture())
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

        for (int opened = 1; arguments.mode() != Mode.HEALTHY || opened <= GALLERIES_PER_HEAP; opened++) {
            visitGallery(arguments);
            if (arguments.dump() && opened == GALLERIES_BEFORE_DUMP) {
                Headroom.uploadAndDeleteHeapDump(Canary.dumpHeap());
                System.out.println(Headroom.flush(FLUSH_MILLIS) ? "dump sent" : "dump spooled");
            }
            Thread.sleep(arguments.millis() / GALLERIES_PER_HEAP);
        }
        System.out.println(Headroom.flush(FLUSH_MILLIS) ? "sent" : "spooled");
    }

    private static void visitGallery(Arguments arguments) {
        Gallery gallery = new Gallery(Runtime.getRuntime().maxMemory() / GALLERIES_PER_HEAP);
        Themes.subscribe(gallery);
        if (arguments.mode() != Mode.LEAK) {
            Themes.unsubscribe(gallery);
        }
        if (arguments.mode() == Mode.HOARD) {
            History.remember(gallery);
        }
        if (arguments.dump()) {
            Canary.watch(gallery);
        }
    }
}
