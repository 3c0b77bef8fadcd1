package dev.headroom.sdk;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The process and the time of a Perfetto heap graph. A trace has no magic number, so reading all of it as protobuf is
 * also how the SDK knows that a file is one, and is whole.
 */
final class GraphOrigin {
    // A field's path from the top of the trace, with three digits for the number at each level.
    private static final long LEVEL = 1_000;
    private static final long PACKET = 1;
    private static final long GRAPH = 1_056;
    private static final long GRAPH_PID = 1_056_001;
    private static final long ZLIB_PACKETS = 1_050;
    private static final long ZSTD_PACKETS = 1_133;
    private static final long CLOCKS = 1_006;
    private static final long CLOCK = 1_006_001;
    private static final long CLOCK_ID = 1_006_001_001;
    private static final long CLOCK_NANOS = 1_006_001_002;

    private static final int WALL_CLOCK = 1;

    // Protobuf's wire types.
    private static final int NUMBER = 0;
    private static final int EIGHT_BYTES = 1;
    private static final int MESSAGE = 2;
    private static final int FOUR_BYTES = 5;

    /** Unknown if the trace's packets are compressed, as those from {@code ProfilingManager} are not. */
    long pid = Line.UNKNOWN;

    long wallMillis = Line.UNKNOWN;

    private final Sieve trace;
    private long clockId;
    private boolean holdsGraph;

    /** Reads the whole trace, and copies it if there is an output. */
    GraphOrigin(InputStream in, @Nullable OutputStream copy) throws IOException {
        trace = new Sieve(in, copy);
        while (!trace.atEnd()) {
            require(trace.peek(0, 1) == (PACKET << 3 | MESSAGE));
            field(0);
        }
        require(holdsGraph);
    }

    private void field(long parent) throws IOException {
        long tag = number();
        long path = tag >>> 3 < LEVEL ? parent * LEVEL + (tag >>> 3) : Line.UNKNOWN;
        int type = (int) (tag & 7);
        if (type == NUMBER) {
            note(path, number());
        } else if (type == MESSAGE) {
            message(path, number());
        } else {
            require(type == EIGHT_BYTES || type == FOUR_BYTES);
            trace.keep(type == EIGHT_BYTES ? 8 : 4);
        }
    }

    private void message(long path, long bytes) throws IOException {
        require(bytes >= 0);
        holdsGraph |= path == GRAPH || path == ZLIB_PACKETS || path == ZSTD_PACKETS;
        long end = trace.position() + bytes;
        if (path == PACKET || path == GRAPH || path == CLOCKS || path == CLOCK) {
            while (trace.position() < end) {
                field(path);
            }
            require(trace.position() == end);
        } else {
            trace.keep(bytes);
        }
    }

    private void note(long path, long value) {
        if (path == GRAPH_PID) {
            pid = value;
        } else if (path == CLOCK_ID) {
            clockId = value;
        } else if (path == CLOCK_NANOS && clockId == WALL_CLOCK) {
            wallMillis = value / 1_000_000;
        }
    }

    /** Seven bits to a byte, the lowest first. The high bit says that more follow. */
    private long number() throws IOException {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            require(shift < Long.SIZE);
            long part = trace.keepNumber(1);
            value |= (part & 0x7f) << shift;
            if (part < 0x80) {
                return value;
            }
        }
    }

    private static void require(boolean condition) throws Unstrippable {
        if (!condition) {
            throw new Unstrippable("it is neither a whole hprof nor a Perfetto heap graph");
        }
    }
}
