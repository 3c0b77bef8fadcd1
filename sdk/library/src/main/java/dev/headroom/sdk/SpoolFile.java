package dev.headroom.sdk;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A spool file that one thread of one process holds, to write or to send it. The hold is a lock of the operating
 * system's, so it ends when the process dies. A new file is locked before its first byte is written, so an empty file
 * is nobody's to claim.
 */
final class SpoolFile implements Closeable {
    /** POSIX drops a process's lock when any of its handles on the file closes, so a held file is not even opened. */
    private static final Set<String> HELD = Collections.synchronizedSet(new HashSet<>());

    final File path;
    private final RandomAccessFile file;
    private long length;
    private boolean closed;

    private SpoolFile(File path, RandomAccessFile file) {
        this.path = path;
        this.file = file;
    }

    static SpoolFile create(File path, byte[] content) throws IOException {
        SpoolFile created = lock(path);
        if (created == null) {
            throw new IOException("Cannot lock " + path);
        }
        try {
            created.append(content, content.length);
            return created;
        } catch (Throwable e) {
            created.discard();
            throw e;
        }
    }

    /** Null if the file is gone, or somebody holds it. */
    static @Nullable SpoolFile claim(File path) {
        if (path.length() == 0) {
            long modified = path.lastModified();
            if (modified != 0 && Math.abs(System.currentTimeMillis() - modified) > Worker.DAY_MILLIS) {
                path.delete(); // Its writer died before the first byte.
            }
            return null;
        }
        try {
            SpoolFile held = lock(path);
            if (held != null && held.length == 0) {
                held.discard(); // Another process finished with it a moment ago.
                return null;
            }
            return held;
        } catch (IOException e) {
            return null; // Older Android reports a lock that is taken in this way.
        }
    }

    private static @Nullable SpoolFile lock(File path) throws IOException {
        if (!HELD.add(path.getName())) {
            return null;
        }
        RandomAccessFile file = null;
        SpoolFile held = null;
        try {
            file = new RandomAccessFile(path, "rw");
            if (file.getChannel().tryLock() != null) {
                long length = file.length();
                file.seek(length);
                held = new SpoolFile(path, file);
                held.length = length;
            }
            return held;
        } finally {
            if (held == null) {
                release(path, file);
            }
        }
    }

    /** Writes all or, on a full disk, nothing: half a line would spoil the one after it. Allocates nothing. */
    void append(byte[] bytes, int count) throws IOException {
        try {
            file.write(bytes, 0, count);
            length += count;
        } catch (IOException e) {
            file.setLength(length);
            throw e;
        }
    }

    byte[] read() throws IOException {
        byte[] bytes = new byte[(int) Math.min(length, Spool.MAX_BYTES)];
        file.seek(0);
        file.readFully(bytes);
        return bytes;
    }

    /** Empties the file first, for a process that has it open and gets the lock next. Windows deletes no open file. */
    void discard() throws IOException {
        try {
            file.setLength(0);
        } finally {
            close();
            path.delete();
        }
    }

    @Override
    public void close() throws IOException {
        if (!closed) {
            closed = true;
            release(path, file);
        }
    }

    private static void release(File path, @Nullable RandomAccessFile file) throws IOException {
        try {
            if (file != null) {
                file.close();
            }
        } finally {
            HELD.remove(path.getName());
        }
    }
}
