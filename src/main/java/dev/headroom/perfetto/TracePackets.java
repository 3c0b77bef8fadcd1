package dev.headroom.perfetto;

import static dev.headroom.perfetto.Wire.BYTES;
import static dev.headroom.perfetto.Wire.NUMBER;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.headroom.heap.BadDumpException;
import dev.headroom.text.ByteSizes;
import io.airlift.compress.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.InflaterInputStream;
import tools.jackson.databind.util.ByteBufferBackedInputStream;

/**
 * Goes through a trace, which is protobuf's field 1 over and over: the byte 0x0a, a length, and a packet. A packet can
 * wrap more of the same, compressed, and those are handed on in its place.
 */
public final class TracePackets {
    /** ART starts a new packet after 400 kB, and only one array's references make a packet longer. */
    private static final int MAX_PACKET_BYTES = 128 << 20;

    private static final int PACKET = 1 << 3 | BYTES;
    private static final int TIMESTAMP = 8 << 3 | NUMBER;
    private static final int SEQUENCE = 10 << 3 | NUMBER;
    private static final int ZLIB_PACKETS = 50 << 3 | BYTES;
    private static final int GRAPH = 56 << 3 | BYTES;
    private static final int ZSTD_PACKETS = 133 << 3 | BYTES;

    /** Takes what the packets hold, in the trace's order. */
    interface Visitor {
        /** A part of a heap graph. Each process writes its parts to a sequence of its own. */
        void graphPart(int sequence, long timestamp, byte[] part) throws IOException;

        /** Any other field of a packet, which it must read or skip. */
        default void otherField(int tag, CodedInputStream packet) throws IOException {
            packet.skipField(tag);
        }
    }

    private final Visitor visitor;
    private final long maxBytes;
    private long unpackedBytes;

    private TracePackets(Visitor visitor, long maxBytes) {
        this.visitor = visitor;
        this.maxBytes = maxBytes;
    }

    /**
     * Whether a file that starts with these bytes is a trace. A trace has no magic number, and its first byte is a line
     * break, so the first packet has to be well-formed as far as it is there.
     */
    public static boolean starts(byte[] head) {
        var in = CodedInputStream.newInstance(head);
        try {
            if (in.readTag() != PACKET) {
                return false;
            }
            long end = (long) in.readRawVarint32() + in.getTotalBytesRead();
            while (in.getTotalBytesRead() < end) {
                int tag = in.readTag();
                if (tag == GRAPH || tag == ZLIB_PACKETS || tag == ZSTD_PACKETS || tag == SEQUENCE) {
                    return true;
                }
                if (tag == 0 || !in.skipField(tag)) {
                    return false;
                }
            }
            return in.getTotalBytesRead() == end && (in.isAtEnd() || in.readTag() == PACKET);
        } catch (IOException notProtobuf) {
            return false;
        }
    }

    /** The packets may come to {@code maxBytes} when they are inflated. */
    static void read(ByteBuffer trace, long maxBytes, Visitor visitor) {
        try {
            new TracePackets(visitor, maxBytes).readAll(new ByteBufferBackedInputStream(trace.duplicate()), false);
        } catch (EOFException e) {
            throw BadDumpException.cutOff("it ends within one of its trace's packets");
        } catch (IOException e) {
            throw malformed();
        }
    }

    static BadDumpException malformed() {
        return BadDumpException.damaged("one of its trace's packets is not valid protobuf");
    }

    private void readAll(InputStream packets, boolean wrapped) throws IOException {
        for (int tag = packets.read(); tag >= 0; tag = packets.read()) {
            if (tag != PACKET) {
                throw BadDumpException.damaged("its trace has other bytes where a packet should start");
            }
            int length = length(packets);
            byte[] packet = packets.readNBytes(length);
            if (packet.length < length) {
                throw new EOFException();
            }
            readPacket(CodedInputStream.newInstance(packet), wrapped);
        }
    }

    private int length(InputStream packets) throws IOException {
        int first = packets.read();
        if (first < 0) {
            throw new EOFException();
        }
        int length;
        try {
            length = CodedInputStream.readRawVarint32(first, packets);
        } catch (InvalidProtocolBufferException e) {
            throw packets.read() < 0 ? new EOFException() : e;
        }
        if (length < 0 || length > MAX_PACKET_BYTES) {
            throw BadDumpException.damaged("a packet claims more than " + ByteSizes.format(MAX_PACKET_BYTES));
        }
        // An empty packet takes two bytes, and a few kilobytes can inflate to billions of them.
        unpackedBytes += length + 2;
        if (unpackedBytes > maxBytes) {
            throw BadDumpException.tooLarge(maxBytes);
        }
        return length;
    }

    private void readPacket(CodedInputStream packet, boolean wrapped) throws IOException {
        int sequence = 0;
        long timestamp = 0;
        byte[] part = null;
        // The tracing service appends the sequence's id to what a process wrote, so it comes after the graph.
        for (int tag = packet.readTag(); tag != 0; tag = packet.readTag()) {
            switch (tag) {
                case TIMESTAMP -> timestamp = packet.readUInt64();
                case SEQUENCE -> sequence = packet.readUInt32();
                case GRAPH -> part = packet.readByteArray();
                case ZLIB_PACKETS, ZSTD_PACKETS -> {
                    if (wrapped) {
                        throw BadDumpException.damaged("its compressed packets hold more compressed packets");
                    }
                    readCompressed(packet.readByteArray(), tag == ZSTD_PACKETS);
                }
                default -> visitor.otherField(tag, packet);
            }
        }
        if (part != null) {
            visitor.graphPart(sequence, timestamp, part);
        }
    }

    private void readCompressed(byte[] compressed, boolean zstd) throws IOException {
        var source = new ByteArrayInputStream(compressed);
        InputStream inflating = zstd ? new ZstdInputStream(source) : new InflaterInputStream(source);
        try (var packets = new BufferedInputStream(new NamingDamage(inflating), 1 << 16)) {
            readAll(packets, true);
        } catch (EOFException e) {
            throw BadDumpException.damaged("its compressed packets end within a packet");
        }
    }

    /** On bad input the zstd decoder throws unchecked exceptions of several kinds, which must not pass for bugs. */
    private static final class NamingDamage extends FilterInputStream {
        NamingDamage(InputStream inflating) {
            super(inflating);
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            try {
                return in.read(into, offset, length);
            } catch (IOException | RuntimeException e) {
                throw BadDumpException.damaged("its compressed packets do not inflate");
            }
        }
    }
}
