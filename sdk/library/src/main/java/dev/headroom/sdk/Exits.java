package dev.headroom.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Posts Android's records of ended processes under the sessions that they were. Each session leaves a note named for
 * its pid, with its start and its head. {@code setProcessStateSummary} could carry an id instead, but a process has
 * only one summary, and it is the app's.
 */
final class Exits {
    /** Android keeps about 16 records an app, so older notes will never be matched. */
    static final int MAX_NOTES = 64;

    private static final String SUFFIX = ".session";
    private static final Pattern NOTE = Pattern.compile("(\\d{1,18}) (.*\n)");

    /** An {@code ApplicationExitInfo}. */
    static final class Exit {
        final int pid;
        final long at;
        final int reason;
        final int status;
        final int importance;
        final @Nullable String description;

        Exit(int pid, long at, int reason, int status, int importance, @Nullable String description) {
            this.pid = pid;
            this.at = at;
            this.reason = reason;
            this.status = status;
            this.importance = importance;
            this.description = description;
        }
    }

    private Exits() {}

    /** Spools the exits of earlier sessions, then leaves this session's note. The history comes newest first. */
    static void report(Session session, int pid, List<Exit> history) throws IOException {
        File folder = session.spool.folder();
        // Oldest first: a session's exit is the first one of its pid after its start.
        for (int i = history.size() - 1; i >= 0; i--) {
            Exit exit = history.get(i);
            // Android also lists native crashes that the process survived.
            if (!"recoverable_crash".equals(exit.description)) {
                spool(session.spool, new File(folder, exit.pid + SUFFIX), exit);
            }
        }
        // A note that is still here under this pid must not get this process's exit, sampled or not.
        File own = new File(folder, pid + SUFFIX);
        own.delete();
        if (session.isSampled()) {
            dropOldestNotes(folder);
            SpoolFile.create(own, (session.startedAt + " " + session.head()).getBytes(UTF_8))
                    .close();
        }
    }

    static File[] notesIn(File folder) {
        File[] notes = folder.listFiles((parent, name) -> name.matches("\\d+\\" + SUFFIX));
        return notes == null ? new File[0] : notes;
    }

    private static void spool(Spool spool, File file, Exit exit) throws IOException {
        try (SpoolFile held = SpoolFile.claim(file)) {
            if (held == null) {
                return;
            }
            Matcher note = NOTE.matcher(new String(held.read(), UTF_8));
            if (note.matches() && exit.at >= Long.parseLong(note.group(1))) {
                String batch = note.group(2)
                        + Line.of(Line.EXIT)
                                .number("at", exit.at)
                                .number("reason", exit.reason)
                                .number("status", exit.status)
                                .number("importance", exit.importance)
                                .name("description", exit.description)
                                .end();
                // The same id every time, in case this process dies before the note is gone.
                spool.add(UUID.nameUUIDFromBytes(held.read()), Spool.BATCH, batch.getBytes(UTF_8));
                held.discard();
            }
        }
    }

    private static void dropOldestNotes(File folder) {
        File[] notes = notesIn(folder);
        if (notes.length >= MAX_NOTES) {
            Arrays.sort(notes, (a, b) -> Long.compare(b.lastModified(), a.lastModified()));
            for (int i = MAX_NOTES - 1; i < notes.length; i++) {
                notes[i].delete();
            }
        }
    }
}
