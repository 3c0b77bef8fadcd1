package dev.headroom.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headroom.heap.BadDumpException;
import dev.headroom.perfetto.TracePackets;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Which reader a dump needs. Phones and tools give dumps all kinds of names, so the first bytes decide. */
enum DumpFormat {
    HPROF,
    PERFETTO;

    /** So many are enough to tell. */
    static final int HEAD_BYTES = 1 << 16;

    private static final String HPROF_START = "JAVA PROFILE ";

    /** Null if no reader takes a file that starts so. */
    static @Nullable DumpFormat find(byte[] head) {
        String start = new String(head, 0, Math.min(head.length, HPROF_START.length()), ISO_8859_1);
        if (head.length > 0 && HPROF_START.startsWith(start)) {
            return HPROF;
        }
        return TracePackets.starts(head) ? PERFETTO : null;
    }

    static DumpFormat of(byte[] head) {
        DumpFormat format = find(head);
        if (format == null) {
            throw new BadDumpException(
                    head.length == 0
                            ? "The file is empty"
                            : "The file is not an hprof heap dump, nor a Perfetto trace");
        }
        return format;
    }

    static byte[] head(ByteBuffer file) {
        byte[] head = new byte[Math.min(file.limit(), HEAD_BYTES)];
        file.get(0, head);
        return head;
    }
}
