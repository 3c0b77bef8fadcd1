package dev.headroom.sdk;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Reads a dump of either format, plain, gzipped or as the largest file of a zip. Its first bytes decide. */
final class DumpFiles {
    private static final byte[] GZIP_START = {0x1f, (byte) 0x8b};
    private static final byte[] ZIP_START = {'P', 'K', 3, 4};

    private interface Reader<T> {
        T read(InputStream dump) throws IOException;
    }

    private DumpFiles() {}

    /** Writes the dump without the app's data. A Perfetto graph has none. After a failure the output is worthless. */
    static void strip(File file, OutputStream out, Allowlist allowlist) throws IOException {
        if (read(file, dump -> startsWith(dump, HprofStripper.START))) {
            HprofSurvey survey = read(file, dump -> HprofStripper.survey(dump, allowlist));
            read(file, dump -> {
                HprofStripper.write(dump, out, allowlist, survey);
                return true;
            });
        } else {
            read(file, dump -> new GraphOrigin(dump, out));
        }
    }

    static GraphOrigin originOfGraph(File file) throws IOException {
        return read(file, dump -> new GraphOrigin(dump, null));
    }

    private static <T> T read(File file, Reader<T> reader) throws IOException {
        try (InputStream in = new BufferedInputStream(new FileInputStream(file))) {
            if (!startsWith(in, ZIP_START)) {
                return readUnpacked(in, reader);
            }
            // Android's memory limiter zips its graph with other files.
            // What those hold is unknown, so they stay behind.
            try (ZipFile zip = new ZipFile(file);
                    InputStream entry = new BufferedInputStream(zip.getInputStream(largestIn(zip)))) {
                return readUnpacked(entry, reader);
            }
        } catch (ZipException | EOFException e) {
            throw new Unstrippable("it does not unpack");
        }
    }

    private static <T> T readUnpacked(InputStream in, Reader<T> reader) throws IOException {
        if (!startsWith(in, GZIP_START)) {
            return reader.read(in);
        }
        try (InputStream unpacked = new BufferedInputStream(new GZIPInputStream(in, 1 << 13))) {
            return reader.read(unpacked);
        }
    }

    private static ZipEntry largestIn(ZipFile zip) throws ZipException {
        if (zip.size() == 0) {
            throw new ZipException();
        }
        return Collections.max(Collections.list(zip.entries()), (a, b) -> Long.compare(a.getSize(), b.getSize()));
    }

    private static boolean startsWith(InputStream buffered, byte[] expected) throws IOException {
        byte[] start = new byte[expected.length];
        buffered.mark(start.length);
        Streams.fill(buffered, start);
        buffered.reset();
        return Arrays.equals(start, expected);
    }
}
