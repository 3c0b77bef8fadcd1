package dev.headroom.sdk;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;

/** The app that {@link ChildJvmTest} runs. Its arguments are a scenario, the server's URL and the spool folder. */
final class ChildApp {
    /** The exit code with which Android's own handler ends a process. */
    static final int KILLED_BY_HANDLER = 10;

    static final int LEAKS = 25;

    @SuppressWarnings("UnusedVariable") // It only takes up room.
    private static volatile Object[] hoard;

    private ChildApp() {}

    public static void main(String[] args) throws Exception {
        String scenario = args[0];
        if (!scenario.equals("no-handler")) {
            Runtime runtime = Runtime.getRuntime();
            // Like Android's: no shutdown hook runs. The first halt would load this class, which takes memory.
            Class.forName("java.lang.Shutdown");
            Thread.setDefaultUncaughtExceptionHandler((thread, error) -> runtime.halt(KILLED_BY_HANDLER));
        }
        HeadroomOptions options = new HeadroomOptions(args[1], LoopbackServer.KEY)
                .appVersion(scenario)
                .folder(new File(args[2]))
                .snapshotIntervalMillis(20)
                .captureHeaps(true);
        if (scenario.equals("cached")) {
            TestPlatform cached = new TestPlatform(Path.of(args[2]));
            cached.state = ProcessState.CACHED;
            Headroom.start(options, () -> cached);
        } else {
            HeadroomDesktop.start(scenario.equals("busy") ? options.sendIntervalMillis(10) : options);
        }
        Headroom.screen("Feed");
        Headroom.flush(20_000);
        switch (scenario) {
            case "fill", "no-handler", "cached" -> throw fillHeap();
            case "wrapped" -> {
                RuntimeException wrapper = new IllegalStateException("Could not inflate");
                wrapper.initCause(fillHeap());
                throw wrapper;
            }
            case "greedy" -> dieBesideAGreedyThread();
            case "busy" -> {
                for (int i = 0; i < LEAKS; i++) {
                    Headroom.reportLeak(Headroom.sessionId() + "/" + i);
                    Headroom.flush(20_000);
                }
            }
            case "collect" -> {
                System.gc();
                flushUntilStdinCloses();
            }
            case "secrets" -> {
                SecretsApp.dumpAndUpload(new File(args[2], "dump.hprof"));
                Headroom.flush(60_000);
            }
            case "upload" -> {
                Headroom.uploadHeapDump(new File(args[2], "dump.hprof"));
                Headroom.flush(60_000);
            }
            case "idle" -> {
                Headroom.screen("Last");
                System.in.read();
            }
            default -> throw new IllegalArgumentException(scenario);
        }
    }

    /** Leaves no room even for the smallest array. */
    private static OutOfMemoryError fillHeap() {
        for (int length = 1 << 14; ; ) {
            try {
                Object[] link = new Object[length];
                link[0] = hoard;
                hoard = link;
            } catch (OutOfMemoryError e) {
                if (length == 1) {
                    return e;
                }
                length = Math.max(1, length / 128);
            }
        }
    }

    /** The other thread takes the SDK's reserve as soon as it is free. */
    private static void dieBesideAGreedyThread() {
        Thread greedy = new Thread(() -> {
            while (true) {
                OutOfMemoryError unused = fillHeap();
            }
        });
        greedy.start();
        throw fillHeap();
    }

    private static void flushUntilStdinCloses() throws IOException {
        while (System.in.read() >= 0) {
            Headroom.flush(20_000);
        }
    }
}
