package dev.headroom.sdk;

import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Warnings through {@code java.util.logging}, which Android sends to logcat. Nothing here throws, even on a full
 * heap. That is why the handlers of errors pass no text: the first use of a string literal allocates.
 */
final class Log {
    private static volatile String last = "";

    private Log() {}

    /** Loading a class takes memory too, so it is done while there is some. */
    static void load() {}

    /** Says the same thing only once in a row. */
    static void warn(String message) {
        try {
            if (!message.equals(last)) {
                last = message;
                Logger.getLogger("Headroom").log(Level.WARNING, "Headroom: " + message);
            }
        } catch (Throwable ignored) {
            // There is nowhere left to report it.
        }
    }

    static void failed(Throwable error) {
        try {
            // A full heap is the app's trouble, and the SDK's warnings would only bury the app's own.
            if (!(error instanceof OutOfMemoryError)) {
                warn(error.toString());
            }
        } catch (Throwable ignored) {
            // As above.
        }
    }

    static void notStarted(Throwable error) {
        try {
            warn("Not started: " + error);
        } catch (Throwable ignored) {
            // As above.
        }
    }
}
