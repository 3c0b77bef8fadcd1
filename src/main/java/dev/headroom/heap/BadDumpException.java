package dev.headroom.heap;

import dev.headroom.text.ByteSizes;

/** The file cannot be analysed. The message is one line that names the cause and quotes none of the dump's data. */
public final class BadDumpException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BadDumpException(String message) {
        super(message);
    }

    public static BadDumpException cutOff(String detail) {
        return new BadDumpException("The dump is cut off: " + detail);
    }

    public static BadDumpException tooLarge(long maxBytes) {
        return new BadDumpException("The dump is too large: the limit is " + ByteSizes.format(maxBytes) + ", unzipped");
    }

    public static BadDumpException damaged(String detail) {
        return new BadDumpException("The dump is damaged: " + detail);
    }
}
