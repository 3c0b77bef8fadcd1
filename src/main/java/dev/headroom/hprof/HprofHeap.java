package dev.headroom.hprof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;

import com.carrotsearch.hppc.IntArrayList;
import dev.headroom.hprof.HprofClass.Field;
import dev.headroom.mapping.Mapping;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The dump's objects by number. Their values stay in the file. */
final class HprofHeap {
    /** A null reference, or one to an object that the dump lacks. */
    static final int NONE = ObjectNumbers.NONE;

    private static final int MAX_TEXT_BYTES = 200;

    final HprofBytes bytes;
    final List<HprofClass> classes;
    final List<HeapRoot> roots;

    /** The name of ART's space from each position in the file on. */
    final TreeMap<Integer, String> spaceStarts = new TreeMap<>();

    private final ObjectNumbers numbers;
    private final int[] positions;
    private final byte[] tags;
    private final int[] types;

    HprofHeap(ByteBuffer file, @Nullable Mapping mapping) {
        bytes = new HprofBytes(file);
        var records = new HprofRecords(bytes);
        var table = new HprofClasses(bytes, records, mapping);
        classes = table.all;
        roots = records.roots;
        records.spaces.forEach(space -> spaceStarts.put(space.position(), records.name(space.nameId())));
        long[] ids = new long[records.objects.size()];
        Arrays.setAll(ids, i -> bytes.id(records.objects.get(i)));
        numbers = new ObjectNumbers(ids);
        positions = new int[count()];
        tags = new byte[count()];
        types = new int[count()];
        for (int i = 0; i < ids.length; i++) {
            add(records.objects.get(i), table);
        }
    }

    private void add(int position, HprofClasses table) {
        byte tag = bytes.buffer.get(position - 1);
        long id = bytes.id(position);
        HprofClass type = switch (tag) {
            case HprofBytes.CLASS -> table.byId(id);
            case HprofBytes.PRIMITIVE_ARRAY -> table.ofPrimitiveArray(bytes.elementType(position));
            default -> table.byId(bytes.classId(tag, position));
        };
        if (tag == HprofBytes.INSTANCE && bytes.contentSize(tag, position) < type.valueBytes) {
            throw BadDumpException.damaged("the object at byte " + position + " is too short for its class's fields");
        }
        int object = numbers.find(id);
        positions[object] = position;
        tags[object] = tag;
        types[object] = type.index;
    }

    int count() {
        return numbers.count();
    }

    int find(long id) {
        return id == 0 ? NONE : numbers.find(id);
    }

    long id(int object) {
        return numbers.id(object);
    }

    int position(int object) {
        return positions[object];
    }

    byte tag(int object) {
        return tags[object];
    }

    /** The object's class or, if it is a class, itself. */
    HprofClass type(int object) {
        return classes.get(types[object]);
    }

    /** As Shark counts: an instance as its class says, an array by its elements, a class by its record. */
    int size(int object) {
        return switch (tags[object]) {
            case HprofBytes.INSTANCE -> type(object).record.instanceSize();
            case HprofBytes.CLASS -> type(object).record.size();
            default -> contentSize(object);
        };
    }

    /** Where an instance's values or an array's elements start. */
    int contentStart(int object) {
        return positions[object] + bytes.headerSize(tags[object]);
    }

    int contentSize(int object) {
        return (int) bytes.contentSize(tags[object], positions[object]);
    }

    ByteBuffer content(int object) {
        return bytes.buffer.slice(contentStart(object), contentSize(object));
    }

    /** The object that the id at this place in the file refers to. */
    int referenceAt(int position) {
        return find(bytes.id(position));
    }

    /** The instances of the classes that pass, in ascending order. */
    int[] instances(Predicate<HprofClass> test) {
        boolean[] passes = new boolean[classes.size()];
        boolean any = false;
        for (HprofClass type : classes) {
            passes[type.index] = test.test(type);
            any |= passes[type.index];
        }
        var found = new IntArrayList();
        for (int object = 0; any && object < types.length; object++) {
            if (passes[types[object]] && tags[object] == HprofBytes.INSTANCE) {
                found.add(object);
            }
        }
        return found.toArray();
    }

    boolean isInstance(int object, String className) {
        return object != NONE
                && tags[object] == HprofBytes.INSTANCE
                && type(object).isA(className);
    }

    /** {@link #NONE} also if the object is, or has no such field. */
    int reference(int object, String fieldName) {
        Field field = field(object, fieldName);
        return field != null && field.isReference() ? referenceAt(contentStart(object) + field.offset()) : NONE;
    }

    /** An int, a long, or a boolean as 0 or 1. Null if the object has no such field. */
    @Nullable
    Long number(int object, String fieldName) {
        Field field = field(object, fieldName);
        if (field == null) {
            return null;
        }
        int position = contentStart(object) + field.offset();
        return switch (field.type()) {
            case HprofBytes.TYPE_LONG -> bytes.buffer.getLong(position);
            case HprofBytes.TYPE_INT -> (long) bytes.buffer.getInt(position);
            default -> (long) bytes.buffer.get(position);
        };
    }

    /** The start of a string, to compare with a known one. It must never reach a result. */
    String text(int string) {
        int value = reference(string, "value");
        if (value == NONE || tags[value] != HprofBytes.PRIMITIVE_ARRAY) {
            return "";
        }
        ByteBuffer content = content(value);
        boolean wide = bytes.elementType(positions[value]) == HprofBytes.TYPE_CHAR;
        return (wide ? UTF_16BE : ISO_8859_1)
                .decode(content.limit(Math.min(content.limit(), MAX_TEXT_BYTES)))
                .toString();
    }

    /** The field of an instance or a class that refers to the other object. */
    @Nullable
    Field fieldHolding(int holder, int held) {
        boolean isClass = tags[holder] == HprofBytes.CLASS;
        int start = isClass ? 0 : contentStart(holder);
        for (Field field : isClass ? type(holder).statics : type(holder).fields()) {
            if (field.isReference() && bytes.id(start + field.offset()) == id(held)) {
                return field;
            }
        }
        return null;
    }

    @Nullable
    Field staticField(String className, String fieldName) {
        return classes.stream()
                .filter(type -> type.name.equals(className))
                .flatMap(type -> type.statics.stream())
                .filter(field -> field.name().equals(fieldName))
                .findFirst()
                .orElse(null);
    }

    private @Nullable Field field(int object, String name) {
        return object != NONE && tags[object] == HprofBytes.INSTANCE
                ? type(object).field(name)
                : null;
    }
}
