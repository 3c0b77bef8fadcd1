package dev.headroom.sdk;

import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Has Android's {@link Profiler} take graphs: by its triggers where it has them, and else on request near the limit.
 * Both draw on one small budget of the system's, so no request is made where a death can have a graph.
 *
 * <p>A graph arrives as a file, often at a later start, and says only which pid it is of. So a session that may get one
 * leaves a note under its pid. Crashlytics shares the triggers and their files, and its listener may be the only one
 * that is told of a file. So this class looks into the folder itself, and leaves what it has not requested in place.
 */
final class SystemCapture extends Capture {
    static final String TAG = "headroom";

    /** The first listener gets all waiting results, so the app's other SDKs have this long to register theirs. */
    static final long LISTEN_AFTER_MILLIS = 10_000;

    /** A file that another listener asked for may still be on its way at the first look. */
    static final long LOOK_AGAIN_MILLIS = 60_000;

    /** The system keeps a result for a week, and then its file for five days. Some Androids never delete that. */
    private static final long NOTE_MILLIS = 12 * Worker.DAY_MILLIS;

    private static final long FILE_MILLIS = 5 * Worker.DAY_MILLIS;

    /** The session's start, and its query. */
    private static final Pattern NOTE = Pattern.compile("(\\d{1,18}) (.+)");

    private final Profiler profiler;

    /** The system profiles only an app's main process, so the others capture in the plain way. */
    private final PlainCapture elsewhere;

    private final Runnable wake;
    private final Set<String> failedFiles = Collections.synchronizedSet(new HashSet<>());
    private final long startedAt;
    private volatile boolean resultArrived;
    private boolean tidied;
    private boolean expectsGraphs;
    private boolean listening;
    private boolean triggersAdded;
    private long nextLook = Long.MAX_VALUE;

    SystemCapture(Session session, Profiler profiler, Runnable wake) {
        super(session);
        this.profiler = profiler;
        elsewhere = new PlainCapture(session);
        this.wake = wake;
        startedAt = session.platform.awakeMillis();
    }

    @Override
    boolean run(long now) throws IOException {
        if (!session.options.captureHeaps) {
            return false;
        }
        if (!session.facts().mainProcess) {
            return elsewhere.run(now);
        }
        tidyOnce();
        if (expectsGraphs && now >= startedAt + LISTEN_AFTER_MILLIS) {
            listen(now);
        }
        if (profiler.hasTriggers()) {
            addTriggersOnce();
        } else if (isWanted() && staysNearLimit(now, true) && quota.take()) {
            leaveNote();
            listen(now);
            profiler.requestGraph(TAG);
        }
        if (!resultArrived && now < nextLook) {
            return false;
        }
        resultArrived = false;
        nextLook = now < nextLook ? nextLook : Long.MAX_VALUE;
        return collect();
    }

    /** In the main process, the previous handler's call into the system is what fires the trigger. */
    @Override
    void atOom(long usedBytes) throws IOException {
        if (!session.facts().mainProcess) {
            elsewhere.atOom(usedBytes);
        }
    }

    @Override
    void stop() {
        elsewhere.stop();
        profiler.close();
    }

    @Override
    void erase() {
        for (File file : Spool.filesIn(profiler.folder())) {
            if (DumpRequest.PRESSURE.equals(triggerOf(file))) {
                file.delete();
            }
        }
    }

    private void tidyOnce() throws IOException {
        if (!tidied) {
            tidied = true;
            // An earlier session of this pid must not get this one's graph.
            noteOf(session.platform.pid()).delete();
            for (File note : Spool.filesIn(notes())) {
                expectsGraphs |= !deleteIfOlder(note, NOTE_MILLIS);
            }
            for (File file : Spool.filesIn(profiler.folder())) {
                if (triggerOf(file) != null) {
                    deleteIfOlder(file, FILE_MILLIS);
                }
            }
        }
    }

    private void addTriggersOnce() throws IOException {
        if (!triggersAdded && isWanted()) {
            triggersAdded = true;
            if (session.platform.seesNetwork()) {
                leaveNote();
                profiler.addTriggers();
            }
        }
    }

    private void listen(long now) {
        if (!listening) {
            listening = true;
            resultArrived = true;
            nextLook = now + LOOK_AGAIN_MILLIS;
            profiler.listen(failed -> {
                if (failed != null) {
                    failedFiles.add(failed.getName());
                }
                resultArrived = true;
                wake.run();
            });
        }
    }

    private void leaveNote() throws IOException {
        String note = session.startedAt + " " + DumpRequest.queryOf(session, DumpRequest.PRESSURE);
        Spool.privateFolder(notes());
        SharedText.update(noteOf(session.platform.pid()), before -> note);
        expectsGraphs = true;
    }

    private boolean collect() throws IOException {
        boolean any = false;
        for (File file : Spool.filesIn(profiler.folder())) {
            String trigger = triggerOf(file);
            // An empty note of the same name marks a file that has been dealt with.
            File seen = new File(notes(), file.getName());
            if (trigger == null || seen.exists()) {
                continue;
            }
            try {
                boolean taken = !failedFiles.contains(file.getName()) && take(file, trigger);
                if (!taken && trigger.equals(DumpRequest.PRESSURE)) {
                    file.delete();
                }
                any |= taken;
                seen.createNewFile();
            } catch (Unstrippable ignored) {
                // The system may still be writing it.
            }
        }
        return any;
    }

    private boolean take(File file, String trigger) throws IOException {
        GraphOrigin origin = DumpFiles.originOfGraph(file);
        Matcher note = NOTE.matcher(SharedText.read(noteOf(origin.pid)));
        // A graph from before the session's start is of an earlier process with the same pid.
        if (!note.matches() || (origin.wallMillis >= 0 && origin.wallMillis < Long.parseLong(note.group(1)))) {
            return false;
        }
        // A request has been counted already.
        boolean requested = trigger.equals(DumpRequest.PRESSURE);
        if (!requested && !(isRoomOnDisk() && quota.take())) {
            return false;
        }
        DumpRequest.spool(session.spool, file, DumpRequest.withTrigger(note.group(2), trigger), requested);
        return true;
    }

    // profile_headroom_2026-05-06-14-12-40.perfetto-java-heap-dump
    // profile_trigger-type-7_2026-05-06-14-12-40-748_uid-10316.perfetto-java-heap-dump
    // profile_trigger-anomaly_memorylimit_2026-05-06-14-12-40-748_uid-10316.perfetto-java-heap-dump-metadata.zip
    private static @Nullable String triggerOf(File profile) {
        String name = profile.getName();
        if (!name.contains(".perfetto-java-heap-dump")) {
            return null;
        } else if (name.startsWith("profile_" + TAG + "_")) {
            return DumpRequest.PRESSURE;
        } else if (name.startsWith("profile_trigger-type-7_")) {
            return DumpRequest.OOM;
        }
        return name.startsWith("profile_trigger-anomaly_memorylimit_") ? DumpRequest.LIMITER : null;
    }

    private static boolean deleteIfOlder(File file, long millis) {
        return System.currentTimeMillis() - file.lastModified() > millis && file.delete();
    }

    private File noteOf(long pid) throws IOException {
        return new File(notes(), Long.toString(pid));
    }

    private File notes() throws IOException {
        return new File(session.spool.folder(), Spool.GRAPH_NOTES);
    }
}
