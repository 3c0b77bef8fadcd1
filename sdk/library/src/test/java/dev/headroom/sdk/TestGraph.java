package dev.headroom.sdk;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Simulated Perfetto traces, with no more than the SDK reads. */
final class TestGraph {
    private TestGraph() {}

    static byte[] of(long pid, long wallMillis) {
        byte[] bootClock = message(1, number(1, 6), number(2, 5_000));
        byte[] wallClock = message(1, number(1, 1), number(2, wallMillis * 1_000_000));
        byte[] graph = message(56, number(1, pid), message(2, number(1, 99), new byte[200]));
        return join(message(1, message(6, wallClock, bootClock)), message(1, number(8, 5_000), graph));
    }

    /** As the memory limiter's, with a second file that must stay behind. */
    static byte[] zipped(byte[] content) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(new ZipEntry("metadata"));
            zip.write('?');
            zip.putNextEntry(new ZipEntry("profile"));
            zip.write(content);
        }
        return bytes.toByteArray();
    }

    static byte[] message(int field, byte[]... parts) {
        byte[] content = join(parts);
        return join(varint(field << 3 | 2), varint(content.length), content);
    }

    private static byte[] number(int field, long value) {
        return join(varint(field << 3), varint(value));
    }

    private static byte[] varint(long value) {
        return value < 0x80 ? new byte[] {(byte) value} : join(new byte[] {(byte) (value | 0x80)}, varint(value >> 7));
    }

    private static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            all.writeBytes(part);
        }
        return all.toByteArray();
    }
}
