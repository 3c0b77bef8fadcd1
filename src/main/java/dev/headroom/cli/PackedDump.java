package dev.headroom.cli;

import dev.headroom.heap.BadDumpException;
import dev.headroom.text.Gzip;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Set;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a dump out of gzip, zip and the zlib stream that Tailor writes. Android's memory limiter zips its graph
 * together with other files, under names that are not documented, so the dump in a zip is found by its content too. A
 * sender may gzip that zip, or zip a gzipped dump. A few megabytes of either can inflate to terabytes, so every layer
 * is held to one limit.
 */
public final class PackedDump<T> {
    private static final int MAX_ENTRIES = 1000;
    private static final byte[] ZIP_START = {'P', 'K', 3, 4};
    private static final int BUFFER_BYTES = 1 << 16;

    /** Does something with a dump's bytes, of which it must read all. */
    public interface Reader<T> {
        T read(InputStream dump) throws IOException;
    }

    /**
     * What a reader made of the largest dump.
     *
     * @param dumps how many there were, which is more than one only in a zip
     */
    public record Unpacked<T>(T result, int dumps) {}

    /** More came out than the limit allows. */
    public static final class PastLimit extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final long maxBytes;
    private final Reader<T> reader;
    private @Nullable T largest;
    private long largestBytes;
    private int dumps;

    /** What has come out of a zip's entries, all taken together. */
    private long entryBytes;

    private PackedDump(long maxBytes, Reader<T> reader) {
        this.maxBytes = maxBytes;
        this.reader = reader;
    }

    static boolean isPacked(byte[] head) {
        return Gzip.starts(ByteBuffer.wrap(head)) || isZip(head) || isZlib(head);
    }

    /** The second byte gives the level of compression: the fastest, the default or the best. */
    private static boolean isZlib(byte[] head) {
        return head.length >= 2 && head[0] == 0x78 && Set.of(0x01, 0x9c, 0xda).contains(head[1] & 0xff);
    }

    private static boolean isZip(byte[] head) {
        return head.length >= ZIP_START.length
                && Arrays.equals(head, 0, ZIP_START.length, ZIP_START, 0, ZIP_START.length);
    }

    /** Throws {@link PastLimit}, or {@link BadDumpException} if the packing is broken or a zip holds no dump. */
    public static <T> Unpacked<T> read(InputStream file, long maxBytes, Reader<T> reader) throws IOException {
        try (var content = buffered(inflated(file, maxBytes))) {
            return isZip(head(content))
                    ? new PackedDump<>(maxBytes, reader).readZip(content)
                    : new Unpacked<>(reader.read(content), 1);
        } catch (EOFException e) {
            throw BadDumpException.cutOff("its compressed stream ends early");
        } catch (ZipException e) {
            throw BadDumpException.damaged("its compressed stream does not inflate (" + e.getMessage() + ")");
        }
    }

    /** The first bytes, which stay in the stream. */
    static byte[] head(InputStream buffered) throws IOException {
        buffered.mark(DumpFormat.HEAD_BYTES);
        byte[] head = buffered.readNBytes(DumpFormat.HEAD_BYTES);
        buffered.reset();
        return head;
    }

    private Unpacked<T> readZip(InputStream file) throws IOException {
        // The entries' names are not used, and this charset takes any bytes for one.
        try (var zip = new ZipInputStream(file, StandardCharsets.ISO_8859_1)) {
            var entries = new Limited(CloseShieldInputStream.wrap(zip), maxBytes);
            for (int count = 0; zip.getNextEntry() != null; count++) {
                if (count == MAX_ENTRIES) {
                    throw new BadDumpException("The zip archive is too large: the limit is " + MAX_ENTRIES + " files");
                }
                readEntry(CloseShieldInputStream.wrap(entries));
                entries.transferTo(OutputStream.nullOutputStream());
            }
        } catch (EOFException e) {
            throw BadDumpException.cutOff("its zip archive ends early");
        } catch (ZipException | IllegalArgumentException e) {
            // The message can quote a name, so it is not passed on.
            throw String.valueOf(e.getMessage()).equals("unexpected EOF")
                    ? BadDumpException.cutOff("its zip archive ends early")
                    : BadDumpException.damaged("its zip archive does not unpack, or is encrypted");
        }
        if (largest == null) {
            throw new BadDumpException("The zip archive holds no hprof and no Perfetto trace, or is cut off before it");
        }
        return new Unpacked<>(largest, dumps);
    }

    private void readEntry(InputStream entry) throws IOException {
        var counted = inflated(entry, maxBytes - entryBytes);
        try (var content = buffered(counted)) {
            if (DumpFormat.find(head(content)) != null) {
                T result = reader.read(content);
                dumps++;
                if (counted.count > largestBytes) {
                    largest = result;
                    largestBytes = counted.count;
                }
            }
        }
        entryBytes += counted.count;
    }

    private static Limited inflated(InputStream packed, long maxBytes) throws IOException {
        InputStream unzipped = buffered(new Limited(Gzip.unpacked(packed), maxBytes));
        return new Limited(isZlib(head(unzipped)) ? new InflaterInputStream(unzipped) : unzipped, maxBytes);
    }

    private static InputStream buffered(InputStream in) {
        return new BufferedInputStream(in, BUFFER_BYTES);
    }

    private static final class Limited extends ProxyInputStream {
        private final long maxBytes;
        private long count;

        Limited(InputStream in, long maxBytes) {
            super(in);
            this.maxBytes = maxBytes;
        }

        @Override
        protected void afterRead(int bytes) {
            count += Math.max(0, bytes);
            if (count > maxBytes) {
                throw new PastLimit();
            }
        }
    }
}
