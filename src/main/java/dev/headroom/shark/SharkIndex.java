package dev.headroom.shark;

import dev.headroom.heap.HeapRoot;
import dev.headroom.hprof.HprofBytes;
import dev.headroom.hprof.HprofClass;
import dev.headroom.hprof.HprofClass.Field;
import dev.headroom.hprof.HprofHeap;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import shark.HeapGraph;
import shark.HprofHeader;
import shark.HprofHeapGraph;
import shark.HprofVersion;
import shark.PrimitiveType;
import shark.RandomAccessHprofReader;
import shark.internal.ClassFieldsReader;
import shark.internal.HprofInMemoryIndex;
import shark.internal.SortedBytesMap;
import shark.internal.hppc.LongLongScatterMap;
import shark.internal.hppc.LongObjectScatterMap;
import shark.internal.hppc.LongScatterSet;

/**
 * Fills Shark's index from the heap, where Shark would read the file twice and sort it again. The index is internal to
 * Shark, and this is the one class that knows its layout in 2.14. Tests compare the results with stock Shark's.
 */
final class SharkIndex {
    /** Shark lets each number's width be chosen. Four bytes hold them all. */
    private static final int WIDTH = Integer.BYTES;

    private final HprofHeap heap;
    private final HprofBytes bytes;
    private final SharkRecords records;
    private final Map<String, Long> nameIds = new HashMap<>();
    private final LongObjectScatterMap<String> names = new LongObjectScatterMap<>();
    private final HprofInMemoryIndex index;

    SharkIndex(HprofHeap heap, SharkRecords records) {
        this.heap = heap;
        this.records = records;
        bytes = heap.bytes;
        List<HprofClass> classes = heap.classes().stream()
                .filter(type -> type.record.id() != 0)
                .sorted(Comparator.comparingLong(type -> type.record.id()))
                .toList();
        var classNames = new LongLongScatterMap(classes.size());
        ByteBuffer classEntries = ByteBuffer.allocate(classes.size() * (2 * bytes.idSize + 4 * WIDTH));
        ByteBuffer members = ByteBuffer.allocate(
                classes.stream().mapToInt(type -> 4 + type.record.size()).sum());
        for (HprofClass type : classes) {
            classNames.set(type.record.id(), nameId(type.name));
            bytes.putId(classEntries, type.record.id());
            // No position: Shark reads a class's members from the index alone.
            bytes.putId(classEntries.putInt(0), type.record.superId());
            classEntries
                    .putInt(type.record.instanceSize())
                    .putInt(type.record.size())
                    .putInt(members.position());
            putMembers(members, type.statics, true);
            putMembers(members, type.declaredFields, false);
        }
        var sticky = new LongScatterSet();
        heap.roots().stream()
                .filter(root -> root.kind() == HeapRoot.Kind.STICKY_CLASS)
                .forEach(root -> sticky.add(root.id()));
        index = construct(
                WIDTH,
                names,
                classNames,
                sorted(classEntries.array(), bytes.idSize + 4 * WIDTH),
                entries(HprofBytes.INSTANCE),
                entries(HprofBytes.OBJECT_ARRAY),
                entries(HprofBytes.PRIMITIVE_ARRAY),
                List.of(),
                null,
                WIDTH,
                WIDTH,
                WIDTH,
                WIDTH,
                false,
                new ClassFieldsReader(bytes.idSize, members.array()),
                WIDTH,
                sticky);
    }

    /** A graph with empty caches. It has no roots: {@link SharkView} supplies those that matter. */
    HeapGraph openGraph() {
        // Names are already spelled as Android spells them.
        var header = new HprofHeader(0, HprofVersion.ANDROID, bytes.idSize);
        return new HprofHeapGraph(
                header, RandomAccessHprofReader.Companion.openReaderFor(() -> records, header), index);
    }

    private void putMembers(ByteBuffer members, List<Field> fields, boolean withValues) {
        members.putChar((char) fields.size());
        for (Field field : fields) {
            bytes.putId(members, nameId(field.name()));
            members.put((byte) field.type());
            if (withValues && field.isReference()) {
                bytes.putId(members, records.fieldValue(field.offset()));
            } else if (withValues) {
                members.put(bytes.buffer.slice(field.offset(), bytes.sizeOf(field.type())));
            }
        }
    }

    /** Each entry is an id, a position, a class's id or a primitive type, and the record's size. */
    private SortedBytesMap entries(byte tag) {
        boolean primitive = tag == HprofBytes.PRIMITIVE_ARRAY;
        int valueSize = 2 * WIDTH + (primitive ? 1 : bytes.idSize);
        int count = primitive ? 1 : 0;
        for (int object = 0; object < heap.count(); object++) {
            count += heap.tag(object) == tag ? 1 : 0;
        }
        ByteBuffer entries = ByteBuffer.allocate(count * (bytes.idSize + valueSize));
        for (int object = 0; object < heap.count(); object++) {
            if (heap.tag(object) == tag) {
                putEntry(entries, object, tag);
            }
        }
        if (primitive) {
            bytes.putId(entries, records.blankId);
            entries.putInt(SharkRecords.BLANK_POSITION)
                    .put(typeOrdinal(PrimitiveType.BYTE.getHprofType()))
                    .putInt(bytes.headerSize(tag));
        }
        return sorted(entries.array(), valueSize);
    }

    private void putEntry(ByteBuffer entries, int object, byte tag) {
        int position = heap.position(object);
        bytes.putId(entries, heap.id(object));
        entries.putInt(position);
        if (tag == HprofBytes.PRIMITIVE_ARRAY) {
            entries.put(typeOrdinal(bytes.elementType(position)));
        } else {
            bytes.putId(entries, bytes.classId(tag, position));
        }
        entries.putInt(bytes.headerSize(tag) + heap.contentSize(object));
    }

    /** Shark lists the primitive types in the order of their codes. */
    private static byte typeOrdinal(int type) {
        return (byte) (type - PrimitiveType.BOOLEAN.getHprofType());
    }

    private SortedBytesMap sorted(byte[] entries, int valueSize) {
        return new SortedBytesMap(bytes.idSize == Long.BYTES, valueSize, entries);
    }

    private long nameId(String name) {
        return nameIds.computeIfAbsent(name, unseen -> {
            long id = nameIds.size() + 1L;
            names.set(id, name);
            return id;
        });
    }

    private static HprofInMemoryIndex construct(@Nullable Object... arguments) {
        try {
            var constructor = Arrays.stream(HprofInMemoryIndex.class.getDeclaredConstructors())
                    .filter(candidate -> candidate.getParameterCount() == arguments.length)
                    .findFirst()
                    .orElseThrow(NoSuchMethodException::new);
            constructor.setAccessible(true);
            return (HprofInMemoryIndex) constructor.newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Shark's index is not that of version 2.14", e);
        }
    }
}
