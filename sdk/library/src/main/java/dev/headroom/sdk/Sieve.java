package dev.headroom.sdk;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Passes a stream on through one small buffer. Its reader looks ahead, and then says of every byte whether to keep,
 * blank or drop it. A byte that it has said nothing of is never written.
 */
final class Sieve {
    private final InputStream in;
    private final @Nullable OutputStream out;

    /**
     * Up to {@code start} it is spent, up to {@code next} it waits to be written, and up to {@code end} it is unread.
     */
    private final byte[] buffer = new byte[1 << 16];

    private int start;
    private int next;
    private int end;
    private long bufferPosition;

    /** Without an output it only reads. */
    Sieve(InputStream in, @Nullable OutputStream out) {
        this.in = in;
        this.out = out;
    }

    long position() {
        return bufferPosition + next;
    }

    /** Once this is true, all has been written. */
    boolean atEnd() throws IOException {
        return !has(1);
    }

    /** The big-endian number of so many bytes that begins {@code offset} bytes ahead. */
    long peek(int offset, int bytes) throws IOException {
        require(offset + bytes);
        long number = 0;
        for (int i = next + offset, stop = i + bytes; i < stop; i++) {
            number = number << 8 | (buffer[i] & 0xff);
        }
        return number;
    }

    byte[] peekBytes(int offset, int count) throws IOException {
        require(offset + count);
        return Arrays.copyOfRange(buffer, next + offset, next + offset + count);
    }

    boolean goesOnWith(byte[] expected) throws IOException {
        boolean same = has(expected.length);
        for (int i = 0; same && i < expected.length; i++) {
            same = buffer[next + i] == expected[i];
        }
        return same;
    }

    /** Keeps a number, and returns it. */
    long keepNumber(int bytes) throws IOException {
        long number = peek(0, bytes);
        next += bytes;
        return number;
    }

    void keep(long count) throws IOException {
        for (long left = count; left > 0; ) {
            left -= advance(left);
        }
    }

    void blank(long count) throws IOException {
        for (long left = count; left > 0; ) {
            int step = advance(left);
            Arrays.fill(buffer, next - step, next, (byte) 0);
            left -= step;
        }
    }

    void drop(long count) throws IOException {
        writeWaiting();
        for (long left = count; left > 0; start = next) {
            left -= advance(left);
        }
    }

    void insert(byte[] bytes) throws IOException {
        writeWaiting();
        if (out != null) {
            out.write(bytes);
        }
    }

    private int advance(long atMost) throws IOException {
        require(1);
        int step = (int) Math.min(atMost, end - next);
        next += step;
        return step;
    }

    private void require(int count) throws IOException {
        if (!has(count)) {
            throw new Unstrippable("it is cut off");
        }
    }

    private boolean has(int count) throws IOException {
        if (end - next < count) {
            writeWaiting();
            System.arraycopy(buffer, next, buffer, 0, end - next);
            bufferPosition += next;
            end -= next;
            start = next = 0;
            for (int read; end < count && (read = in.read(buffer, end, buffer.length - end)) > 0; ) {
                end += read;
            }
        }
        return end - next >= count;
    }

    private void writeWaiting() throws IOException {
        if (out != null && next > start) {
            out.write(buffer, start, next - start);
        }
        start = next;
    }
}
