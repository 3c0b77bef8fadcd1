package dev.headroom.hprof;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongLongHashMap;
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

    /** What Tailor drops of a class's record: a serial number, two reserved ids, and half of the instances' size. */
    private static final int TAILORED_CLASS_BYTES = 4 + 8 + 2;

    /** From this position on, objects are in the ART space of this name. */
    record SpaceStart(int position, long nameId) {}

    /** The positions of classes, instances and arrays, in the file's order. */
    final IntArrayList objects = new IntArrayList();

    final List<ClassRecord> classes = new ArrayList<>();
    final List<HeapRoot> roots = new ArrayList<>();
    final List<SpaceStart> spaces = new ArrayList<>();

    final HprofBytes bytes;

    /** The position of each string's id. Its length comes just before. */
    private final LongIntHashMap strings = new LongIntHashMap();

    private final LongLongHashMap classNameIds = new LongLongHashMap();
    private final ByteBuffer buffer;
    private final int idSize;
    private final boolean tailored;
    private int position;

    /** Where the record that is being read says that it ends. In a file that is cut off, that is past the last byte. */
    private long end;

    private int threads;

    private HprofRecords(HprofBytes bytes) {
        this.bytes = bytes;
        buffer = bytes.buffer;
        idSize = bytes.idSize;
        tailored = bytes.dialect == Dialect.TAILOR;
        position = tailored ? HprofPreamble.TAILOR.length() : HprofPreamble.BYTES;
    }

    /**
     * Nothing marks a dump as KOOM's, but the first array that lacks its contents puts a reader of whole dumps out of
     * step, and the other way round. So if the file is bad either way, the reading that got further names the cause.
     */
    static HprofRecords of(ByteBuffer file) {
        HprofPreamble header = HprofPreamble.read(file);
        var stated = new HprofRecords(new HprofBytes(file, header, header.dialect()));
        try {
            return stated.readAll();
        } catch (BadDumpException bad) {
            if (!header.android() || stated.tailored) {
                throw bad;
            }
            var koom = new HprofRecords(new HprofBytes(file, header, Dialect.KOOM));
            try {
                return koom.readAll();
            } catch (BadDumpException badAsKooms) {
                throw koom.objects.size() > stated.objects.size() ? badAsKooms : bad;
            }
        }
    }

    private HprofRecords readAll() {
        boolean complete = false;
        while (position < buffer.limit()) {
            end = Long.MAX_VALUE;
            int tag = tailored ? readTailoredRecord() : readRecord();
            complete = tag == HEAP || tag == HEAP_END || (complete && tag != HEAP_SEGMENT);
        }
        if (!complete) {
            throw BadDumpException.cutOff("it ends before its heap does");
        }
        if (objects.isEmpty()) {
            throw new BadDumpException("The dump holds no objects");
        }
        return this;
    }

    /**
     * A class's, field's or space's name as one printable word, which is how a trace's reader tells it from other text.
     */
    String name(long stringId) {
        int start = strings.get(stringId);
        if (start == 0) {
            return DumpedNames.UNKNOWN;
        }
        int length = tailored ? buffer.getChar(start - 2) : buffer.getInt(start - 4);
        byte[] text = new byte[Math.min(DumpedNames.MAX_LENGTH, length - idSize)];
        buffer.get(start + idSize, text);
        return DumpedNames.printable(new String(text, UTF_8));
    }

    /** Headroom's SDK says so in a name under an id that no runtime gives out. */
    boolean isStrippedBySdk() {
        return name(-1).equals("stripped-by-headroom");
    }

    String className(long classId) {
        return classNameIds.containsKey(classId) ? name(classNameIds.get(classId)) : "unknown";
    }

    private int readRecord() {
        int tag = buffer.get(position);
        if ((tag < STRING || tag > LAST_PROFILER_TAG) && tag != HEAP_SEGMENT && tag != HEAP_END) {
            throw unknownKind("record", tag);
        }
        long length = bytes.unsignedInt(take(RECORD_HEADER) + 5);
        end = position + length;
        if (tag == STRING) {
            readString();
        } else if (tag == LOAD_CLASS) {
            int record = take(2L * idSize + 8);
            classNameIds.put(bytes.id(record + 4), bytes.id(record + idSize + 8));
        } else if (tag == HEAP || tag == HEAP_SEGMENT) {
            while (position < end) {
                readHeapRecord();
            }
        }
        take(end - position);
        return tag;
    }

    /** A segment has no length here: it lasts until the next one, or the heap's end. */
    private int readTailoredRecord() {
        int tag = buffer.get(position++);
        switch (tag) {
            case STRING -> {
                int length = takeCount();
                end = (long) position + length;
                readString();
            }
            case LOAD_CLASS -> classNameIds.put(bytes.id(take(idSize)), bytes.id(take(idSize)));
            case HEAP_SEGMENT -> {
                while (position < buffer.limit()
                        && buffer.get(position) != HEAP_SEGMENT
                        && buffer.get(position) != HEAP_END) {
                    readHeapRecord();
                }
            }
            case HEAP_END -> {}
            default -> throw unknownKind("record", tag);
        }
        return tag;
    }

    private void readString() {
        int record = take(idSize);
        take(end - position);
        strings.put(bytes.id(record), record);
    }

    private void readHeapRecord() {
        byte tag = buffer.get(take(1));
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
        if (tag == HprofBytes.PRIMITIVE_ARRAY && HprofBytes.primitiveSize(bytes.elementType(record)) == 0) {
            throw damaged("an array of an unknown type");
        }
        long size = bytes.contentSize(tag, record);
        if (bytes.hasContent(tag, record)) {
            take(size);
        } else if (size > Math.min(end - position, Integer.MAX_VALUE)) {
            throw tooLong();
        } else {
            end -= size;
        }
        objects.add(record);
    }

    private void readClass() {
        int dropped = tailored ? TAILORED_CLASS_BYTES : 0;
        int record = take(7L * idSize + 8 - dropped);
        int instanceSize = tailored ? buffer.getChar(position - 2) : buffer.getInt(position - 4);
        if (instanceSize < 0) {
            throw damaged("a class of negative size");
        }
        for (int constants = takeCount(); constants > 0; constants--) {
            take(2);
            take(bytes.sizeOf(takeType()));
        }
        List<Member> statics = readMembers(true);
        List<Member> fields = readMembers(false);
        long superId = bytes.id(record + idSize + (tailored ? 0 : 4));
        classes.add(
                new ClassRecord(bytes.id(record), superId, instanceSize, position - record + dropped, statics, fields));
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
            throw unknownKind("heap record", tag);
        }
        int record = take(tailored ? (long) layout.ids() * idSize : layout.size(idSize));
        HeapRoot.Kind kind = layout.kind();
        if (kind != null) {
            roots.add(new HeapRoot(kind, bytes.id(record), threadOf(kind, record)));
        }
    }

    /** Tailor drops the threads' serial numbers, but the runtime writes each thread just before its local variables. */
    private int threadOf(HeapRoot.Kind kind, int record) {
        if (kind == HeapRoot.Kind.THREAD_OBJECT) {
            threads++;
        } else if (kind != HeapRoot.Kind.JAVA_FRAME) {
            return 0;
        }
        return tailored ? threads : buffer.getInt(record + idSize);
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
            throw tooLong();
        }
        if (count > buffer.limit() - position) {
            throw BadDumpException.cutOff("near byte " + position + " is a record longer than the rest of the file");
        }
        int start = position;
        position += (int) count;
        return start;
    }

    private BadDumpException tooLong() {
        return damaged("a count or length that its record cannot hold");
    }

    private BadDumpException unknownKind(String record, int tag) {
        return damaged("a %s of the unknown kind 0x%02x".formatted(record, tag & 0xff));
    }

    private BadDumpException damaged(String what) {
        return BadDumpException.damaged("near byte " + position + " is " + what);
    }
}
