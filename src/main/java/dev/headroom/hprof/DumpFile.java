package dev.headroom.hprof;

import dev.headroom.heap.BadDumpException;
import dev.headroom.text.ByteSizes;
import dev.headroom.text.Gzip;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.zip.ZipException;

/** Maps a dump into memory, inflating it first if it is gzipped. */
public final class DumpFile {
    /** The most that one mapping can hold: a byte short of 2 GiB. */
    public static final int MAX_BYTES = Integer.MAX_VALUE;

    private static final int CHUNK_BYTES = 1 << 16;

    private DumpFile() {}

    public static ByteBuffer map(Path file, int maxBytes) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            if (channel.size() > maxBytes) {
                throw tooLarge(maxBytes);
            }
            ByteBuffer bytes = channel.map(MapMode.READ_ONLY, 0, channel.size());
            return Gzip.starts(bytes) ? inflate(channel, maxBytes) : bytes;
        }
    }

    private static ByteBuffer inflate(FileChannel gzip, int maxBytes) throws IOException {
        // DELETE_ON_CLOSE unlinks the file as it opens, so not even kill -9 leaves a copy. The mapping outlives it.
        try (FileChannel copy = FileChannel.open(
                        Files.createTempFile("headroom-", ".hprof"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
                InputStream in = Gzip.unpacked(Channels.newInputStream(gzip))) {
            OutputStream out = Channels.newOutputStream(copy);
            byte[] chunk = new byte[CHUNK_BYTES];
            int length = in.readNBytes(chunk, 0, chunk.length);
            HprofPreamble.read(ByteBuffer.wrap(chunk, 0, length));
            long total = 0;
            for (; length > 0; length = in.readNBytes(chunk, 0, chunk.length)) {
                total += length;
                if (total > maxBytes) {
                    throw tooLarge(maxBytes);
                }
                out.write(chunk, 0, length);
            }
            return copy.map(MapMode.READ_ONLY, 0, total);
        } catch (EOFException e) {
            throw BadDumpException.cutOff("its gzip stream ends early");
        } catch (ZipException e) {
            throw BadDumpException.damaged("its gzip stream does not inflate (" + e.getMessage() + ")");
        }
    }

    private static BadDumpException tooLarge(int maxBytes) {
        return new BadDumpException("The dump is too large: the limit is " + ByteSizes.format(maxBytes) + ", unzipped");
    }
}
