package dev.headroom.shark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headroom.heap.AndroidBuild;
import dev.headroom.heap.Heap;
import dev.headroom.hprof.HprofClass;
import dev.headroom.hprof.HprofClass.Field;
import dev.headroom.hprof.HprofHeap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import okio.Buffer;
import shark.AndroidBuildMirror;
import shark.ByteArraySourceProvider;
import shark.GcRoot;
import shark.HeapGraph;
import shark.HprofHeader;
import shark.HprofHeapGraph;
import shark.HprofIndex;
import shark.HprofRecord;
import shark.HprofRecord.HeapDumpRecord.GcRootRecord;
import shark.HprofRecord.HeapDumpRecord.ObjectRecord.ClassDumpRecord;
import shark.HprofRecord.HeapDumpRecord.ObjectRecord.InstanceDumpRecord;
import shark.HprofRecord.HeapDumpRecord.ObjectRecord.ObjectArrayDumpRecord;
import shark.HprofRecord.HeapDumpRecord.ObjectRecord.PrimitiveArrayDumpRecord;
import shark.HprofVersion;
import shark.HprofWriter;
import shark.PrimitiveType;
import shark.ValueHolder;

/**
 * A small hprof in memory, for Shark to open as it would any. It holds the objects to be judged, what Shark {@linkplain
 * InspectedObjects reads to judge them}, and their classes. So Shark's time does not grow with the dump, and it never
 * meets a format, an obfuscated name or a missing object that it cannot handle.
 */
final class Excerpt {
    /** Shark looks these up by name, for their static fields. */
    private static final Set<String> NAMED_CLASSES =
            Set.of("android.app.ActivityThread", "leakcanary.KeyedWeakReference");

    /** Shark climbs a view's parents without looking for a loop. No real view has so many. */
    private static final int MAX_PARENTS = 1000;

    private final HprofHeap heap;
    private final BitSet objects;
    private final HprofWriter writer;
    private final BitSet writtenClasses = new BitSet();
    private final Map<String, Long> nameIds = new HashMap<>();

    /** An empty array that stands for every object left out. Null would not do: it can mean that the holder leaks. */
    private long blankId = 1;

    private Excerpt(HprofHeap heap, BitSet objects, HprofWriter writer) {
        this.heap = heap;
        this.objects = objects;
        this.writer = writer;
        while (heap.find(blankId) != Heap.NONE) {
            blankId++;
        }
    }

    static HeapGraph open(HprofHeap heap, BitSet judged, List<GcRoot> roots) {
        var file = new Buffer();
        // The heap already spells names as Android does.
        var header = new HprofHeader(0, HprofVersion.ANDROID, heap.bytes.idSize);
        try (HprofWriter writer = HprofWriter.Companion.openWriterFor(file, header)) {
            new Excerpt(heap, InspectedObjects.around(heap, judged), writer).write(roots);
        }
        HeapGraph graph = HprofHeapGraph.Companion.openHeapGraph(
                new ByteArraySourceProvider(file.readByteArray()),
                null,
                HprofIndex.Companion.defaultIndexedGcRootTags());
        AndroidBuild build = heap.build();
        if (build != null) {
            var mirror = new AndroidBuildMirror(build.manufacturer(), build.apiLevel(), build.id());
            graph.getContext().set(AndroidBuildMirror.class.getName(), mirror);
        }
        return graph;
    }

    private void write(List<GcRoot> roots) {
        heap.classes().stream()
                .filter(type -> NAMED_CLASSES.contains(type.name))
                .forEach(this::writeClass);
        objects.stream().forEach(this::writeObject);
        writer.write(new PrimitiveArrayDumpRecord.ByteArrayDump(blankId, 0, new byte[0]));
        roots.forEach(root -> writer.write(new GcRootRecord(root)));
    }

    private void writeObject(int object) {
        switch (heap.kind(object)) {
            case CLASS -> writeClass(heap.type(object));
            case INSTANCE -> writeInstance(object);
            case OBJECT_ARRAY -> writeObjectArray(object);
            case PRIMITIVE_ARRAY -> writer.write(primitiveArray(object));
        }
    }

