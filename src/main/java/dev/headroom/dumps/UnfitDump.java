package dev.headroom.dumps;

/** Another attempt would end the same way. The message is for the user. */
final class UnfitDump extends Exception {
    UnfitDump(String cause) {
        super(cause, null, false, false);
    }
}
