package dev.headroom.hprof;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import dev.headroom.heap.BadDumpException;
import dev.headroom.heap.DumpedNames;
import dev.headroom.heap.HeapRoot;
import dev.headroom.hprof.ClassRecord.Member;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** One pass over the file that finds its records, and checks every length so that later reads stay in bounds. */
final class HprofRecords {
    private static final int STRING = 0x01;
    private static final int LOAD_CLASS = 0x02;
    private static final int LAST_PROFILER_TAG = 0x0e;
    private static final int HEAP = 0x0c;
    private static final int HEAP_SEGMENT = 0x1c;
    private static final int HEAP_END = 0x2c;
    private static final byte SPACE = (byte) 0xfe;
    private static final byte ARRAY_WITHOUT_DATA = (byte) 0xc3;
    private static final int RECORD_HEADER = 9;

    /** From this position on, objects are in the ART space of this name. */
    record SpaceStart(int position, long nameId) {}

    /** The positions of classes, instances and arrays, in the file's order. */
    final IntArrayList objects = new IntArrayList();

    final List<ClassRecord> classes = new ArrayList<>();
    final List<HeapRoot> roots = new ArrayList<>();
    final List<SpaceStart> spaces = new ArrayList<>();

    private final LongIntHashMap strings = new LongIntHashMap();
    private final LongIntHashMap classLoads = new LongIntHashMap();
    private final HprofBytes bytes;
    private final ByteBuffer buffer;
    private final int idSize;
    private int position = HprofPreamble.BYTES;
    private int end;
    private boolean afterPrimitiveArray;

    HprofRecords(HprofBytes bytes) {
        this.bytes = bytes;
        buffer = bytes.buffer;
        idSize = bytes.idSize;
        boolean complete = false;
        while (position < buffer.limit()) {
            int tag = readRecord();
            complete = tag == HEAP || tag == HEAP_END || (complete && tag != HEAP_SEGMENT);
        }
        if (!complete) {
            throw BadDumpException.cutOff("it ends before its heap does");
        }
        if (objects.isEmpty()) {
            throw new BadDumpException("The dump holds no objects");
        }
    }

    /** A class's, field's or space's name as one printable word, which is how a trace's reader tells it from other text. */
    String name(long stringId) {
        int start = strings.get(stringId);
        if (start == 0) {
            return DumpedNames.UNKNOWN;
        }
        byte[] text = new byte[Math.min(DumpedNames.MAX_LENGTH, buffer.getInt(start - 4) - idSize)];
        buffer.get(start + idSize, text);
        return DumpedNames.printable(new String(text, UTF_8));
    }

    String className(long classId) {
        int start = classLoads.get(classId);
        return start == 0 ? "unknown" : name(bytes.id(start + idSize + 8));
    }

    private int readRecord() {
        int start = position;
        int tag = buffer.get(start);
        if ((tag < STRING || tag > LAST_PROFILER_TAG) && tag != HEAP_SEGMENT && tag != HEAP_END) {
            throw damaged("a record of the unknown kind 0x%02x".formatted(tag & 0xff));
        }
        long left = (long) buffer.limit() - start - RECORD_HEADER;
        if (left < 0 || bytes.unsignedInt(start + 5) > left) {
            throw BadDumpException.cutOff("the record at byte " + start + " is longer than the rest of the file");
        }
        position += RECORD_HEADER;
        end = position + buffer.getInt(start + 5);
        if (tag == STRING) {
            int record = take(idSize);
            strings.put(bytes.id(record), record);
        } else if (tag == LOAD_CLASS) {
            int record = take(2L * idSize + 8);
            classLoads.put(bytes.id(record + 4), record);
        } else if (tag == HEAP || tag == HEAP_SEGMENT) {
            while (position < end) {
                readHeapRecord();
            }
            afterPrimitiveArray = false;
        }
        position = end;
        return tag;
    }

    private void readHeapRecord() {
        byte tag = buffer.get(position++);
        switch (tag) {
            case HprofBytes.INSTANCE, HprofBytes.OBJECT_ARRAY, HprofBytes.PRIMITIVE_ARRAY -> readObject(tag);
            case HprofBytes.CLASS -> readClass();
            case SPACE -> spaces.add(new SpaceStart(position, bytes.id(take(4L + idSize) + 4)));
            case ARRAY_WITHOUT_DATA ->
                throw new BadDumpException(
                        "The dump has arrays without their contents, as DDMS once sent them: save it with Debug.dumpHprofData");
            default -> readRoot(tag & 0xff);
        }
    }

    private void readObject(byte tag) {
        int record = take(bytes.headerSize(tag));
        if (tag == HprofBytes.PRIMITIVE_ARRAY) {
            if (HprofBytes.primitiveSize(bytes.elementType(record)) == 0) {
                throw damaged("an array of an unknown type");
            }
            afterPrimitiveArray = true;
        }
        take(bytes.contentSize(tag, record));
        objects.add(record);
    }

    private void readClass() {
        int record = take(7L * idSize + 8);
        int instanceSize = buffer.getInt(position - 4);
        if (instanceSize < 0) {
            throw damaged("a class of negative size");
        }
        for (int constants = takeCount(); constants > 0; constants--) {
            take(2);
            take(bytes.sizeOf(takeType()));
        }
        List<Member> statics = readMembers(true);
        List<Member> fields = readMembers(false);
        long superId = bytes.id(record + idSize + 4);
        classes.add(new ClassRecord(bytes.id(record), superId, instanceSize, position - record, statics, fields));
        objects.add(record);
    }

    private List<Member> readMembers(boolean withValues) {
        List<Member> members = new ArrayList<>();
        for (int count = takeCount(); count > 0; count--) {
            long nameId = bytes.id(take(idSize));
            int type = takeType();
            members.add(new Member(nameId, type, take(withValues ? bytes.sizeOf(type) : 0)));
        }
        return members;
    }

    private void readRoot(int tag) {
        RootRecord layout = RootRecord.of(tag);
        if (layout == null) {
            throw damaged("a heap record of the unknown kind 0x%02x".formatted(tag));
        }
        int record = take(layout.size(idSize));
        HeapRoot.Kind kind = layout.kind();
        if (kind != null) {
            boolean hasThread = kind == HeapRoot.Kind.THREAD_OBJECT || kind == HeapRoot.Kind.JAVA_FRAME;
            roots.add(new HeapRoot(kind, bytes.id(record), hasThread ? buffer.getInt(record + idSize) : 0));
        }
    }

    private int takeCount() {
        return buffer.getChar(take(2));
    }

    private int takeType() {
        int type = buffer.get(take(1));
        if (bytes.sizeOf(type) == 0) {
            throw damaged("a field of an unknown type");
        }
        return type;
    }

    /** Steps over so many bytes, and returns where they start. */
    private int take(long count) {
        if (count > end - position) {
            throw damaged("a count or length that its record cannot hold");
        }
        int start = position;
        position += (int) count;
        return start;
    }

    private BadDumpException damaged(String what) {
        // KOOM keeps an array's length and drops its contents, so reading goes astray right after one.
        String hint = bytes.android && afterPrimitiveArray
                ? ". If KOOM stripped it, restore it with KOOM's koom-fill-crop tool first"
                : "";
        return BadDumpException.damaged("near byte " + position + " is " + what + hint);
    }
}
