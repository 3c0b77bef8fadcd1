package dev.headroom.http;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.text.Gzip;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/** A request's body in memory, within the size limit and its app's share of the memory for bodies. */
public final class Body implements BodyReceiver {
    public static final int MAX_BYTES = 4 << 20;

    private static final int SMALL_BYTES = 64 << 10;
    /** Roughly what the web server holds for a request in progress. */
    private static final int REQUEST_BYTES = 48 << 10;

    /** For all bodies, from their first byte to their answer. Decoded events take a few times their text. */
    private static final Shares MEMORY = new Shares(Runtime.getRuntime().maxMemory() / 6);

    private final int appNumber;
    private final Function<Body, CompletableFuture<Reply>> handler;
    private final boolean gzip;
    private final long declaredBytes;
    private byte[] bytes = {};
    private int size;
    private long taken;

    /** {@code handler} gets it once it is whole and inflated. */
    public Body(HttpServletRequest request, int appNumber, Function<Body, CompletableFuture<Reply>> handler) {
        this.appNumber = appNumber;
        this.handler = handler;
        String encoding = requireNonNullElse(request.getHeader(HttpHeaders.CONTENT_ENCODING), "identity");
        gzip = encoding.equalsIgnoreCase("gzip") || encoding.equalsIgnoreCase("x-gzip");
        if (!gzip && !encoding.equalsIgnoreCase("identity")) {
            throw new Refusal(
                    HttpStatus.UNSUPPORTED_MEDIA_TYPE,
                    "Content-Encoding " + encoding + " is not supported. Send the body plain, or as gzip.");
        }
        declaredBytes = request.getContentLengthLong();
        if (declaredBytes > MAX_BYTES) {
            throw overLimit();
        }
        take(REQUEST_BYTES);
    }

    /** The body is the first {@link #size} of these. */
    public byte[] bytes() {
        return bytes;
    }

    public int size() {
        return size;
    }

    @Override
    public void readFrom(InputStream in) throws IOException {
        var unused = read(in, declaredBytes);
    }

    @Override
    public CompletableFuture<Reply> finish() {
        decode();
        return handler.apply(this);
    }

    @Override
    public void end() {
        MEMORY.release(appNumber, taken);
    }

    /** Undoes the Content-Encoding. */
    private void decode() {
        if (gzip) {
            var compressed = new ByteArrayInputStream(bytes, 0, size);
            long likelyBytes = size * 8L;
            bytes = new byte[0];
            size = 0;
            try (var in = new GZIPInputStream(compressed, 4096)) {
                while (read(in, likelyBytes)) {}
            } catch (IOException e) {
                throw Refusal.badRequest("Content-Encoding says gzip, but the body is not whole gzip: "
                        + requireNonNullElse(e.getMessage(), "it ends early"));
            }
        } else if (Gzip.starts(ByteBuffer.wrap(bytes, 0, size))) {
            throw Refusal.badRequest("The body is gzip. Send it with Content-Encoding: gzip.");
        }
    }

    /** Reads once, and returns false at the stream's end. */
    private boolean read(InputStream in, long likelyBytes) throws IOException {
        if (size == bytes.length) {
            // Memory follows the bytes that arrive, not the length that a sender claims.
            long wanted = size == 0 ? Math.min(likelyBytes < 0 ? 4096 : likelyBytes + 1, SMALL_BYTES) : size * 2L;
            int length = (int) Math.min(wanted, MAX_BYTES + 1);
            take(length - size);
            bytes = Arrays.copyOf(bytes, length);
        }
        int count = in.read(bytes, size, bytes.length - size);
        size += Math.max(count, 0);
        if (size > MAX_BYTES) {
            throw overLimit();
        }
        return count >= 0;
    }

    private void take(int count) {
        if (size < SMALL_BYTES) {
            MEMORY.take(appNumber, count);
        } else {
            // A few large, slow bodies must not shut out the app's usual small ones.
            MEMORY.takeSparingly(appNumber, count);
        }
        taken += count;
    }

    private static Refusal overLimit() {
        return Refusal.tooLarge("The body is over 4 MiB, as sent or after gzip. Split it into smaller batches.");
    }
}
