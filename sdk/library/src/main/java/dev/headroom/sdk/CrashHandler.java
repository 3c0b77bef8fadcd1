package dev.headroom.sdk;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/**
 * Records an uncaught {@link OutOfMemoryError}, lets the heap be captured, then calls the handler that was there
 * before.
 *
 * <p>The heap may be full, and other threads may take whatever is freed. So the OOM, its message and a last snapshot
 * reach the open journal without any allocation. Only the stack trace needs memory, and it is left out if even the
 * reserve does not make room for it. A cached process keeps no journal open, so there the reserve pays for that too.
 */
final class CrashHandler implements Thread.UncaughtExceptionHandler {
    static final int MAX_MESSAGE_CHARS = 4_096;
    static final int MAX_STACK_TRACE_CHARS = 65_536;

    /** Causes can form a cycle. */
    private static final int MAX_CAUSES = 100;

    private final Session session;
    private final Journal journal;
    private final Runnable send;
    private final Capture capture;

    /** Not this object's own lock, which the sampling thread needs while a crash waits for it. */
    private final Object firstCrash = new Object();

    private final Line line = new Line((MAX_MESSAGE_CHARS + 2 * Line.MAX_NAME_CHARS) * Line.MAX_BYTES_PER_CHAR);
    private final Thread.@Nullable UncaughtExceptionHandler previous = Thread.getDefaultUncaughtExceptionHandler();

    /** It only takes up room. A shrinker removes a field that is never read, so the jar's rules keep it by name. */
    @SuppressWarnings("UnusedVariable")
    private volatile byte @Nullable [] reserve;

    private volatile boolean active;
    private boolean prepared;
    private boolean recorded;

    CrashHandler(Session session, Journal journal, Runnable send, Capture capture) {
        this.session = session;
        this.journal = journal;
        this.send = send;
        this.capture = capture;
    }

    void install() {
        active = true;
        Thread.setDefaultUncaughtExceptionHandler(this);
    }

    /** A handler that was installed later still calls this one, which then only passes the error on. */
    void uninstall() {
        active = false;
        reserve = null;
        if (Thread.getDefaultUncaughtExceptionHandler() == this) {
            Thread.setDefaultUncaughtExceptionHandler(previous);
        }
    }

    /** Rehearses a crash, since the first use of a class or a string literal allocates, and sets the reserve aside. */
    synchronized void prepare() {
        if (prepared) {
            return;
        }
        prepared = true;
        Throwable rehearsal = new IllegalStateException(new OutOfMemoryError("\u0001"));
        session.beginSnapshot(line, 0).name("state", "").end();
        describe(rehearsal, requireNonNull(oomIn(rehearsal)));
        reserve = newReserve(session);
    }

    /** G1 frees memory by the region, which is about 1/2048 of the heap. Half a region gets one to itself. */
    static byte[] newReserve(Session session) {
        return new byte[(int) Math.min(Math.max(session.growthLimitBytes / 2048, 512 << 10), 16 << 20)];
    }

    @Override
    public void uncaughtException(Thread thread, Throwable error) {
        try {
            if (active && session.isSampled()) {
                record(error);
            }
        } catch (Throwable e) {
            Log.failed(e);
        }
        if (previous != null) {
            previous.uncaughtException(thread, error);
        } else {
            // What a JVM prints when there is no handler.
            System.err.print("Exception in thread \"" + thread.getName() + "\" ");
            error.printStackTrace();
        }
    }

    /** Threads that crash meanwhile wait here, or their call of the previous handler would end the process. */
    private void record(Throwable error) throws IOException {
        synchronized (firstCrash) {
            Throwable oom = oomIn(error);
            if (oom == null) {
                // A session that crashes in its first moments must count, as it would with an OOM.
                journal.open();
                journal.noteAttributes();
            } else if (!recorded) {
                long usedBytes = session.platform.usedBytes();
                write(error, oom, usedBytes);
                recorded = true;
                send.run();
                capture.atOom(usedBytes);
            }
        }
    }

    private synchronized void write(Throwable error, Throwable oom, long usedBytes) throws IOException {
        session.beginSnapshot(line, usedBytes).end();
        prepared = true;
        reserve = null;
        try {
            journal.open();
        } catch (OutOfMemoryError ignored) {
            // The next line tries again, for the same reason as in describe.
        }
        journal.appendAtCrash(line);
        describe(error, oom);
        journal.appendAtCrash(line);
    }

    private void describe(Throwable error, Throwable oom) {
        long at = session.now();
        // Twice, because Android 12 fails the allocation that collects the reserve while under 1% of the heap is free.
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                describe(at, oom, stackTraceOf(error));
                return;
            } catch (Throwable ignored) {
                // No room, or the app's own toString failed.
            }
        }
        describe(at, oom, null);
    }

    private void describe(long at, Throwable oom, @Nullable String stackTrace) {
        line.begin(Line.OOM)
                .number("at", at)
                .flag("fatal", true)
                .name("screen", session.visibility.screen())
                .text("message", oom.getMessage(), MAX_MESSAGE_CHARS)
                .text("stackTrace", stackTrace, MAX_STACK_TRACE_CHARS)
                .end();
    }

    /** The innermost one, which has the runtime's own message. */
    private static @Nullable Throwable oomIn(Throwable error) {
        Throwable found = null;
        Throwable cause = error;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
            if (cause instanceof OutOfMemoryError) {
                found = cause;
            }
            cause = cause.getCause();
        }
        return found;
    }

    private static String stackTraceOf(Throwable error) {
        StringWriter text = new StringWriter();
        error.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
