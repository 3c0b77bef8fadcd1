package dev.headroom.sdk;

import java.io.File;
import java.io.IOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Has the runtime write an hprof, which stops every thread for many seconds. So it does that only while nobody is
 * looking at the app or listening to it: as the process dies, or after a while in the background.
 */
final class PlainCapture extends Capture {
    /** A user who only glances at another app is back within this time. */
    static final long IDLE_MILLIS = 60_000;

    /**
     * Below this share of the limit, an OOM is for lack of threads or of one huge array, and no retainer explains it.
     */
    private static final double FULL_ENOUGH = 0.5;

    /** The crash handler's reserve has been spent by the time of the dump. */
    @SuppressWarnings("UnusedVariable")
    private volatile byte @Nullable [] reserve;

    private boolean prepared;
    private long idleSince = Long.MAX_VALUE;

    PlainCapture(Session session) {
        super(session);
    }

    @Override
    boolean run(long now) throws IOException {
        if (!isWanted()) {
            return false;
        }
        prepare();
        idleSince = isIdle(session.state) ? Math.min(idleSince, now) : Long.MAX_VALUE;
        boolean due = staysNearLimit(now, now - IDLE_MILLIS >= idleSince);
        // A frozen process gets here late, just as its user returns. So the system is asked again, at the last moment.
        return due && isIdle(session.platform.state()) && dump(DumpRequest.PRESSURE);
    }

    @Override
    void atOom(long usedBytes) throws IOException {
        reserve = null;
        if (usedBytes >= FULL_ENOUGH * session.growthLimitBytes && isWanted() && isAllowed() && leaveTheUser()) {
            dump(DumpRequest.OOM);
        }
    }

    @Override
    void stop() {
        reserve = null;
    }

    /** Goes through what a dying process will, since the first use of a class allocates. */
    private void prepare() throws IOException {
        if (!prepared) {
            prepared = true;
            session.platform.prepareToDumpHeap();
            DumpRequest.queryOf(session, DumpRequest.OOM);
            if (isAllowed()) {
                reserve = CrashHandler.newReserve(session);
            }
        }
    }

    private boolean isIdle(@Nullable ProcessState state) {
        return !session.visibility.isShown() && (state == ProcessState.BACKGROUND || state == ProcessState.CACHED);
    }

    /** The crash would take the app off the screen in any case. Doing so first spares the user a frozen picture. */
    private boolean leaveTheUser() {
        return session.visibility.isShown()
                ? session.platform.leaveScreen()
                : session.platform.state() != ProcessState.FOREGROUND;
    }

    private boolean dump(String trigger) throws IOException {
        if (!quota.take()) {
            return false;
        }
        UUID id = UUID.randomUUID();
        File dump = new File(Spool.privateFolder(session.spool.unstrippedFolder()), id + ".hprof");
        boolean written = false;
        try (SpoolFile request = DumpRequest.announce(session.spool, id, dump, DumpRequest.queryOf(session, trigger))) {
            session.platform.dumpHeap(dump);
            // The user may have withdrawn consent meanwhile.
            written = request.path.exists();
        } finally {
            if (!written) {
                dump.delete();
            }
        }
        return written;
    }
}
