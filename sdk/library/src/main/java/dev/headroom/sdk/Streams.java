package dev.headroom.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/** What later Java has in {@code InputStream} and {@code Files}. */
final class Streams {
    private Streams() {}

    /** Reads until the buffer is full or the stream ends, and returns how much it read. */
    static int fill(InputStream in, byte[] buffer) throws IOException {
        int size = 0;
        for (int read; size < buffer.length && (read = in.read(buffer, size, buffer.length - size)) > 0; ) {
            size += read;
        }
        return size;
    }

    /** The start of a stream, as far as it fits the buffer. */
    static String readText(InputStream in, byte[] buffer) throws IOException {
        return new String(buffer, 0, fill(in, buffer), UTF_8);
    }

    /** The start of a file, or nothing if it cannot be read. */
    static String readText(File file, byte[] buffer) {
        try (InputStream in = new FileInputStream(file)) {
            return readText(in, buffer);
        } catch (IOException e) {
            return "";
        }
    }
}
