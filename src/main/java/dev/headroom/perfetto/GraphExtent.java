package dev.headroom.perfetto;

import static dev.headroom.perfetto.Wire.BYTES;
import static dev.headroom.perfetto.Wire.NUMBER;

import com.google.protobuf.CodedInputStream;
import java.io.IOException;

/** Which parts of a trace make up one dump of one process, and whether they are all there. */
final class GraphExtent {
    static final int OBJECT = 2 << 3 | BYTES;
    static final int FIELD_NAME = 4 << 3 | BYTES;
    private static final int PID = 1 << 3 | NUMBER;
    private static final int CONTINUED = 5 << 3 | NUMBER;
    private static final int INDEX = 6 << 3 | NUMBER;

    /** What one part says of itself. Its {@code index} counts the graph's parts from 0. */
    record Part(int pid, long index, boolean continued, int objects, boolean namesFields) {
        static Part read(byte[] bytes) throws IOException {
            int pid = 0;
            long index = 0;
            boolean continued = false;
            int objects = 0;
            boolean namesFields = false;
            var in = CodedInputStream.newInstance(bytes);
            for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
                objects += tag == OBJECT ? 1 : 0;
                namesFields |= tag == FIELD_NAME;
                switch (tag) {
                    case PID -> pid = in.readInt32();
                    case INDEX -> index = in.readUInt64();
                    case CONTINUED -> continued = in.readBool();
                    default -> in.skipField(tag);
                }
            }
            return new Part(pid, index, continued, objects, namesFields);
        }
    }

    /** Its place among the trace's graphs, from 1. */
    final int number;

    final int sequence;
    final int pid;

    /** In nanoseconds since the device booted. */
    final long timestamp;

    /** The places of its first and last part among all the parts of the trace. */
    final int firstPlace;

    int lastPlace;
    int objects;
    private int parts;
    private long highestIndex;
    private boolean ended;
    private boolean namesFields;

    GraphExtent(int number, int sequence, int pid, long timestamp, int firstPlace) {
        this.number = number;
        this.sequence = sequence;
        this.pid = pid;
        this.timestamp = timestamp;
        this.firstPlace = firstPlace;
    }

    /** Whether the next part of this graph's sequence is still its own. */
    boolean goesOnWith(Part part) {
        return !ended && (part.index() > 0 || highestIndex == 0) && (part.pid() == pid || part.pid() == 0);
    }

    void add(Part part, int place) {
        lastPlace = place;
        objects += part.objects();
        parts++;
        highestIndex = Math.max(highestIndex, part.index());
        ended = !part.continued();
        namesFields |= part.namesFields();
    }

    boolean lostParts() {
        return highestIndex >= parts;
    }

    /** Whether a part has said that it is the last. */
    boolean ended() {
        return ended;
    }

    /** Field names are written last, so a graph that has some has all of its objects. */
    boolean reachedItsNames() {
        return ended || namesFields;
    }

    boolean isWhole() {
        return ended && !lostParts() && objects > 0;
    }
}
