package dev.headroom.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;

/** A short file that an app's processes read and change one at a time, under a lock of the operating system's. */
final class SharedText {
    private static final int MAX_BYTES = 4_096;

    interface Change {
        /** The text is empty if the file was missing. */
        String apply(String text);
    }

    private SharedText() {}

    static String read(File path) throws IOException {
        return path.exists() ? update(path, text -> text) : "";
    }

    /** Returns the new text. It is synchronized because the lock holds off only other processes. */
    static synchronized String update(File path, Change change) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path, "rw")) {
            file.getChannel().lock();
            byte[] bytes = new byte[(int) Math.min(file.length(), MAX_BYTES)];
            file.readFully(bytes);
            String before = new String(bytes, UTF_8);
            String after = change.apply(before);
            if (!after.equals(before)) {
                file.seek(0);
                file.write(after.getBytes(UTF_8));
                file.setLength(file.getFilePointer());
            }
            return after;
        }
    }
}
