package dev.headroom.sdk;

import java.io.IOException;

/**
 * A file in which the SDK cannot tell private data from the rest. Trying again would not help, and it is never sent.
 */
final class Unstrippable extends IOException {
    private static final long serialVersionUID = 1;

    /** The reason must not quote the file. */
    Unstrippable(String reason) {
        super(reason);
    }
}
