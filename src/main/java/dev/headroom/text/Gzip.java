package dev.headroom.text;

import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.GZIPInputStream;

/** Files come plain or gzipped, under any name and with any header, so their first bytes decide. */
public final class Gzip {
    private static final int BUFFER_BYTES = 1 << 16;

    private Gzip() {}

    /** Whether the bytes from the buffer's position on start as gzip does. The position stays. */
    public static boolean starts(ByteBuffer bytes) {
        return bytes.remaining() >= Character.BYTES
                && bytes.slice().order(ByteOrder.LITTLE_ENDIAN).getChar() == GZIPInputStream.GZIP_MAGIC;
    }

    /** The stream's content, inflated if it is gzip. */
    public static InputStream unpacked(InputStream in) throws IOException {
        var buffered = new BufferedInputStream(in);
        buffered.mark(Character.BYTES);
        boolean gzipped = starts(ByteBuffer.wrap(buffered.readNBytes(Character.BYTES)));
        buffered.reset();
        if (!gzipped) {
            return buffered;
        }
        // A gzip file can have several members. GZIPInputStream looks for another only if bytes are available at once,
        // and so would take a pause in an upload for the end.
        InputStream neverIdle = new FilterInputStream(buffered) {
            @Override
            public int available() {
                return 1;
            }
        };
        return new GZIPInputStream(neverIdle, BUFFER_BYTES);
    }
}
