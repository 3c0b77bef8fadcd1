package dev.headroom.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Writes a simulated hprof, and beside it what that must be once it is stripped. */
final class TestHprof {
    static final int REFERENCE = 2;
    static final int CHAR = 5;
    static final int BYTE = 8;
    static final int INT = 10;
    static final String SECRET = "correct horse battery staple";

    private static final int[] SIZES = {0, 0, 0, 0, 1, 2, 4, 8, 1, 2, 4, 8};

    /** Whether its value is kept is the test's own expectation. */
    record Field(String name, int type, boolean kept) {}

    /** Its fields include the inherited ones. */
    record DumpedClass(long id, List<Field> fields) {}

    private final class Twins {
        final ByteArrayOutputStream whole = new ByteArrayOutputStream();
        final ByteArrayOutputStream stripped = new ByteArrayOutputStream();

        Twins bytes(byte[] bytes, boolean kept) {
            whole.writeBytes(bytes);
            stripped.writeBytes(kept ? bytes : new byte[bytes.length]);
            return this;
        }

        Twins number(long value, int size) {
            byte[] bytes = new byte[size];
            for (int i = 0; i < size; i++) {
                bytes[size - 1 - i] = (byte) (value >> (8 * i));
            }
            return bytes(bytes, true);
        }

        Twins id(long id) {
            return number(id, idBytes);
        }

        Twins record(int tag, int length) {
            return number(tag, 1).number(0, 4).number(length, 4);
        }

        Twins name(long id, String text) {
            byte[] bytes = text.getBytes(UTF_8);
            return record(1, idBytes + bytes.length).id(id).bytes(bytes, true);
        }

        void value(Field field) {
            byte[] bytes = new byte[size(field.type())];
            random.nextBytes(bytes);
            bytes(bytes, field.kept() || field.type() == REFERENCE);
        }

        Twins add(Twins more) {
            whole.writeBytes(more.whole.toByteArray());
            stripped.writeBytes(more.stripped.toByteArray());
            return this;
        }
    }

    /** In the order in which they are written, which a test may change. */
    final List<Object> heapRecords = new ArrayList<>();

    private final int idBytes;
    private final Random random;
    private final Twins head;
    private final Map<String, Long> names = new HashMap<>();
    private long lastId = 0x7fffff00;

    TestHprof(int idBytes, Random random) {
        this.idBytes = idBytes;
        this.random = random;
        head = new Twins().bytes("JAVA PROFILE 1.0.3\0".getBytes(UTF_8), true);
        head.number(idBytes, 4).number(1_000, 8);
        head.stripped.writeBytes(
                new Twins().name(-1, "stripped-by-headroom").whole.toByteArray());
    }

    /** A small dump with {@link #SECRET} in an array. */
    static TestHprof withASecret() {
        TestHprof dump = new TestHprof(4, new Random(1));
        dump.array(BYTE, SECRET.getBytes(UTF_8), false);
        return dump;
    }

    DumpedClass type(String name, DumpedClass parent, List<Field> statics, List<Field> fields) {
        long id = ++lastId;
        long nameId = name(name);
        head.record(2, 8 + 2 * idBytes).number(1, 4).id(id).number(0, 4).id(nameId);
        Twins record = begin(0x20).id(id).number(0, 4).id(parent == null ? 0 : parent.id());
        record.id(0).id(0).id(0).id(0).id(0).number(16, 4);
        record.number(1, 2).number(0, 2).number(INT, 1).value(new Field("a constant", INT, false));
        record.number(statics.size(), 2);
        statics.forEach(
                field -> record.id(name(field.name())).number(field.type(), 1).value(field));
        record.number(fields.size(), 2);
        fields.forEach(field -> record.id(name(field.name())).number(field.type(), 1));
        List<Field> all = new ArrayList<>(fields);
        all.addAll(parent == null ? List.of() : parent.fields());
        return new DumpedClass(id, all);
    }

    void instance(DumpedClass type) {
        int bytes = type.fields().stream().mapToInt(field -> size(field.type())).sum();
        Twins record = begin(0x21).id(++lastId).number(0, 4).id(type.id()).number(bytes, 4);
        type.fields().forEach(record::value);
    }

    void array(int type, byte[] content, boolean kept) {
        Twins record = begin(0x23).id(++lastId).number(0, 4);
        record.number(content.length / size(type), 4).number(type, 1).bytes(content, kept);
    }

    void objectArray(int length) {
        Twins record = begin(0x22).id(++lastId).number(0, 4).number(length, 4).id(1);
        for (int i = 0; i < length; i++) {
            record.id(random.nextLong());
        }
    }

    void rootsAndASpace() {
        begin(0x01).id(lastId).id(7);
        begin(0x03).id(lastId).number(1, 4).number(2, 4);
        begin(0x04).id(lastId).number(1, 4);
        begin(0x8d).id(lastId);
        begin(0xfe).number('A', 4).id(name("app"));
    }

    /** A symbol that names nothing, and a stack trace. */
    void recordsThatAreDropped(String symbol) {
        Twins dropped = new Twins().name(++lastId, symbol);
        head.whole.writeBytes(
                dropped.record(5, 12).number(1, 8).number(0, 4).whole.toByteArray());
    }

    int size(int type) {
        return type == REFERENCE ? idBytes : SIZES[type];
    }

    byte[] whole() {
        return finish().whole.toByteArray();
    }

    byte[] stripped() {
        return finish().stripped.toByteArray();
    }

    Path writeTo(Path file) throws IOException {
        return Files.write(file, whole());
    }

    private Twins finish() {
        Twins file = new Twins().add(head);
        for (int first = 0; first < heapRecords.size(); first += 7) {
            Twins segment = new Twins();
            heapRecords
                    .subList(first, Math.min(first + 7, heapRecords.size()))
                    .forEach(record -> segment.add((Twins) record));
            file.record(0x1c, segment.whole.size()).add(segment);
        }
        return file.record(0x2c, 0);
    }

    private Twins begin(int tag) {
        Twins record = new Twins().number(tag, 1);
        heapRecords.add(record);
        return record;
    }

    private long name(String text) {
        return names.computeIfAbsent(text, unseen -> {
            head.name(++lastId, text);
            return lastId;
        });
    }
}
