package dev.headroom.sdk;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Builds one line of a spool file: a letter for its kind, then a JSON object in ASCII. It allocates only to grow, so
 * one that was made large enough beforehand still works when the heap is full.
 */
final class Line {
    /** The {@code app}, {@code device} and {@code session} that a batch belongs to. A later one replaces it. */
    static final char HEAD = 'h';

    /** Marks a session's first batch. It is not sent. */
    static final char START = 'b';

    static final char SNAPSHOT = 's';
    static final char GC = 'g';
    static final char OOM = 'o';
    static final char EXIT = 'x';
    static final char LEAK = 'l';

    /** A reading that could not be taken. */
    static final long UNKNOWN = -1;

    /** The server's limit on ids, versions, screens and other names. */
    static final int MAX_NAME_CHARS = 128;

    static final int MAX_BYTES_PER_CHAR = 6;

    private byte[] bytes;
    private int size;

    Line(int capacity) {
        bytes = new byte[capacity];
    }

    static Line of(char kind) {
        return new Line(256).begin(kind);
    }

    /** Forgets what the line held. */
    Line begin(char kind) {
        size = 0;
        return add(kind).add('{');
    }

    Line end() {
        return add('}').add('\n');
    }

    Line beginObject(String name) {
        return key(name).add('{');
    }

    Line endObject() {
        return add('}');
    }

    /** Leaves out a negative value, such as {@link #UNKNOWN}. */
    Line number(String name, long value) {
        return value < 0 ? this : key(name).digits(value);
    }

    Line flag(String name, @Nullable Boolean value) {
        return value == null ? this : key(name).add(value ? "true" : "false");
    }

    Line name(String name, @Nullable String value) {
        return text(name, value, MAX_NAME_CHARS);
    }

    Line text(String name, @Nullable String value, int maxChars) {
        if (value == null) {
            return this;
        }
        key(name).add('"');
        for (int i = 0, end = cut(value, maxChars); i < end; i++) {
            escape(value.charAt(i));
        }
        return add('"');
    }

    /** How many characters of the text fit a limit, without splitting a surrogate pair. */
    static int cut(String text, int maxChars) {
        if (text.length() <= maxChars) {
            return text.length();
        }
        return Character.isHighSurrogate(text.charAt(maxChars - 1)) ? maxChars - 1 : maxChars;
    }

    int size() {
        return size;
    }

    void appendTo(SpoolFile file) throws IOException {
        file.append(bytes, size);
    }

    @Override
    public String toString() {
        return new String(bytes, 0, size, StandardCharsets.US_ASCII);
    }

    private Line key(String name) {
        if (bytes[size - 1] != '{') {
            add(',');
        }
        return add('"').add(name).add('"').add(':');
    }

    private Line digits(long value) {
        if (value >= 10) {
            digits(value / 10);
        }
        return add((char) ('0' + value % 10));
    }

    private void escape(char c) {
        if (c == '"' || c == '\\') {
            add('\\').add(c);
        } else if (c == '\n') {
            add('\\').add('n');
        } else if (c >= ' ' && c <= '~') {
            add(c);
        } else {
            add('\\').add('u');
            for (int shift = 12; shift >= 0; shift -= 4) {
                add(Character.forDigit((c >> shift) & 15, 16));
            }
        }
    }

    private Line add(String ascii) {
        for (int i = 0; i < ascii.length(); i++) {
            add(ascii.charAt(i));
        }
        return this;
    }

    private Line add(char ascii) {
        if (size == bytes.length) {
            bytes = Arrays.copyOf(bytes, size * 2);
        }
        bytes[size++] = (byte) ascii;
        return this;
    }
}
