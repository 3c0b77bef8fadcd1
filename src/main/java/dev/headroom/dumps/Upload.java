package dev.headroom.dumps;

import dev.headroom.apps.App;
import dev.headroom.http.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** One dump on its way in. It holds at most a chunk in memory. */
final class Upload {
    /** What the analyser can map. */
    static final long MAX_BYTES = Integer.MAX_VALUE;

    final UUID id;
    final App app;

    private final Uploads uploads;
    private final ByteBuffer chunk = ByteBuffer.allocate(DumpChunks.CHUNK_BYTES);
    private final AtomicBoolean ended = new AtomicBoolean();
    private long size;

    Upload(Uploads uploads, UUID id, App app) {
        this.uploads = uploads;
        this.id = id;
        this.app = app;
    }

    static Refusal overLimit() {
        return Refusal.tooLarge("A dump must be smaller than 2 GiB, unzipped.");
    }

    long size() {
        return size;
    }

    /** Reads once, which does not block if the stream is ready. */
    void readFrom(InputStream in) throws IOException {
        int count = Math.max(0, in.read(chunk.array(), chunk.position(), chunk.remaining()));
        chunk.position(chunk.position() + count);
        size += count;
        if (!chunk.hasRemaining()) {
            flush();
        }
    }

    /** Completes once the dump is committed to the queue. */
    CompletableFuture<Uploads.DumpReceipt> finish() {
        if (size == 0) {
            throw Refusal.badRequest("The body is empty. Send the dump as the body, as curl --data-binary @FILE does.");
        }
        if (chunk.position() > 0) {
            flush();
        }
        return uploads.enqueue(this);
    }

    /** Deletes what has arrived, unless it has joined the queue. */
    void end() {
        if (!ended.getAndSet(true)) {
            uploads.end(this);
        }
    }

    private void flush() {
        uploads.append(this, Arrays.copyOf(chunk.array(), chunk.position()));
        chunk.clear();
    }
}
