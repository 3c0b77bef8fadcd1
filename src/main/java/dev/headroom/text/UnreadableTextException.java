package dev.headroom.text;

/** Text that is not what it was sent as. The message names the cause, in words fit for the sender. */
public final class UnreadableTextException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UnreadableTextException(String message) {
        super(message);
    }
}
