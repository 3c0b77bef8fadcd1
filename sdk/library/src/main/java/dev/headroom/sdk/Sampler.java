package dev.headroom.sdk;

import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Follows the process's state, and takes snapshots: at the chosen interval, and whenever the state or the screen
 * changes. A cached process gets one snapshot as it becomes cached, and no more.
 *
 * <p>The server divides GC activity by its {@code elapsedMillis}, and files it under its snapshot's state. So a
 * snapshot carries activity only for a stretch in which the process ran, in that one state. No clock of Android's
 * stops while a process is frozen, but a freeze makes the next look at the state late. After a late look or a change
 * of state, the counting starts anew, and the stretch before is left out.
 *
 * <p>Times are {@link Platform#awakeMillis}.
 */
final class Sampler {
    /** Android tells a process of no change in its importance, so the SDK has to ask. */
    static final long LOOK_INTERVAL_MILLIS = 10_000;

    static final long CACHED_LOOK_INTERVAL_MILLIS = 60_000;

    /** A screen that follows another sooner gets its snapshot when this time is over, if it is still shown. */
    static final long MIN_MILLIS_BETWEEN_SCREENS = 1_000;

    /** Far above any GC pause. This thread allocates nothing to wake, so a blocking GC does not hold it up. */
    private static final long MAX_LATENESS_MILLIS = 2_000;

    private final Session session;
    private final Journal journal;
    private final CrashHandler crashHandler;
    private final @Nullable GcCounters gcCounters;
    private final PressureMark pressure;
    private final Line line = new Line(1024);
    private final AtomicBoolean appeared = new AtomicBoolean(true);
    private final AtomicBoolean disappeared = new AtomicBoolean();
    private @Nullable String sampledScreen;
    private long nextLook;
    private long nextSnapshot;
    private long nextScreenSnapshot;

    Sampler(Session session, Journal journal, CrashHandler crashHandler) {
        this.session = session;
        this.journal = journal;
        this.crashHandler = crashHandler;
        gcCounters = session.platform.gcCounters();
        pressure = new PressureMark(session.options.pressureMark, session.growthLimitBytes);
        nextLook = nextSnapshot = nextScreenSnapshot = session.platform.awakeMillis();
    }

    /** The app has come into view. Any thread may say so. */
    void appeared() {
        appeared.set(true);
    }

    void disappeared() {
        disappeared.set(true);
    }

    /** Does what is due. Each part is rescheduled before it runs, so a failure is not repeated at once. */
    void run(long now) throws IOException {
        if (now - Math.min(nextLook, nextSnapshot) > MAX_LATENESS_MILLIS) {
            restartGcCounters();
        }
        if (disappeared.getAndSet(false)) {
            // Ends the stretch in the foreground, under that state. The importance has often dropped already.
            nextLook = now;
            if (session.state == ProcessState.FOREGROUND) {
                snapshot(now, true);
            }
        }
        boolean newStretch = appeared.getAndSet(false);
        if (!newStretch && now < nextRun()) {
            return;
        }
        ProcessState state = session.visibility.isShown() ? ProcessState.FOREGROUND : session.platform.state();
        newStretch |= state != session.state;
        session.state = state;
        nextLook = now + (state == ProcessState.CACHED ? CACHED_LOOK_INTERVAL_MILLIS : LOOK_INTERVAL_MILLIS);
        if (newStretch) {
            restartGcCounters();
            snapshot(now, true);
        } else if (state == ProcessState.CACHED) {
            checkPressure(session.platform.usedBytes());
        } else if (now >= nextSnapshot) {
            snapshot(now, true);
        } else if (screenChanged() && now >= nextScreenSnapshot) {
            snapshot(now, false);
        }
    }

    long nextRun() {
        if (session.state == ProcessState.CACHED) {
            return nextLook;
        }
        long next = Math.min(nextLook, nextSnapshot);
        return screenChanged() ? Math.min(next, nextScreenSnapshot) : next;
    }

    /**
     * Takes a snapshot.
     *
     * @param endsInterval false for a screen's extra snapshot, which carries no GC activity. The server takes a
     *     stretch that is far longer than its neighbours for a pause, so the stretches are kept even
     */
    private void snapshot(long now, boolean endsInterval) throws IOException {
        if (endsInterval) {
            nextSnapshot = now + session.options.snapshotIntervalMillis;
        }
        if (screenChanged()) {
            sampledScreen = session.visibility.screen();
            nextScreenSnapshot = now + MIN_MILLIS_BETWEEN_SCREENS;
        }
        long usedBytes = session.platform.usedBytes();
        try {
            if (session.isSampled()) {
                crashHandler.prepare();
                session.platform.addReadings(session.beginSnapshot(line, usedBytes));
                if (endsInterval && gcCounters != null) {
                    gcCounters.addTo(line, now);
                }
                journal.append(line.end());
            }
        } finally {
            checkPressure(usedBytes);
        }
    }

    /**
     * The listener is called in every session and state, and even on a full disk: the app's behaviour depends on it.
     */
    private void checkPressure(long usedBytes) {
        HeadroomOptions.PressureListener listener = session.options.pressureListener;
        if (listener != null && pressure.crossedBy(usedBytes)) {
            listener.onPressure(usedBytes, session.growthLimitBytes);
        }
    }

    private boolean screenChanged() {
        return !Objects.equals(session.visibility.screen(), sampledScreen);
    }

    private void restartGcCounters() {
        if (gcCounters != null) {
            gcCounters.restart();
        }
    }
}
