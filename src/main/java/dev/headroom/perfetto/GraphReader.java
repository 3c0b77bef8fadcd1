package dev.headroom.perfetto;

import static dev.headroom.perfetto.Wire.BYTES;
import static dev.headroom.perfetto.Wire.NUMBER;

import com.google.protobuf.CodedInputStream;
import dev.headroom.heap.AndroidBuild;
import dev.headroom.heap.BadDumpException;
import dev.headroom.heap.ObjectNumbers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Assembles a graph from its parts, in two passes. An object can come before its type and before the objects that it
 * refers to, and field names come last. So the first pass takes the ids and names, and the second the objects.
 */
final class GraphReader {
    private static final int ROOT = 7 << 3 | BYTES;
    private static final int LOCATION = 8 << 3 | BYTES;
    private static final int TYPE = 9 << 3 | BYTES;

    private final GraphExtent extent;
    private final Queue<byte[]> parts;
    private final ClearNames names;
    private final List<TypeRecord> typeRecords = new ArrayList<>();
    private final Map<Long, String> fieldNames = new LinkedHashMap<>();
    private final Map<Long, String> locations = new HashMap<>();
    private final GraphRoots roots = new GraphRoots();

    /** Empties the queue as it reads, so that the parts' memory is freed. */
    GraphReader(GraphExtent extent, Queue<byte[]> parts, ClearNames names) {
        this.extent = extent;
        this.parts = parts;
        this.names = names;
    }

    static BadDumpException unfinished() {
        return BadDumpException.cutOff("its heap graph lacks the last packets, which have the names. The trace's"
                + " buffer or time ran out, or the process was killed");
    }

    PerfettoHeap read(@Nullable AndroidBuild build, List<String> notes) throws IOException {
        var objects = new GraphObjects(readIdsAndNames());
        var fields = new GraphFields(fieldNames, names);
        var types = new GraphTypes(typeRecords, locations, fields, names);
        readObjects(objects, types, fields);
        if (!extent.ended() && fields.missedAName()) {
            throw unfinished();
        }
        objects.linkClasses(types.classes, fields);
        return new PerfettoHeap(objects, types.classes, fields, roots.complete(objects, types.classes), build, notes);
    }

    private ObjectNumbers readIdsAndNames() throws IOException {
        long[] ids = new long[extent.objects];
        int count = 0;
        var record = new ObjectRecord();
        for (byte[] part : parts) {
            var in = CodedInputStream.newInstance(part);
            for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
                switch (tag) {
                    case GraphExtent.OBJECT -> {
                        record.readId(in);
                        ids[count++] = record.id;
                    }
                    case GraphExtent.FIELD_NAME -> readName(Wire.message(in), fieldNames);
                    case LOCATION -> readName(Wire.message(in), locations);
                    case TYPE -> typeRecords.add(TypeRecord.read(Wire.message(in)));
                    case ROOT -> roots.read(Wire.message(in));
                    default -> in.skipField(tag);
                }
            }
        }
        var numbers = new ObjectNumbers(ids);
        if (numbers.id(0) <= 0) {
            throw BadDumpException.damaged("an object's id is no address");
        }
        return numbers;
    }

    private static void readName(CodedInputStream in, Map<Long, String> namesById) throws IOException {
        long id = 0;
        String name = "";
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            switch (tag) {
                case 1 << 3 | NUMBER -> id = in.readUInt64();
                case 2 << 3 | BYTES -> name = in.readString();
                default -> in.skipField(tag);
            }
        }
        namesById.put(id, name);
    }

    private void readObjects(GraphObjects objects, GraphTypes types, GraphFields fields) throws IOException {
        var record = new ObjectRecord();
        while (!parts.isEmpty()) {
            var in = CodedInputStream.newInstance(parts.remove());
            for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
                if (tag != GraphExtent.OBJECT) {
                    in.skipField(tag);
                    continue;
                }
                record.read(in);
                GraphTypes.ObjectType type = types.find(record.typeId);
                if (type == null) {
                    throw extent.ended()
                            ? BadDumpException.damaged("an object has a type that its graph does not name")
                            : unfinished();
                }
                objects.add(record, type, fields);
            }
        }
    }
}
