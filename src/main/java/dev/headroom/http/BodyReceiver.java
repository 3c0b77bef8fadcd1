package dev.headroom.http;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;

/** Takes one request's body from an {@link Exchange}. Whatever it throws refuses the request. */
public interface BodyReceiver {
    /** Reads once, which does not wait for the sender. */
    void readFrom(InputStream in) throws IOException;

    /** Follows the last byte. */
    CompletableFuture<Reply> finish();

    /** Frees what it holds. It is called once, however the request ends, and never while it is finishing. */
    void end();
}
