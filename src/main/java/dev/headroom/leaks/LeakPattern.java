package dev.headroom.leaks;

import java.util.Locale;

/** The usual ways to leak on Android. Stored and shown in lower case. */
public enum LeakPattern {
    /** A static field, or a field of a singleton. */
    STATIC_FIELD,
    /** A Handler, or a message that waits in its queue. */
    HANDLER,
    /** A thread, an AsyncTask, a timer or an executor's task. */
    THREAD,
    LISTENER,
    INNER_CLASS,
    OTHER;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