    private void writeClass(HprofClass type) {
        if (writtenClasses.get(type.index)) {
            return;
        }
        writtenClasses.set(type.index);
        HprofClass superclass = type.superclass();
        if (superclass != null) {
            writeClass(superclass);
        }
        List<ClassDumpRecord.FieldRecord> fields = type.declaredFields.stream()
                .map(field -> new ClassDumpRecord.FieldRecord(nameId(field.name()), field.type()))
                .toList();
        var statics = NAMED_CLASSES.contains(type.name) ? statics(type) : List.<ClassDumpRecord.StaticFieldRecord>of();
        long id = type.record.id();
        writer.write(new HprofRecord.LoadClassRecord(type.index, id, 0, nameId(type.name)));
        writer.write(new ClassDumpRecord(
                id, 0, type.record.superId(), 0, 0, 0, type.record.instanceSize(), statics, fields));
    }

    /** Shark reads a reference and a time, so fields of other types are left out. */
    private List<ClassDumpRecord.StaticFieldRecord> statics(HprofClass type) {
        List<ClassDumpRecord.StaticFieldRecord> statics = new ArrayList<>();
        for (Field field : type.statics) {
            if (field.isReference() || field.type() == PrimitiveType.LONG.getHprofType()) {
                ValueHolder value = field.isReference()
                        ? new ValueHolder.ReferenceHolder(idAt(field.offset()))
                        : new ValueHolder.LongHolder(heap.bytes.buffer.getLong(field.offset()));
                statics.add(new ClassDumpRecord.StaticFieldRecord(nameId(field.name()), field.type(), value));
            }
        }
        return statics;
    }

    private void writeInstance(int instance) {
        HprofClass type = heap.type(instance);
        writeClass(type);
        ByteBuffer values = ByteBuffer.wrap(content(instance));
        for (Field field : type.fields()) {
            if (field.isReference()) {
                boolean loops = field.name().equals("mParent") && hasEndlessParents(instance);
                long id = loops ? blankId : idAt(heap.contentStart(instance) + field.offset());
                heap.bytes.putId(values.position(field.offset()), id);
            }
        }
        writer.write(new InstanceDumpRecord(heap.id(instance), 0, type.record.id(), values.array()));
    }

    private boolean hasEndlessParents(int view) {
        int parents = 0;
        for (int above = view; above != Heap.NONE && parents < MAX_PARENTS; above = heap.reference(above, "mParent")) {
            parents++;
        }
        return parents == MAX_PARENTS;
    }

    /** Shark only compares the ids in an array, so the objects that have them need not be here. */
    private void writeObjectArray(int array) {
        writeClass(heap.type(array));
        long[] ids = new long[heap.length(array)];
        Arrays.setAll(ids, i -> heap.bytes.id(heap.contentStart(array) + i * heap.bytes.idSize));
        writer.write(new ObjectArrayDumpRecord(
                heap.id(array), 0, heap.type(array).record.id(), ids));
    }

    /** Shark reads only the arrays of strings, to compare them with short names. */
    private PrimitiveArrayDumpRecord primitiveArray(int array) {
        long id = heap.id(array);
        return switch (heap.type(array).name) {
            case "boolean[]" -> new PrimitiveArrayDumpRecord.BooleanArrayDump(id, 0, new boolean[0]);
            case "short[]" -> new PrimitiveArrayDumpRecord.ShortArrayDump(id, 0, new short[0]);
            case "int[]" -> new PrimitiveArrayDumpRecord.IntArrayDump(id, 0, new int[0]);
            case "long[]" -> new PrimitiveArrayDumpRecord.LongArrayDump(id, 0, new long[0]);
            case "float[]" -> new PrimitiveArrayDumpRecord.FloatArrayDump(id, 0, new float[0]);
            case "double[]" -> new PrimitiveArrayDumpRecord.DoubleArrayDump(id, 0, new double[0]);
            case "char[]" ->
                new PrimitiveArrayDumpRecord.CharArrayDump(
                        id, 0, heap.characters(array).toCharArray());
            default ->
                new PrimitiveArrayDumpRecord.ByteArrayDump(
                        id, 0, heap.characters(array).getBytes(ISO_8859_1));
        };
    }

    private byte[] content(int instance) {
        ByteBuffer content = heap.content(instance);
        byte[] copy = new byte[content.remaining()];
        content.get(copy);
        return copy;
    }

    private long idAt(int position) {
        long id = heap.bytes.id(position);
        int object = heap.find(id);
        return id == 0 || (object != Heap.NONE && objects.get(object)) ? id : blankId;
    }

    private long nameId(String name) {
        return nameIds.computeIfAbsent(name, unseen -> {
            long id = nameIds.size() + 1L;
            writer.write(new HprofRecord.StringRecord(id, name));
            return id;
        });
    }
}
