package dev.headroom.dumps;

import dev.headroom.apps.App;
import dev.headroom.http.BodyReceiver;
import dev.headroom.http.Exchange;
import dev.headroom.http.Refusal;
import dev.headroom.http.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.springframework.http.HttpStatus;

/** One dump on its way in. It holds at most a chunk in memory. */
final class Upload implements BodyReceiver {
    /** What the analyser can map. */
    static final long MAX_BYTES = Integer.MAX_VALUE;

    /** The wait is longer than for a batch, because each try costs a phone the whole file. */
    static final Exchange.Terms TERMS = new Exchange.Terms(
            Duration.ofHours(1),
            "The upload took over an hour. Gzip the dump, and send it again.",
            Duration.ofMinutes(1),
            new Semaphore(256));

    final UUID id;
    final App app;

    /** Whether it came from a maintainer, and not with an ingest key. */
    final boolean byPerson;

    private final Uploads uploads;
    private final ByteBuffer chunk = ByteBuffer.allocate(DumpChunks.CHUNK_BYTES);
    private long size;

    Upload(Uploads uploads, UUID id, App app, boolean byPerson) {
        this.byPerson = byPerson;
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

    @Override
    public void readFrom(InputStream in) throws IOException {
        int count = Math.max(0, in.read(chunk.array(), chunk.position(), chunk.remaining()));
        chunk.position(chunk.position() + count);
        size += count;
        if (!chunk.hasRemaining()) {
            flush();
        }
    }

    /** Completes once the dump is committed to the queue. */
    @Override
    public CompletableFuture<Reply> finish() {
        if (size == 0) {
            throw Refusal.badRequest("The body is empty. Send the dump as the body, as curl --data-binary @FILE does.");
        }
        if (chunk.position() > 0) {
            flush();
        }
        return uploads.enqueue(this).thenApply(receipt -> Reply.json(HttpStatus.ACCEPTED, receipt));
    }

    /** Deletes what has arrived, unless it has joined the queue. */
    @Override
    public void end() {
        uploads.end(this);
    }

    private void flush() {
        uploads.append(this, Arrays.copyOf(chunk.array(), chunk.position()));
        chunk.clear();
    }
}
