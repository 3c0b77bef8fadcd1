package dev.headroom.hprof;

/** The file cannot be analysed. The message is one line that names the cause and quotes none of the dump's data. */
final class BadDumpException extends RuntimeException {
    private static final long serialVersionUID = 1;

    BadDumpException(String message) {
        super(message);
    }

    static BadDumpException cutOff(String detail) {
        return new BadDumpException("The dump is cut off: " + detail);
    }

    static BadDumpException damaged(String detail) {
        return new BadDumpException("The dump is damaged: " + detail);
    }
}
