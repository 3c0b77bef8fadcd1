package dev.headroom.logcat;

import org.jspecify.annotations.Nullable;

/**
 * One line of a log, in any format.
 *
 * @param timed whether {@code at} comes from the log, and not from counting lines
 */
record LogLine(long at, boolean timed, Writer writer, String message) {
    static final int UNKNOWN = -1;

    /** Who wrote a line, as far as the format tells. */
    record Writer(int pid, int tid, String tag, @Nullable String processName) {
        static final Writer NOBODY = new Writer(UNKNOWN, UNKNOWN, "", null);
    }
}
