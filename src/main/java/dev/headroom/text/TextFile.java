package dev.headroom.text;

import static java.util.Objects.requireNonNullElse;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.HexFormat;
import java.util.zip.ZipException;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** An uploaded text file, plain or gzip, in UTF-8 or with a byte order mark, read in lines of bounded length. */
public final class TextFile implements Closeable {
    public static final int MAX_LINE = 16 * 1024;

    private static final long MAX_BYTES = 2L << 30;

    private final BufferedReader reader;
    private final char[] buffer = new char[4 * MAX_LINE];
    private int start;
    private int end;
    private boolean afterReturn;
    private boolean tooLong;
    private long lineNumber;

    /** What is done with the file. */
    public interface Job<T> {
        T read(TextFile file) throws IOException;
    }

    private TextFile(InputStream in) throws IOException {
        var bounded = BoundedInputStream.builder()
                .setInputStream(unpacked(in))
                .setMaxCount(MAX_BYTES)
                .setOnMaxCount((max, count) -> {
                    throw new UnreadableTextException("The file holds more than 2 GiB of text");
                })
                .get();
        var text = BOMInputStream.builder()
                .setInputStream(bounded)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        reader = new BufferedReader(new InputStreamReader(text, requireNonNullElse(text.getBOMCharsetName(), "UTF-8")));
    }

    /** Leaves {@code in} open. */
    public static <T> T read(InputStream in, Job<T> job) throws IOException {
        try (var file = new TextFile(CloseShieldInputStream.wrap(in))) {
            return job.read(file);
        } catch (EOFException | ZipException e) {
            throw new UnreadableTextException("The file is cut off or damaged: " + e.getMessage());
        }
    }

    private static InputStream unpacked(InputStream in) throws IOException {
        var buffered = new BufferedInputStream(in);
        buffered.mark(4);
        String magic = HexFormat.of().formatHex(buffered.readNBytes(4));
        buffered.reset();
        if (magic.equals("504b0304")) {
            throw new UnreadableTextException("This is a zip archive; send the text file in it, plain or gzip");
        }
        return Gzip.unpacked(buffered);
    }

    /** The start of the text, left unread. Call it first. */
    public String head(int length) throws IOException {
        reader.mark(length);
        int read = IOUtils.read(reader, buffer, 0, length);
        reader.reset();
        return new String(buffer, 0, read);
    }

    /** The whole text, for a caller that reads no lines. */
    public Reader reader() {
        return reader;
    }

    /** The next line, cut at {@link #MAX_LINE}, or null at the end. An old adb on Windows ends lines with CR CR LF. */
    @Nullable
    public String nextLine() throws IOException {
        while (afterReturn && (start < end || fill())) {
            afterReturn = buffer[start] == '\r';
            if (afterReturn || buffer[start] == '\n') {
                start++;
            }
        }
        int length = 0;
        tooLong = false;
        while (true) {
            int i = start + length;
            while (i < end && buffer[i] != '\n' && buffer[i] != '\r') {
                i++;
            }
            tooLong |= i - start > MAX_LINE;
            length = Math.min(i - start, MAX_LINE);
            if (i < end) {
                afterReturn = buffer[i] == '\r';
                return take(length, i + 1);
            }
            end = start + length;
            if (!fill()) {
                return length == 0 ? null : take(length, end);
            }
        }
    }

    /** Whether the last line was cut. */
    public boolean tooLong() {
        return tooLong;
    }

    public long lineNumber() {
        return lineNumber;
    }

    private String take(int length, int next) {
        String line = new String(buffer, start, length);
        start = next;
        lineNumber++;
        return line;
    }

    private boolean fill() throws IOException {
        System.arraycopy(buffer, start, buffer, 0, end - start);
        end -= start;
        start = 0;
        int read = reader.read(buffer, end, buffer.length - end);
        end += Math.max(read, 0);
        return read > 0;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
