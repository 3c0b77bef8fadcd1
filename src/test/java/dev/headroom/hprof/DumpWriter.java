package dev.headroom.hprof;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import shark.GcRoot;
import shark.HprofHeader;
import shark.HprofRecord;
import shark.HprofRecord.HeapDumpRecord;
import shark.HprofRecord.HeapDumpRecord.ObjectRecord;
import shark.HprofRecord.HeapDumpRecord.ObjectRecord.ClassDumpRecord;
import shark.HprofRecord.HeapDumpRecord.ObjectRecord.PrimitiveArrayDumpRecord;
import shark.HprofVersion;
import shark.HprofWriter;
import shark.ValueHolder;

/** Writes simulated dumps with Shark's writer. A field is declared as {@code next}, or typed as {@code int size}. */
public class DumpWriter implements AutoCloseable {
    private static final Map<String, Integer> TYPES = Map.of("boolean", 4, "int", 10, "long", 11);

    private record Field(String name, int type) {}

    private record Type(long id, List<Field> fields, int size) {}

    private final HprofWriter writer;
    private final int idSize;
    private final Map<String, Type> types = new HashMap<>();
    private final Map<String, Long> names = new HashMap<>();
    private long lastId;

    /** Ids count up from the given one. Those of four bytes turn negative past 2^31, as real ones do. */
    public DumpWriter(Path file, HprofVersion version, int idSize, long firstId) {
        writer = HprofWriter.Companion.openWriterFor(file.toFile(), new HprofHeader(0, version, idSize));
        this.idSize = idSize;
        lastId = firstId;
    }

    public final long newId() {
        lastId += 8;
        return idSize == 4 ? (int) lastId : lastId;
    }

    public final void type(String name, String superclass, String... fields) {
        declare(name, superclass, Map.of(), fields);
    }

    /** A class that is a GC root. Its static fields are references, or ints where the value is an Integer. */
    public final void statics(String name, Map<String, ? extends Number> statics) {
        root(new GcRoot.StickyClass(declare(name, "java.lang.Object", statics)));
    }

    public final long declare(
            String name, String superclass, Map<String, ? extends Number> statics, String... declared) {
        List<Field> fields = new ArrayList<>();
        for (String field : declared) {
            String[] words = field.split(" ", 2);
            fields.add(new Field(words[words.length - 1], words.length == 1 ? 2 : TYPES.get(words[0])));
        }
        var records = fields.stream()
                .map(field -> new ClassDumpRecord.FieldRecord(name(field.name()), field.type()))
                .toList();
        var values = new TreeMap<String, Number>(statics)
                .entrySet().stream()
                        .map(field -> field.getValue() instanceof Integer number
                                ? new ClassDumpRecord.StaticFieldRecord(
                                        name(field.getKey()), 10, new ValueHolder.IntHolder(number))
                                : new ClassDumpRecord.StaticFieldRecord(
                                        name(field.getKey()),
                                        2,
                                        new ValueHolder.ReferenceHolder(
                                                field.getValue().longValue())))
                        .toList();
        Type parent = superclass == null ? new Type(0, List.of(), 0) : types.get(superclass);
        fields.addAll(parent.fields());
        var type =
                new Type(newId(), fields, fields.stream().mapToInt(this::sizeOf).sum());
        types.put(name, type);
        writer.write(new HprofRecord.LoadClassRecord(types.size(), type.id(), 0, name(name)));
        writer.write(new ClassDumpRecord(type.id(), 0, parent.id(), 0, 0, 0, type.size(), values, records));
        return type.id();
    }

    /** Takes pairs of a field's name and its value. Other fields are zero. */
    public final long object(String className, Object... values) {
        return objectAt(newId(), className, values);
    }

    public final long objectAt(long id, String className, Object... values) {
        Type type = types.get(className);
        ByteBuffer bytes = ByteBuffer.allocate(type.size());
        for (Field field : type.fields()) {
            long value = 0;
            for (int i = 0; i < values.length; i += 2) {
                value = values[i].equals(field.name()) ? ((Number) values[i + 1]).longValue() : value;
            }
            switch (sizeOf(field)) {
                case 1 -> bytes.put((byte) value);
                case 4 -> bytes.putInt((int) value);
                default -> bytes.putLong(value);
            }
        }
        writer.write(new ObjectRecord.InstanceDumpRecord(id, 0, type.id(), bytes.array()));
        return id;
    }

    public final long array(long... elements) {
        long id = newId();
        writer.write(new ObjectRecord.ObjectArrayDumpRecord(
                id, 0, types.get("java.lang.Object[]").id(), elements));
        return id;
    }

    public final long bytes(byte[] content) {
        long id = newId();
        writer.write(new PrimitiveArrayDumpRecord.ByteArrayDump(id, 0, content));
        return id;
    }

    public final long bytes(int length) {
        return bytes(new byte[length]);
    }

    public final long longs(long... content) {
        long id = newId();
        writer.write(new PrimitiveArrayDumpRecord.LongArrayDump(id, 0, content));
        return id;
    }

    public final long chars(String text) {
        long id = newId();
        writer.write(new PrimitiveArrayDumpRecord.CharArrayDump(id, 0, text.toCharArray()));
        return id;
    }

    public final void root(GcRoot root) {
        writer.write(new HeapDumpRecord.GcRootRecord(root));
    }

    public final void space(String name) {
        writer.write(new HeapDumpRecord.HeapDumpInfoRecord(Character.toUpperCase(name.charAt(0)), name(name)));
    }

    @Override
    public void close() {
        writer.close();
    }

    private int sizeOf(Field field) {
        return field.type() == 2 ? idSize : HprofBytes.primitiveSize(field.type());
    }

    private long name(String text) {
        return names.computeIfAbsent(text, unseen -> {
            long id = names.size() + 1L;
            writer.write(new HprofRecord.StringRecord(id, text));
            return id;
        });
    }
}
