package dev.headroom.logcat;

import java.util.List;

/**
 * The lines with which a process ends in native code. An error that JNI code left pending does so, with no Java crash.
 */
final class Aborts {
    private static final String ERROR = "java.lang.OutOfMemoryError";

    private static final List<String> SIGNS = List.of(
            // ART and Dalvik
            "JNI DETECTED ERROR",
            "JNI FatalError called",
            "No pending exception expected",
            "with unexpected pending exception",
            "VM aborting",
            // Flutter and Chromium, then the C++ library, through which React Native passes Java's exceptions
            "[FATAL:",
            "uncaught exception of type",
            // The C library, then the tombstone
            "Fatal signal ",
            "Abort message: ");

    private Aborts() {}

    static boolean isAbort(String message) {
        for (String sign : SIGNS) {
            if (message.contains(sign)) {
                return true;
            }
        }
        return false;
    }

    static boolean namesOom(String abort) {
        return abort.contains(ERROR);
    }

    static boolean namesOtherException(String abort) {
        return abort.contains("pending exception") && !namesOom(abort);
    }

    /** The error's heading, without the quotes that a tombstone and Android 5 put around it. */
    static String heading(String abort) {
        String heading = abort.substring(abort.indexOf(ERROR)).strip();
        int quote = heading.indexOf('\'');
        return quote < 0 ? heading : heading.substring(0, quote);
    }
}
