package dev.headroom.advice;

import java.util.Locale;

/** The usual ways to leak on Android. Stored and shown in lower case. */
public enum LeakPattern {
    /** A static field, or a field of a singleton. */
    STATIC_FIELD,
    /** A Handler, or a message that waits in its queue. */
    HANDLER,
    /** A thread, an AsyncTask, a timer or an executor's task. */
    THREAD,
    /** A coroutine that is still suspended or running, such as the collector of a Flow. */
    COROUTINE,
    /** Whatever was registered, subscribed or bound, and never taken back. */
    LISTENER,
    INNER_CLASS,
    OTHER;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
